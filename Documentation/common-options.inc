-i, --input=<file>::
	The recording: a file, a folder from `perf record --threads`, or `-` for the standard input.
	The default is the standard input if that is a pipe with data, and else `perf.data`.

-f, --force::
	Read a recording that another user owns.

-d, --dsos=<list>::
-c, --comms=<list>::
-S, --symbols=<list>::
	Keep only the samples of these objects, commands or functions. Commas divide the names, and
	`file://PATH` stands for the lines of a file. `explain` has no `-S`.

--pid=<list>::
--tid=<list>::
-C, --cpu=<list>::
	Keep only the samples of these processes, threads or CPUs, given as in `0,2-3`.

--time=<start>,<stop>::
	Keep only the samples in this time, in seconds; either end may be left out, and spaces divide
	several ranges. `10%/2` is the second tenth of the recording, and `0%-10%,30%-40%` two slices.
	As in perf, samples that `--time` or `--cpu` leave out do not count towards 100%, and those
	that other filters leave out do.

-k, --vmlinux=<file>::
	The recorded kernel, uncompressed and with debug info. Another build is an error.

--ignore-vmlinux::
	Do not look for a vmlinux.

--kallsyms=<file>::
	The recorded kernel's `/proc/kallsyms`, which names the functions where there is no vmlinux.

--symfs=<folder>::
	Look for the recorded files under this folder.

--objdump=<path>::
	Disassemble with this GNU or LLVM objdump, not in the process.

--skid=auto|off::
	With `auto`, the default, a sample that is not exact is attributed to the instruction that
	stalled, and the header says so. With `off` it stays at the reported instruction.

--no-demangle::
	Show C++ and Rust symbols as they are in the file.

-j, --jobs=<n>::
	Threads to use. The default is the number of CPUs, up to 8. The output does not depend on it.

--stdio::
--stdio-color=never|auto::
	Accepted for perf's sake. The output is always plain text.

-q, --quiet::
	Print no headings, notes or progress.

-v, --verbose::
	Show addresses and full paths, and a note for every object that lacks debug info.
