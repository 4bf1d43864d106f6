// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * objdump reads a small ELF file that holds just the code, on its standard input. So it sees a
 * module's code relocated and decompressed, and no name from a recording is ever an argument.
 */
#include "arch/arch.h"
#include "disasm/disassembler.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define SECTION_NAMES "\0.text\0.shstrtab"

struct wrapper {
	Elf64_Ehdr file;
	Elf64_Shdr none, text, names;
	char name_bytes[32];
};

static int wrap_code(const struct dt_code *code)
{
	struct wrapper head = {
		.file = {
			.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT },
			.e_type = ET_EXEC,
			.e_machine = code->arch->machine,
			.e_version = EV_CURRENT,
			.e_shoff = offsetof(struct wrapper, none),
			.e_ehsize = sizeof(Elf64_Ehdr),
			.e_shentsize = sizeof(Elf64_Shdr),
			.e_shnum = 3,
			.e_shstrndx = 2,
		},
		.text = {
			.sh_name = 1,
			.sh_type = SHT_PROGBITS,
			.sh_flags = SHF_ALLOC | SHF_EXECINSTR,
			.sh_addr = code->address,
			.sh_offset = sizeof(head),
			.sh_size = code->size,
		},
		.names = {
			.sh_name = sizeof("\0.text"),
			.sh_type = SHT_STRTAB,
			.sh_offset = offsetof(struct wrapper, name_bytes),
			.sh_size = sizeof(SECTION_NAMES),
		},
		.name_bytes = SECTION_NAMES,
	};
	int fd = memfd_create("code", MFD_CLOEXEC);

	if (fd >= 0 && (write(fd, &head, sizeof(head)) != sizeof(head) ||
			write(fd, code->bytes, code->size) != (ssize_t)code->size)) {
		close(fd);
		return -1;
	}
	return fd;
}

/* Returns 0 or an errno value. */
static int start(const char *program, const char *style, int input, int output, pid_t *child)
{
	const char *arguments[] = { program,	  "-d",
				    "-z",	  "--no-show-raw-insn",
				    "/dev/stdin", style ? "-M" : NULL,
				    style,	  NULL };
	posix_spawn_file_actions_t actions;
	int failure;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	failure = posix_spawnp(child, program, &actions, NULL, (char **)arguments, environ);
	posix_spawn_file_actions_destroy(&actions);
	return failure;
}

static void read_lines(int fd, struct dt_listing *listing)
{
	FILE *output = fdopen(fd, "r");
	size_t capacity = 0;
	DT_SCOPED char *line = NULL;

	if (!output) {
		close(fd);
		return;
	}
	while (getline(&line, &capacity, output) > 0)
		dt_listing__parse(listing, line);
	fclose(output);
}

bool dt_objdump__read(void *path, const struct dt_code *code, struct dt_listing *listing,
		      struct dt_error *error)
{
	const char *program = path ? path : code->arch->objdump;
	int input = wrap_code(code), ends[2], failure, status = 0;
	size_t before = listing->lines.count;
	pid_t child;

	if (input < 0 || pipe2(ends, O_CLOEXEC)) {
		dt_error__set(error, "cannot pass code to %s: %s", program, strerror(errno));
		if (input >= 0)
			close(input);
		return false;
	}
	failure = start(program, code->style, input, ends[1], &child);
	if (failure == ENOENT && !path)
		failure = start(program = "objdump", code->style, input, ends[1], &child);
	close(input);
	close(ends[1]);
	read_lines(ends[0], listing);
	if (failure)
		return dt_fail(
			error,
			"cannot run %s: %s; install binutils, or give --objdump the path of one",
			program, strerror(failure));
	while (waitpid(child, &status, 0) < 0 && errno == EINTR)
		;
	if (status || listing->lines.count == before)
		return dt_fail(
			error,
			"%s did not disassemble %s code; give --objdump one that can, such as %s",
			program, code->arch->name, code->arch->objdump);
	return true;
}
