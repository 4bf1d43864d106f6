// SPDX-License-Identifier: GPL-2.0-or-later
/* The kernel and its modules. */
#include "runtime/runtime.h"
#include "types/member-chain.h"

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

static bool note_operation(const struct dt_member_chain *chain, void *name)
{
	*(const char **)name = dt_member_chain__leaf(chain)->member ?
				       dt_member_chain__leaf(chain)->member->name :
				       NULL;
	/* Some are wrapped in a struct of one member. */
	if (chain->depth > 2 && dt_member_chain__leaf(chain)[-1].member &&
	    dt_type__size(dt_member_chain__leaf(chain)[-1].type) == DT_POINTER_SIZE)
		*(const char **)name = dt_member_chain__leaf(chain)[-1].member->name;
	return false;
}

/* At boot, a call through pv_ops becomes a direct call or a native instruction, such as sti. */
static enum dt_patch patch_at(const struct dt_object *object, struct dt_unit *unit, u64 address)
{
	enum dt_landmark which =
		dt_object__is_landmark(object, DT_PV_OPS, address) ? DT_PV_OPS : DT_PV_LOCK_OPS;
	const char *name = NULL;
	struct dt_type *table;

	if (!dt_object__is_landmark(object, which, address))
		return DT_PATCH_NONE;
	table = unit ? dt_unit__struct_named(unit, which == DT_PV_OPS ? "paravirt_patch_template" :
									"pv_lock_ops") :
		       NULL;
	if (table)
		dt_type__walk(table, (s64)(address - object->landmarks[which]->start),
			      note_operation, &name);
	if (!name || dt_is_one_of(name, "irq_enable safe_halt halt restore_fl wait"))
		return DT_PATCH_UNMASKS;
	if (!strcmp(name, "irq_disable") || dt_starts_with(name, "make_") ||
	    dt_ends_with(name, "_val"))
		return DT_PATCH_COMPUTES;
	return strcmp(name, "queued_spin_unlock") ? DT_PATCH_CALLS : DT_PATCH_UNLOCKS;
}

static const struct dt_region regions[] = {
	{ "page_offset_base", DT_PAGE_CONTENTS },
	{ "vmemmap_base", "struct page.*" },
	{ "vmalloc_base", "struct vm_struct.addr[]" },
	{ 0 },
};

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
	.page_routines =
		"clear_page clear_page_orig clear_page_rep clear_page_erms copy_page copy_page_regs",
	.regions = regions,
	.embeds_heads = true,
	.self_type = "task_struct",
	.self_name = "current",
	.globals = globals,
	.tagged_words = tagged_words,
	.sums = sums,
	.word_at = word_at,
	.patch_at = patch_at,
};
