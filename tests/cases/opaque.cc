// SPDX-License-Identifier: GPL-2.0-or-later
// Classes that are only declared, and virtual bases at a fixed place.
// build: g++ -O2
#include "expect.h"

#include <sstream>

struct Shared {
	long owner, users;
};
struct Pipe final : virtual Shared {
	long position;
};
struct Log {
	long lines;
	std::ostringstream text;
	long bytes;
};

Pipe standard_pipe;

CASE long of_global()
{
	return standard_pipe.users; // => struct Pipe +0x18 (users)
}

CASE long of_final(Pipe *pipe)
{
	return pipe->users; // => struct Pipe +0x18 (users) by whole-object
}

CASE long in_stream(Log *log)
{
	return log->text.width(); // => path Log.text
}

int main()
{
	return 0;
}
