// SPDX-License-Identifier: GPL-2.0-or-later
/* The kernel and its modules. */
#include "lang/runtime.h"

static enum dt_word word_at(const struct dt_object *object, enum dt_base base, s64 address)
{
	s32 canary = object->arch->kernel_canary;

	if ((base == DT_BASE_CPU && canary && address == canary) ||
	    dt_object__is_landmark(object, DT_STACK_GUARD, (u64)address) ||
	    dt_object__is_landmark(object, DT_STACK_GUARD_ALIAS, (u64)address))
		return DT_WORD_CANARY;
	if (dt_object__is_landmark(object, DT_PER_CPU_OFFSET, (u64)address) ||
	    (base == DT_BASE_CPU && dt_object__is_landmark(object, DT_THIS_CPU_OFF, (u64)address)))
		return DT_WORD_CPU_OFFSET;
	return DT_WORD_PLAIN;
}

/* At boot, a call through pv_ops becomes a direct call or a native instruction, such as sti. */
static bool is_patched_call(const struct dt_object *object, u64 address)
{
	return dt_object__is_landmark(object, DT_PV_OPS, address) ||
	       dt_object__is_landmark(object, DT_PV_LOCK_OPS, address);
}

static const struct dt_known_global globals[] = {
	{ "boot_cpu_data", "cpuinfo_x86" },
	{ "contig_page_data", "pglist_data" },
	{ "init_css_set", "css_set" },
	{ "init_mm", "mm_struct" },
	{ "init_net", "net" },
	{ "init_pid_ns", "pid_namespace" },
	{ "init_task", "task_struct" },
	{ "init_user_ns", "user_namespace" },
	{ "root_task_group", "task_group" },
	{ "tcp_hashinfo", "inet_hashinfo" },
	{ 0 },
};

static const struct dt_tagged_word tagged_words[] = {
	{ "__rb_parent_color", "rb_node" },
	{ "_skb_refdst", "dst_entry" },
	{ 0 },
};

static const struct dt_known_sum sums[] = {
	{ "sk_buff", "head", "end", "skb_shared_info" },
	{ 0 },
};

const struct dt_runtime dt_runtime_linux = {
	.never_return =
		"__stack_chk_fail __fortify_panic fortify_panic panic do_exit do_group_exit "
		"do_task_dead make_task_dead kthread_exit usercopy_abort abort",
	.return_first_argument = "memcpy memmove memset strcpy",
	.wrappers =
		"atomic_t atomic64_t local_t refcount_struct kref spinlock raw_spinlock qspinlock "
		"rwlock_t qrwlock arch_spinlock_t mutex rt_mutex rw_semaphore semaphore optimistic_spin_queue seqcount* seqlock_t "
		"lockref list_head hlist_* llist_* rb_node rb_root rb_root_cached wait_queue_head cpumask nodemask_t percpu_counter callback_head",
	.self_type = "task_struct",
	.self_name = "current",
	.globals = globals,
	.tagged_words = tagged_words,
	.sums = sums,
	.word_at = word_at,
	.is_patched_call = is_patched_call,
};
