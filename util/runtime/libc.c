// SPDX-License-Identifier: GPL-2.0-or-later
/* Programs and their libraries. */
#include "runtime/runtime.h"

static enum dt_word word_at(const struct dt_object *object, enum dt_base base, s64 address)
{
	const struct dt_arch *arch = object->arch;

	if (base != DT_BASE_THREAD)
		return dt_object__is_landmark(object, DT_STACK_GUARD, (u64)address) ?
			       DT_WORD_CANARY :
			       DT_WORD_PLAIN;
	if (arch->user_canary && address == arch->user_canary)
		return DT_WORD_CANARY;
	return !address && arch->tls_below ? DT_WORD_THREAD : DT_WORD_PLAIN;
}

const struct dt_runtime dt_runtime_libc = {
	.never_return =
		"__stack_chk_fail abort exit _exit __assert_fail _Unwind_Resume __cxa_throw "
		"__cxa_rethrow __cxa_bad_cast __cxa_bad_typeid "
		"__cxa_throw_bad_array_new_length _ZSt9terminatev __clang_call_terminate "
		"__chk_fail __fortify_fail",
	.return_first_argument = "memcpy memmove memset strcpy __memcpy_chk __memset_chk",
	.wrappers = "pthread_* __pthread_* sem_t mtx_t cnd_t atomic_flag",
	.self_type = "pthread",
	.self_name = "THREAD_SELF",
	.word_at = word_at,
};
