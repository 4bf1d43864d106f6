// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/flow/execute.h"

#define WORD 8
/* The most that a store of unknown size is taken to cover. */
#define LARGE_STORE 256

static struct dt_ref special_ref(struct dt_function *fn, enum dt_special special)
{
	switch (special) {
	case DT_SPECIAL_IMAGE:
		return dt_ref__address(fn, 0);
	case DT_SPECIAL_THREAD:
		return (struct dt_ref){ DT_NODE_THREAD, 0 };
	case DT_SPECIAL_CPU:
		return fn->object->is_kernel ? (struct dt_ref){ DT_NODE_CPU, 0 } : DT_NO_REF;
	case DT_SPECIAL_CURRENT:
		return (struct dt_ref){ DT_NODE_CURRENT, 0 };
	case DT_SPECIAL_TOC:
		return fn->object->toc ? dt_ref__address(fn, fn->object->toc) : DT_NO_REF;
	default:
		return (struct dt_ref){ DT_NODE_ZERO, 0 };
	}
}

static struct dt_ref evaluate(struct dt_machine *m, const struct dt_sum *sum)
{
	struct dt_function *fn = m->fn;
	struct dt_ref ref =
		sum->base < DT_REGS ? m->state[sum->base] : (struct dt_ref){ DT_NODE_ZERO, 0 };

	if (sum->index < DT_REGS)
		ref = dt_ref__sum(fn, ref, m->state[sum->index], sum->scale);
	if (sum->special)
		ref = dt_ref__sum(fn, special_ref(fn, sum->special), ref, 1);
	return dt_ref__offset(fn, ref, sum->offset);
}

static struct dt_ref define(struct dt_machine *m, struct dt_node_key key, struct dt_ref first,
			    struct dt_ref second)
{
	struct dt_ref ref = dt_ref__intern(m->fn, key);
	struct dt_node *node = dt_function__node(m->fn, ref.node);

	node->inputs[0] = first;
	node->inputs[1] = second;
	return ref;
}

static void set_register(struct dt_machine *m, u32 insn, u8 reg, struct dt_ref value)
{
	if (reg == m->fn->arch->sp && !dt_ref__is_frame(m->fn, value))
		value = dt_ref__intern(
			m->fn, (struct dt_node_key){ .kind = DT_NODE_FRAME, .where = insn });
	m->state[reg] = value;
	m->changed |= (u64)1 << reg;
}

/* Sees an address as a constant plus a base, which is DT_NODE_ZERO if there is none. */
static bool split_address(const struct dt_function *fn, struct dt_ref address, u32 *base, s64 *at)
{
	const struct dt_node *node = dt_function__node(fn, address.node);

	*base = DT_NODE_ZERO;
	if (dt_ref__constant(fn, address, at))
		return true;
	*base = address.node;
	*at = address.offset;
	if (node->kind != DT_NODE_SUM)
		return address.node == DT_NODE_CPU || address.node == DT_NODE_THREAD;
	*base = node->b;
	if (dt_ref__constant(fn, (struct dt_ref){ node->a, address.offset }, at))
		return true;
	*base = node->a;
	return node->imm == 1 &&
	       dt_ref__constant(fn, (struct dt_ref){ node->b, address.offset }, at);
}

/* The GOT never changes after the dynamic linker has filled it. */
static struct dt_ref load_got(struct dt_function *fn, u64 address)
{
	const struct dt_section *section = dt_object__section_at(fn->object, address);
	u64 value;

	if (!section ||
	    (!dt_starts_with(section->name, ".got") && strcmp(section->name, ".toc") != 0) ||
	    !dt_object__read_pointer(fn->object, address, &value) || !value)
		return DT_NO_REF;
	if (dt_object__slot(fn->object, address) || dt_object__section_at(fn->object, value))
		return dt_ref__address(fn, value);
	return dt_ref__number(fn, (s64)value);
}

/* A load whose result is known without any type. */
static struct dt_ref load_known(struct dt_function *fn, struct dt_ref address)
{
	static const u8 nodes[] = {
		[DT_WORD_CANARY] = DT_NODE_CANARY,
		[DT_WORD_THREAD] = DT_NODE_THREAD,
		[DT_WORD_CPU_OFFSET] = DT_NODE_CPU,
	};
	enum dt_word word;
	u32 base;
	s64 at;

	if (!split_address(fn, address, &base, &at))
		return DT_NO_REF;
	word = fn->runtime->word_at(fn->object,
				    base == DT_NODE_ZERO   ? DT_BASE_NONE :
				    base == DT_NODE_THREAD ? DT_BASE_THREAD :
				    base == DT_NODE_CPU	   ? DT_BASE_CPU :
							     DT_BASE_OTHER,
				    at);
	if (word != DT_WORD_PLAIN)
		return (struct dt_ref){ nodes[word], 0 };
	return base == DT_NODE_ZERO && !fn->object->is_kernel ? load_got(fn, (u64)at) : DT_NO_REF;
}

static struct dt_ref load(struct dt_machine *m, struct dt_node_key key, struct dt_ref address)
{
	struct dt_function *fn = m->fn;
	u32 slot = dt_ref__is_frame(fn, address) ? dt_ref__slot(fn, address) : DT_NONE;
	struct dt_ref value = slot == DT_NONE ? load_known(fn, address) : m->state[slot];

	/* The declared type of a variable in memory outranks what was last put there. */
	if (slot != DT_NONE && fn->slots.at[slot - DT_REGS].is_named)
		return define(m, key, address, value);
	if (value.node != DT_NODE_NONE)
		return value;
	value = define(m, key, address, DT_NO_REF);
	if (slot != DT_NONE) {
		m->state[slot] = value;
		m->changed |= DT_SLOTS_CHANGED;
	}
	return value;
}

static void store(struct dt_machine *m, struct dt_ref address, u32 size, struct dt_ref value)
{
	const struct dt_function *fn = m->fn;
	u64 key = dt_slot_key(address);

	if (!dt_ref__is_frame(fn, address))
		return;
	m->recent[m->nr_recent % DT_COUNT(m->recent)].address = address;
	m->recent[m->nr_recent++ % DT_COUNT(m->recent)].value = size >= WORD ? value : DT_NO_REF;
	for (size_t i = dt_vec__count_up_to(&fn->slots, key - WORD);
	     i < fn->slots.count && fn->slots.at[i].key < key + (size ? size : LARGE_STORE); i++) {
		m->state[DT_REGS + i] =
			fn->slots.at[i].key == key && size >= WORD ? value : DT_NO_REF;
		m->changed |= DT_SLOTS_CHANGED;
	}
}

static struct dt_ref apply_mask(struct dt_machine *m, struct dt_node_key key, struct dt_ref value,
				s64 mask)
{
	s64 number;

	if (dt_ref__constant(m->fn, value, &number) &&
	    dt_ref__kind(m->fn, value) != DT_NODE_ADDRESS)
		return dt_ref__number(m->fn, number & mask);
	key.imm = mask;
	return define(m, key, value, DT_NO_REF);
}

/* A mask of more than 32 bits comes in a register. */
static struct dt_ref apply_either(struct dt_machine *m, struct dt_node_key key, struct dt_ref a,
				  struct dt_ref b)
{
	s64 mask;

	if (dt_ref__constant(m->fn, b, &mask) && dt_ref__kind(m->fn, b) != DT_NODE_ADDRESS)
		return apply_mask(m, key, a, mask);
	if (dt_ref__constant(m->fn, a, &mask) && dt_ref__kind(m->fn, a) != DT_NODE_ADDRESS)
		return apply_mask(m, key, b, mask);
	return DT_NO_REF;
}

static struct dt_ref insert_bits(struct dt_machine *m, const struct dt_sum *sum)
{
	u64 field = (u64)0xffff << sum->scale;
	s64 number;

	if (!dt_ref__constant(m->fn, m->state[sum->base], &number))
		return DT_NO_REF;
	return dt_ref__number(
		m->fn, (s64)(((u64)number & ~field) | ((u64)sum->offset << sum->scale & field)));
}

/* Only a product with a constant says anything: the size of an array's elements. */
static struct dt_ref multiply(struct dt_machine *m, const struct dt_sum *sum)
{
	const u8 factors[] = { sum->base, sum->index };
	s64 size;

	for (int i = 0; i < 2 && sum->base < DT_REGS && sum->index < DT_REGS; i++) {
		if (dt_ref__constant(m->fn, m->state[factors[i]], &size))
			return dt_ref__sum(m->fn, (struct dt_ref){ DT_NODE_ZERO, 0 },
					   m->state[factors[!i]], size);
	}
	return DT_NO_REF;
}

static struct dt_ref result_of(struct dt_machine *m, u32 insn, u32 nth, const struct dt_op *op,
			       struct dt_ref sum)
{
	struct dt_node_key key = { .where = insn, .a = nth };
	const struct dt_ref *state = m->state;

	switch (op->kind) {
	case DT_OP_SET:
		return sum;
	case DT_OP_NARROW:
		return dt_ref__narrow(m->fn, sum);
	case DT_OP_AND:
		key.kind = DT_NODE_AND;
		if (op->sum.base >= DT_REGS)
			return DT_NO_REF;
		return op->sum.index < DT_REGS ?
			       apply_either(m, key, state[op->sum.base], state[op->sum.index]) :
			       apply_mask(m, key, state[op->sum.base], op->sum.offset);
	case DT_OP_INSERT:
		return op->sum.base < DT_REGS ? insert_bits(m, &op->sum) : DT_NO_REF;
	case DT_OP_PRODUCT:
		return multiply(m, &op->sum);
	case DT_OP_SELECT:
		key.kind = DT_NODE_SELECT;
		return define(m, key, op->sum.base < DT_REGS ? state[op->sum.base] : sum,
			      op->sum.index < DT_REGS ? state[op->sum.index] : sum);
	case DT_OP_LOAD:
		key.kind = DT_NODE_LOAD;
		return op->size >= WORD ? load(m, key, sum) : DT_NO_REF;
	default:
		return DT_NO_REF;
	}
}

static void execute_op(struct dt_machine *m, u32 insn, u32 nth, const struct dt_op *op)
{
	bool has_sum =
		op->kind <= DT_OP_NARROW || op->kind == DT_OP_LOAD || op->kind == DT_OP_STORE;
	struct dt_ref sum = has_sum ? evaluate(m, &op->sum) : (struct dt_ref){ DT_NODE_ZERO, 0 };
	struct dt_insn_refs *refs = &m->fn->refs[insn];

	if (m->observe)
		m->observe(m->context, op, sum);
	if (op->kind == DT_OP_STORE) {
		struct dt_ref value = op->reg < DT_REGS ? m->state[op->reg] : DT_NO_REF;

		if (op->size >= WORD && dt_ref__equal(sum, refs->address))
			refs->stored = value;
		store(m, sum, op->size, value);
	} else {
		struct dt_ref result = result_of(m, insn, nth, op, sum);

		/* The scratch register is read at once, before anything could name an unknown in
		 * it. */
		if (op->reg == DT_SCRATCH && !result.node)
			result = dt_ref__intern(m->fn, (struct dt_node_key){ DT_NODE_OPAQUE, insn,
									     DT_SCRATCH, nth, 0 });
		set_register(m, insn, op->reg, result);
		if (op->kind == DT_OP_LOAD)
			refs->is_canary = m->state[op->reg].node == DT_NODE_CANARY;
	}
}

/* The calls that find a thread-local variable, given the address of its entry in the GOT. */
static struct dt_ref tls_result(struct dt_function *fn, const struct dt_call *call,
				struct dt_ref descriptor)
{
	bool by_name = call->name && !strcmp(call->name, "__tls_get_addr");
	const struct dt_slot *slot;
	u64 offset;
	s64 at;

	if (!dt_ref__constant(fn, by_name ? call->args[0] : descriptor, &at) ||
	    !(slot = dt_object__slot(fn->object, (u64)at)))
		return DT_NO_REF;
	if (slot->kind == DT_RELOC_TLS_DESC ||
	    (by_name && slot->kind == DT_RELOC_TLS_MODULE && slot->symbol))
		return dt_ref__address(fn, slot->value);
	if (by_name && slot->kind == DT_RELOC_TLS_MODULE &&
	    dt_object__read_pointer(fn->object, (u64)at + WORD, &offset))
		return dt_ref__address(fn, offset | DT_TLS_SPACE);
	return DT_NO_REF;
}

static void note_stacked(struct dt_machine *m, struct dt_call *call)
{
	struct dt_ref sp = m->state[m->fn->arch->sp];

	memset(call->stacked, 0, sizeof(call->stacked));
	for (u32 i = m->nr_recent - DT_MIN(m->nr_recent, (u32)DT_COUNT(m->recent));
	     i < m->nr_recent; i++) {
		struct dt_ref address = m->recent[i % DT_COUNT(m->recent)].address;
		u64 distance =
			(u64)((s64)address.offset - sp.offset - m->fn->convention->first_stacked);

		if (address.node == sp.node && !(distance % WORD) &&
		    distance / WORD < DT_MAX_STACKED)
			call->stacked[distance / WORD] = m->recent[i % DT_COUNT(m->recent)].value;
	}
	m->nr_recent = 0;
}

static void execute_call(struct dt_machine *m, u32 index)
{
	struct dt_function *fn = m->fn;
	const u8 *results = fn->convention->results;
	const struct dt_insn *insn = &fn->program.insns.at[index];
	struct dt_call *call = &fn->calls.at[fn->refs[index].call];
	u64 clobbers = call->clobbers;
	struct dt_ref tls;

	for (u32 i = 0; i < DT_ARG_REGISTERS; i++) {
		u8 reg = dt_convention__register(fn->convention, i);

		call->args[i] = reg == DT_NO_REG ? DT_NO_REF : m->state[reg];
	}
	call->target = insn->via < DT_REGS ? m->state[insn->via] : DT_NO_REF;
	if (insn->flow != DT_FLOW_CALL || !clobbers)
		return;
	note_stacked(m, call);
	tls = tls_result(fn, call, insn->flags & DT_INDIRECT ? m->state[results[0]] : DT_NO_REF);
	if (tls.node != DT_NODE_NONE && !call->name)
		clobbers = 0; /* a descriptor's function keeps the other registers */
	for (u64 left = clobbers; left; left &= left - 1)
		m->state[__builtin_ctzll(left)] = DT_NO_REF;
	for (u32 i = 0; i < DT_COUNT(fn->convention->results); i++) {
		if (clobbers >> results[i] & 1 &&
		    (!i || (call->callee && dt_type__is_aggregate(dt_type__target(call->callee)))))
			m->state[results[i]] =
				dt_ref__result(fn, fn->refs[index].call, (s64)i * WORD);
	}
	if (tls.node != DT_NODE_NONE)
		m->state[results[0]] = tls;
	for (size_t i = 0; i < fn->slots.count; i++) {
		if (fn->slots.at[i].has_escaped)
			m->state[DT_REGS + i] = DT_NO_REF;
	}
	m->changed |= call->clobbers | DT_SLOTS_CHANGED;
}

void dt_machine__prepare(struct dt_machine *m, u32 insn)
{
	for (u64 reads = m->fn->refs[insn].reads; reads; reads &= reads - 1) {
		u8 reg = (u8)__builtin_ctzll(reads);

		if (m->state[reg].node == DT_NODE_NONE)
			set_register(
				m, insn, reg,
				dt_ref__intern(m->fn, (struct dt_node_key){ DT_NODE_OPAQUE, insn,
									    reg, 0, 0 }));
	}
}

void dt_machine__execute(struct dt_machine *m, u32 index)
{
	struct dt_function *fn = m->fn;
	const struct dt_insn *insn = &fn->program.insns.at[index];
	struct dt_insn_refs *refs = &fn->refs[index];

	if (dt_insn__touches_memory(insn))
		refs->address = evaluate(m, &insn->memory);
	if (insn->flags & DT_COPIES)
		refs->source = m->state[insn->via];
	for (u32 i = 0; i < insn->nr_ops; i++)
		execute_op(m, index, i, &fn->program.ops.at[insn->first_op + i]);
	if (insn->tested < DT_REGS)
		refs->tested = m->state[insn->tested];
	if (refs->call != DT_NONE)
		execute_call(m, index);
	else if (insn->flow == DT_FLOW_RETURN)
		refs->stored = m->state[fn->convention->results[0]];
	m->state[DT_SCRATCH] = DT_NO_REF;
}
