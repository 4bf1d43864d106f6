-i, --input=<file>::
	The recording: a file, a folder from `perf record --threads`, or `-` for the standard input.
	The default is the standard input if that is a pipe with data, and else `perf.data`. `summary`, `report`, `layout`
	and `script` take it more than once; see fleet.txt.
