"""Fetches a Debian source package, and picks the files of it that compile by themselves."""
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

NOT_THE_PROGRAM = re.compile(r"test|example|bench|fuzz|contrib|sample|demo|doc|debian|legacy|win32|third.?party|^\.pc$", re.I)
CXX_SUFFIXES = (".cc", ".cpp", ".cxx")


def quietly(folder: Path, *command: str) -> bool:
    return subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0


def fetch(name: str, cache: Path) -> Path:
    """Uses the system's mirrors, with apt's state in the cache, so that it needs neither root nor deb-src lines."""
    folder, apt = cache.resolve() / name, cache.resolve() / ".apt"
    if (folder / "source").exists():
        return folder / "source"
    options = [f"-oDir::Etc::sourcelist={apt}/sources.list", "-oDir::Etc::sourceparts=/dev/null", f"-oDir::State::lists={apt}/lists", f"-oDir::Cache={apt}", "-qq"]
    if not apt.exists():
        (apt / "lists/partial").mkdir(parents=True)
        mirrors = subprocess.check_output(["apt-get", "indextargets", "--format", "deb-src $(REPO_URI) $(RELEASE) main", "Label: Debian"], text=True)
        (apt / "sources.list").write_text("\n".join(sorted(set(mirrors.splitlines()))))
        subprocess.run(["apt-get", *options, "update"], check=True)
    folder.mkdir(exist_ok=True)
    if not quietly(folder, "apt-get", *options, "source", "--download-only", name):
        raise SystemExit(f"cannot fetch the source package {name}; 'apt-cache show' names a package's source")
    subprocess.run(["dpkg-source", "--no-check", "-x", str(next(folder.glob("*.dsc"))), "source"], cwd=folder, check=True, capture_output=True)
    if (folder / "source/configure").exists():
        quietly(folder / "source", "sh", "./configure")
    return folder / "source"


def pick(top: Path, compiler: str, flags: list[str]) -> tuple[list[str], list[str]]:
    """The sources in the package's main language, and the flags that they need."""
    files = sorted(path for path in top.rglob("*") if not any(map(NOT_THE_PROGRAM.search, path.relative_to(top).parts)))
    c, cxx = [path for path in files if path.suffix == ".c"], [path for path in files if path.suffix in CXX_SUFFIXES]
    folders = {top, *(path.parent for path in files if path.suffix in (".h", ".hpp")), *(path for path in files if path.name == "include")}
    needed = [word for folder in sorted(folders) for word in ("-iquote" if folder.name != "include" else "-I", str(folder))]
    needed += ["-idirafter", str(top), "-D_GNU_SOURCE", *["-DHAVE_CONFIG_H"] * any(path.name == "config.h" for path in files)]
    sources = [str(path) for path in max(c, cxx, key=len)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        compiles = list(pool.map(lambda source: quietly(top, compiler, "-fsyntax-only", *flags, *needed, source), sources))
    return [source for source, ok in zip(sources, compiles) if ok], [*needed, "-fPIC", "-Wl,--allow-multiple-definition,--defsym=__dso_handle=0"]
