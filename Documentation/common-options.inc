-k, --vmlinux=<file>::
	The recorded kernel: a vmlinux, or the vmlinuz that was booted. Another build is an error.

--ignore-vmlinux::
	Do not look for a vmlinux or a vmlinuz.

--kallsyms=<file>::
	The recorded kernel's `/proc/kallsyms`, which names the functions where there is no vmlinux.

--btf=<file>::
	The recorded kernel's BTF, raw or in an ELF file. Another build's is an error.

--objdump=<path>::
	Disassemble with this GNU or LLVM objdump, not in the process.

--skid=auto|off::
	With `auto`, the default, an inexact sample counts for the instruction that stalled. With `off` it stays where it was
	reported. See skid.txt.

--line-size=<bytes>::
	The size of a cache line. The default is that of the recorded machine. Where the recording does not say,
	it is 128 for POWER and 64 for the others.

--no-demangle::
	Show C++ and Rust symbols as they are in the file.

--prefix=<folder>::
--prefix-strip=<n>::
	Look for the source lines to show under this folder, after dropping so many folders from the start of their
	path. See SOURCE in perf-data-type(1).

-j, --jobs=<n>::
	Threads to use. The default is the number of CPUs, up to 8. The output does not depend on it.

--no-cache::
	Neither read nor write the cache of answers; see CACHE in perf-data-type(1).

--cache-size=<megabytes>::
	The most that the cache may hold. The default is 256.

--stdio::
	Print text, also on a terminal. `--stdio-color` is accepted; the text has no colours.

--json::
	Print JSON; see FILES AND JSON in perf-data-type(1).

--[no-]progress::
	Show on the standard error how far it is. That is the default on a terminal.

-q, --quiet::
	Print no headings, notes or progress.

-v, --verbose::
	Show addresses and full paths, and a note for every object that lacks debug info.
