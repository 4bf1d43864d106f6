-f, --force::
	Read a recording that another user owns.

-d, --dsos=<list>::
-c, --comms=<list>::
-S, --symbols=<list>::
	Keep only the samples of these objects, commands or functions. Put commas between the names.
	`file://PATH` stands for the lines of a file. `explain` has no `-S`.

-U, --hide-unresolved::
--symbol-filter=<text>::
	Keep only the samples in a known function, or in one that has this text in its name.

--path=<path>::
	Keep only the samples on this data, as `-s path` names it.

--pid=<list>::
--tid=<list>::
-C, --cpu=<list>::
	Keep only the samples of these processes, threads or CPUs, given as in `0,2-3`.

--time=<start>,<stop>::
	Keep only the samples in this time, in seconds; either end may be left out, and several ranges have spaces
	between them. `10%/2` is the second tenth of the recording, and `0%-10%,30%-40%` two slices.
	As in perf, samples that `--time` or `--cpu` leave out do not count towards 100%, and those
	that other filters leave out do.

--symfs=<folder>::
	Look for the recorded files under this folder. With `,flat` after it, they lie directly in the folder.
