// SPDX-License-Identifier: GPL-2.0-or-later
/* Forks a child that runs main() of the library given, and then execs the program given. */
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	void *library = argc == 3 ? dlopen(argv[1], RTLD_NOW) : NULL;
	int (*run)(void) = library ? (int (*)(void))dlsym(library, "main") : NULL;

	if (!run)
		return 1;
	if (!fork())
		_exit(run());
	wait(NULL);
	execv(argv[2], argv + 2);
	return 1;
}
