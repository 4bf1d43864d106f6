"""Builds a small Linux with labels. The tree is kept, so that a second run compiles nothing."""
import os
import subprocess
from pathlib import Path

from labels import Labels, labelling_flags, output_of, take_labels

OPTIONS = """64BIT CC_OPTIMIZE_FOR_PERFORMANCE DEBUG_KERNEL DEBUG_INFO_DWARF5 SMP NET INET UNIX FUTEX EPOLL PROC_FS SHMEM TMPFS
    STACKPROTECTOR STACKPROTECTOR_STRONG""".split()
ARCHITECTURES = {"x86_64": "x86_64", "aarch64": "arm64"}


def build_kernel(compiler: str, tarball: Path, cache: Path, program: Path) -> Labels:
    machine = output_of(compiler, "-dumpmachine").split("-")[0]
    if not compiler.endswith("gcc") or machine not in ARCHITECTURES:
        raise SystemExit(f"{compiler} cannot label a kernel; that takes a gcc for x86-64 or arm64")
    if not tarball.is_file():
        raise SystemExit(f"{tarball} is not a tarball of Linux; run tools/install-deps kernel-source")
    tree = cache.resolve() / f"{tarball.name.partition('.tar')[0]}-{machine}"
    make = ["make", "-s", f"-j{os.cpu_count()}", f"ARCH={ARCHITECTURES[machine]}", f"CROSS_COMPILE={compiler.removesuffix('gcc')}"]

    def run(*command: str) -> None:
        # What our own make was given, such as O, means something else to the kernel's.
        done = subprocess.run(command, cwd=tree, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise SystemExit(f"{done.stderr[-4000:]}'{' '.join(command)}' failed in {tree}")

    if not (tree / ".configured").exists():
        tree.mkdir(parents=True, exist_ok=True)
        run("tar", "-xf", str(tarball.resolve()), "--strip-components=1")
        run(*make, "tinyconfig")
        run("scripts/config", "-d", "CC_OPTIMIZE_FOR_SIZE", *(word for option in OPTIONS for word in ("-e", option)))
        run(*make, "olddefconfig")
        (tree / ".configured").touch()
    (tree / ".labeller").mkdir(exist_ok=True)
    run(*make, f"KCFLAGS={' '.join(labelling_flags(compiler, tree / '.labeller'))}", "vmlinux")
    return take_labels(compiler, tree / "vmlinux", program)
