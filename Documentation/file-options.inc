--html=<file>::
--pprof=<file>::
	Write a page, or a pprof profile; `-` is the standard output. Nothing else is then shown,
	unless `--stdio`, `--tui` or `--json` asks for it. See FILES AND JSON in perf-data-type(1).

--html-size=<megabytes>::
	The most that the page may take. The default is 8.
