"""Fetches a Debian source package, and picks the files of it that compile by themselves."""
import hashlib
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

NOT_THE_PROGRAM = re.compile(r"test|example|bench|fuzz|contrib|sample|demo|doc|debian|legacy|win32|third.?party|^\.pc$", re.I)
CXX_SUFFIXES = (".cc", ".cpp", ".cxx")
# For packages whose files do not compile as they come: a command that leaves the program in the folder `source`, or flags.
RECIPES = {"sqlite3": "make -C source sqlite3.c shell.c && mv source all && mkdir source && cp all/sqlite3.[ch] all/shell.c source"}
FLAGS = {"leveldb": ["-DLEVELDB_PLATFORM_POSIX", "-DNDEBUG"], "lua5.4": ["-DLUA_USE_POSIX"]}


def quietly(folder: Path, *command: str) -> bool:
    return subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0


def download(name: str, folder: Path, apt: Path) -> None:
    """Uses the system's mirrors, with apt's state in a folder of ours, so that it needs neither root nor deb-src lines."""
    options = [f"-oDir::Etc::sourcelist={apt}/sources.list", "-oDir::Etc::sourceparts=/dev/null", f"-oDir::State::lists={apt}/lists", f"-oDir::Cache={apt}", "-qq"]
    if not any(apt.glob("lists/*Sources*")):
        (apt / "lists/partial").mkdir(parents=True, exist_ok=True)
        mirrors = subprocess.check_output(["apt-get", "indextargets", "--format", "deb-src $(REPO_URI) $(RELEASE) main", "Label: Debian"], text=True)
        (apt / "sources.list").write_text("\n".join(sorted(set(mirrors.splitlines()))))
        subprocess.run(["apt-get", *options, "-oAPT::Sandbox::User=root", "update"], check=True)
    if not quietly(folder, "apt-get", *options, "source", "--download-only", name):
        raise SystemExit(f"cannot fetch the source package {name}; run 'apt-get update', and see 'apt-cache show' for a package's source")


def fetch(name: str, cache: Path, sha256: str) -> Path:
    """Leaves Debian's patches out, so that an update of the package does not change the program."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9.+-]+", name):
        raise SystemExit(f"'{name}' is not the name of a package")
    folder = cache.resolve() / name
    if not (folder / "ready").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        download(name, folder, cache.resolve() / ".apt")
        subprocess.run(["dpkg-source", "--no-check", "--skip-patches", "-x", str(next(folder.glob("*.dsc"))), "source"], cwd=folder, check=True, capture_output=True)
        if (folder / "source/configure").exists():
            quietly(folder / "source", "sh", "./configure")
        if name in RECIPES and not quietly(folder, "env", "-u", "MAKEFLAGS", "sh", "-c", RECIPES[name]):
            raise SystemExit(f"'{RECIPES[name]}' failed in {folder}; run tools/install-deps accuracy")
        (folder / "ready").touch()
    if sha256 and sha256 not in (hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.glob("*.orig.tar.*")):
        raise SystemExit(f"{folder} is another version of {name} than the one whose tarball has the SHA-256 {sha256}")
    return folder / "source"


def pick(top: Path, compiler: str, flags: list[str]) -> tuple[list[str], list[str]]:
    """The sources in the package's main language, and the flags that they need."""
    files = sorted(path for path in top.rglob("*") if not any(map(NOT_THE_PROGRAM.search, path.relative_to(top).parts)))
    c, cxx = [path for path in files if path.suffix == ".c"], [path for path in files if path.suffix in CXX_SUFFIXES]
    folders = {top, *(path.parent for path in files if path.suffix in (".h", ".hpp")), *(path for path in files if path.name == "include")}
    needed = [word for folder in sorted(folders) for word in ("-iquote" if folder.name != "include" else "-I", str(folder))]
    needed += ["-idirafter", str(top), "-D_GNU_SOURCE", *FLAGS.get(top.parent.name, []), *["-DHAVE_CONFIG_H"] * any(path.name == "config.h" for path in files)]
    sources = [str(path) for path in max(c, cxx, key=len)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        compiles = list(pool.map(lambda source: quietly(top, compiler, "-fsyntax-only", *flags, *needed, source), sources))
    return [source for source, ok in zip(sources, compiles) if ok], [*needed, "-fPIC", "-Wl,--allow-multiple-definition,--defsym=__dso_handle=0"]
