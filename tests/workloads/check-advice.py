"""Has the compiler check each suggested order against the struct that it is for.

usage: check-advice.py JSON SOURCE COMPILER [FLAG...]

JSON is from `layout --suggest --json`, and SOURCE defines the types. A suggestion must compile, keep
every member with its type and alignment, and have the size and offsets that the advice states.
"""
import json
import re
import subprocess
import sys
import tempfile


def shape(member):
    return member["name"] or "", member.get("bits", 0), 0 if "bits" in member else member["size"]


def checks_of(layout):
    advice, old = layout["advice"], layout["name"]
    assert sorted(map(shape, advice["members"])) == sorted(map(shape, layout["members"])), f"{old} lost or gained a member"
    code = re.sub(r"\A(typedef )?struct [^{]*\{", "struct suggested {", advice["code"])
    code = re.sub(r"(\n\}( __attribute__\S+)*) \w+;\n\Z", r"\1;\n", code)
    defined = re.findall(r"(?:struct|union|enum) (\w+) \{", code)
    lines = [f"typedef {old} before;", "{", code, "struct suggested object; before *old = 0;",
             f"CHECK(sizeof(object) == {advice['after']['size']});", "CHECK(_Alignof(struct suggested) == _Alignof(before));"]
    declarations = {member["name"]: member["declaration"] for member in layout["members"]}
    for member in advice["members"]:
        name, offset = member["name"], member["offset"]
        if "bits" in member:
            lines += [f"__builtin_memset(&object, 0, sizeof(object)); object.{name} = -1;",
                      f"CHECK(has_bits(&object, sizeof(object), {offset * 8 + member['first_bit']}, {member['bits']}));"]
        elif name:
            lines += [f"CHECK(__builtin_offsetof(struct suggested, {name}) == {offset});", f"CHECK({offset} % __alignof__(old->{name}) == 0);"]
            if "{" not in declarations[name] and not set(defined) & set(re.findall(r"\w+", declarations[name])):
                lines += [f"CHECK(__builtin_types_compatible_p(__typeof__(&object.{name}), __typeof__(&old->{name})));"]
    return f'{{ const char *type = "{old}";\n' + "\n".join(lines) + "\n}}\n"


PROGRAM = """
#define main program_main
#include "%s"
#undef main
#define CHECK(claim) if (!(claim)) failures++, __builtin_printf("%%s: not so: %%s\\n", type, #claim)
static int has_bits(void *object, unsigned long size, unsigned long first, unsigned long count)
{
	for (unsigned long bit = 0; bit < size * 8; bit++)
		if ((((unsigned char *)object)[bit / 8] >> bit %% 8 & 1) != (bit - first < count))
			return 0;
	return 1;
}
int main(void) { int failures = 0; %s return failures != 0; }
"""

layouts = [layout for layout in json.load(open(sys.argv[1]))["layouts"] if layout["advice"]["verdict"] == "reorder"]
assert layouts, "there is no suggestion to check"
with tempfile.TemporaryDirectory() as folder:
    program = PROGRAM % (sys.argv[2], "".join(map(checks_of, layouts)))
    subprocess.run([sys.argv[3], "-w", "-I.", "-x", "c", "-", "-o", f"{folder}/check", *sys.argv[4:]], input=program, text=True, check=True)
    subprocess.run([f"{folder}/check"], check=True)
print(len(layouts), "suggestions hold")
