// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * perf's own per-architecture trackers are still linked, and name these. Nothing reaches them, as
 * only the file that we replace called the trackers. No header is included, so that their
 * parameters, which differ between versions, do not matter.
 */

#define UNREACHABLE(name) \
	long name(void);  \
	long name(void)   \
	{                 \
		return 0; \
	}

UNREACHABLE(find_stack_state)
UNREACHABLE(findnew_stack_state)
UNREACHABLE(get_global_var_info)
UNREACHABLE(get_global_var_type)
UNREACHABLE(has_reg_type)
UNREACHABLE(pr_debug_type_name)
UNREACHABLE(set_stack_state)

struct rb_root;

/* Each dso's deletion calls this. The engine keeps its globals itself, so the tree is empty. */
void global_var_type__tree_delete(struct rb_root *root);
void global_var_type__tree_delete(struct rb_root *root)
{
	(void)root;
}
