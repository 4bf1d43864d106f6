"""Has Go or rustc check the suggested orders, as check-advice.py has a C compiler.

usage: check-definitions.py SOURCE JSON...

Each JSON is from `layout --suggest --json`, and SOURCE defines the types. A suggestion must compile
beside them under another name, keep each field with its type, and have the size and offsets that it states.
"""
import json
import re
import subprocess
import sys


def go_checks(old, new, advice, is_generic):
    # A constant that is negative is no uintptr, so each pair compiles only if both sides are equal.
    claims = [(f"unsafe.Sizeof({new}{{}})", advice["after"]["size"])]
    names = [member["name"] for member in advice["members"] if member["name"] != "_"]
    claims += [(f"unsafe.Offsetof({new}{{}}.{member['name']})", member["offset"]) for member in advice["members"] if member["name"] != "_"]
    lines = [f"const _, _ uintptr = {left} - {right}, {right} - {left}" for left, right in claims]
    return lines + [f"func _(a *{old}, b *{new}) {{ a.{name} = b.{name} }}" for name in names if not is_generic]


def rust_checks(old, new, advice, is_generic):
    lines = [f"const _: () = assert!(std::mem::size_of::<{new}>() == {advice['after']['size']});"]
    for member in advice["members"]:
        name = "r#" + member["name"]
        lines += [f"const _: () = assert!(std::mem::offset_of!({new}, {name}) == {member['offset']});"]
        lines += [f"const _: fn(&mut {old}, {new}) = |a, b| a.{name} = b.{name};"] * (not is_generic)
    return lines


source, suffix = open(sys.argv[1]).read(), sys.argv[1].rpartition(".")[2]
layouts = [layout for path in sys.argv[2:] for layout in json.load(open(path))["layouts"] if layout["advice"]["verdict"] == "reorder"]
for number, layout in enumerate(layouts):
    advice, new = layout["advice"], f"Suggested{number}"
    assert sorted(m["name"] for m in advice["members"]) == sorted(m["name"] for m in layout["members"]), f"{layout['name']} lost a field"
    old = re.search(r"^(?:type|(?:pub )?struct) (\w+)", advice["code"], re.M)[1]
    is_generic = not layout["name"].endswith(old)
    source += re.sub(rf"\b{old}\b", new, advice["code"], count=0 if is_generic else 1)
    source += "\n".join({"go": go_checks, "rs": rust_checks}[suffix](old, new, advice, is_generic)) + "\n"
with open(f"checked.{suffix}", "w") as file:
    file.write(source)
subprocess.run({"go": "go build -o checked.out checked.go", "rs": "rustc -Awarnings --crate-type lib --emit metadata checked.rs"}[suffix].split(), check=True)
print(len(layouts), "suggestions hold")
