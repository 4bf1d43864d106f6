// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/arch.h"

#include <elf.h>

extern const struct dt_arch dt_arch_x86_64, dt_arch_arm64, dt_arch_powerpc;
const char dt_arch_names[] = "x86-64, arm64 or powerpc64le";

static const struct machine {
	u16 number;
	const char *name;
	const struct dt_arch *arch;
} machines[] = {
	{ EM_X86_64, "x86-64", &dt_arch_x86_64 },
	{ EM_AARCH64, "arm64", &dt_arch_arm64 },
	{ EM_PPC64, "powerpc64", &dt_arch_powerpc },
	{ EM_386, "i386", NULL },
	{ EM_ARM, "32-bit Arm", NULL },
	{ EM_PPC, "32-bit powerpc", NULL },
	{ EM_RISCV, "RISC-V", NULL },
	{ EM_S390, "s390", NULL },
	{ EM_MIPS, "MIPS", NULL },
	{ EM_SPARCV9, "SPARC", NULL },
	{ 258, "LoongArch", NULL },
};

static const struct machine *find_machine(u16 number)
{
	static const struct machine unknown = { EM_NONE, "an unknown architecture", NULL };

	for (size_t i = 0; i < DT_COUNT(machines); i++) {
		if (machines[i].number == number)
			return &machines[i];
	}
	return &unknown;
}

const struct dt_arch *dt_arch__find(u16 machine)
{
	return find_machine(machine)->arch;
}

const struct dt_arch *dt_arch__of_uname(const char *name)
{
	for (size_t i = 0; name && i < DT_COUNT(machines); i++) {
		if (machines[i].arch && dt_is_one_of(name, machines[i].arch->unames))
			return machines[i].arch;
	}
	return NULL;
}

u64 dt_arch__sampled_mask(const struct dt_arch *arch)
{
	u64 mask = (u64)1 << arch->sampled_ip | (u64)1 << arch->sampled_link;

	for (u8 reg = 0; reg < arch->nr_sampled; reg++)
		mask |= (u64)1 << dt_arch__sampled_number(arch, reg);
	return mask;
}

const char *dt_arch__machine_name(u16 machine)
{
	return find_machine(machine)->name;
}

static int compare_mnemonic(const void *name, const void *row)
{
	const u8 *a = name, *b = *(const u8 *const *)row;

	while (*a && *a == *b) {
		a++;
		b++;
	}
	return *a - *b;
}

const void *dt_arch__find_mnemonic(const char *name, const void *rows, size_t count, size_t size)
{
	return bsearch(name, rows, count, size, compare_mnemonic);
}
