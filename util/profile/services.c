// SPDX-License-Identifier: GPL-2.0-or-later
#include "profile/services.h"

#include <fnmatch.h>

/* What a function is to the search, besides the services. */
enum role {
	ROLE_SYSTEM_CALL = SERVICES,
	ROLE_LIBRARY,
	ROLE_WRAPPER, /* the program's own, around an allocator */
	ROLE_OWN,
};

/* The first row that matches a symbol decides. */
static const struct {
	u8 role;
	bool is_kernel;
	const char *patterns;
} roles[] = {
	{ SERVICE_FAULT, true,
	  "@(asm_exc_page_fault|exc_page_fault|?(async_)page_fault|*do_page_fault|do_user_addr_fault|?(__)handle_mm_fault|do_mem_abort|el0_da|do_anonymous_page|do_wp_page)" },
	{ SERVICE_UNMAP, true, "__@(x64|arm64|se|do)_sys_@(munmap|brk|madvise|mremap)" },
	{ ROLE_SYSTEM_CALL, true, "@(do_syscall_64|entry_SYSCALL_*|el0_svc*|system_call*)" },
	{ SERVICE_ALLOCATOR, true, "*(_)@(kmalloc*|krealloc*|kfree|kmem_cache_@(alloc|free)*)" },
	{ SERVICE_COLLECTOR, false,
	  "runtime.@(gcBgMarkWorker*|gcAssistAlloc*|gcDrain*|scanobject|bgsweep|sweepone|wbBufFlush*)" },
	{ SERVICE_ALLOCATOR, false,
	  "?(__GI_)?(__libc_|__|je_|mi_|tc_|_rjem_)@(malloc|calloc|realloc|reallocarray|free|cfree|memalign|posix_memalign|aligned_alloc|mallocx|sdallocx)?([.@]*)" },
	{ SERVICE_ALLOCATOR, false,
	  "@(_int_@(malloc|free|realloc|memalign)*|malloc_consolidate*|unlink_chunk*|sysmalloc*|_Zn[wa]m*|_Zd[la]Pv*|__rust_@(alloc|dealloc|realloc)*|runtime.mallocgc*)" },
	{ ROLE_LIBRARY, false, "@(_Z?(N?(K))@(St|Sa|9__gnu_cxx|5alloc|4core|3std)*|runtime.*)" },
	{ ROLE_WRAPPER, false, "*@([Aa]lloc|[Ff]ree|[Gg]row|[Rr]eserve|capacity)*" },
};

static u8 find_role(const struct dso *dso, const struct dt_symbol *symbol)
{
	bool is_kernel = dso__is_kernel(dso);

	if (!is_kernel && !fnmatch("lib@(je|tc|mi)malloc*", dso->short_name, FNM_EXTMATCH))
		return SERVICE_ALLOCATOR;
	for (size_t i = 0; symbol && i < DT_COUNT(roles); i++) {
		if (roles[i].is_kernel == is_kernel &&
		    !fnmatch(roles[i].patterns, symbol->name, FNM_EXTMATCH))
			return roles[i].role;
	}
	return fnmatch("@(libc[.-]*|libstdc++*|libc++*|ld-*)", dso->short_name, FNM_EXTMATCH) ?
		       ROLE_OWN :
		       ROLE_LIBRARY;
}

static u8 role_of(struct resolver *resolver, const struct dso *dso, const struct dt_symbol *symbol)
{
	static const u8 all[] = { 0, 1, 2, 3, 4, 5, 6, 7, 8 };
	u64 key = symbol ? (uintptr_t)symbol : (uintptr_t)dso;
	const u8 *known = dt_map__get(&resolver->roles, key);

	_Static_assert(DT_COUNT(all) == ROLE_OWN + 1, "one for each role");
	if (!known) {
		known = &all[find_role(dso, symbol)];
		dt_map__set(&resolver->roles, key, (void *)known);
	}
	return *known;
}

static u8 role_at(const struct sample_context *at, const struct location_key *frame)
{
	u64 address;

	if (!frame->dso)
		return ROLE_OWN;
	if (!frame->dso->is_loaded && !dso__is_kernel(frame->dso))
		dso__load(frame->dso, &at->resolver->options->search);
	return role_of(at->resolver, frame->dso,
		       dso__address(frame->dso, frame->offset, &address) ?
			       dso__symbol(frame->dso, address) :
			       NULL);
}

/* A caller goes by an address within its call. */
static struct location_key frame_at(const struct stack *stack, u32 index)
{
	struct location_key frame = stack->frames[index];

	frame.offset -= index && stack->frames[index - 1].level == frame.level;
	return frame;
}

/* Returns the first frame of the user's. */
static u32 search_kernel(const struct sample_context *at, const struct stack *stack,
			 struct found_service *found)
{
	bool is_system_call = false;
	u32 i = 0;

	for (; i < stack->count && stack->frames[i].level == 'k'; i++) {
		struct location_key frame = frame_at(stack, i);
		u8 role = role_at(at, &frame);

		is_system_call |= role == ROLE_SYSTEM_CALL;
		if (role < SERVICES && (!found->service || role <= found->service))
			*found = (struct found_service){ .service = role };
		else if (found->service == SERVICE_ALLOCATOR && !found->client.dso)
			found->client = frame;
	}
	found->is_access = found->service == SERVICE_FAULT && !is_system_call;
	return i;
}

struct found_service sample_context__find_service(const struct sample_context *at,
						  const struct map_symbol *sampled)
{
	struct found_service found = { 0 };
	struct stack stack;
	bool is_allocating = false;
	u32 first;

	if (!sampled->dso || (at->location.level != 'k' &&
			      role_of(at->resolver, sampled->dso, sampled->symbol) >= ROLE_WRAPPER))
		return found;
	sample_context__read_chain(at, true, &stack);
	if (!stack.count)
		stack.frames[stack.count++] = at->location;
	first = search_kernel(at, &stack, &found);
	if (first && (!found.service || found.service == SERVICE_ALLOCATOR))
		return found;
	for (u32 i = first; i < stack.count && !found.client.dso; i++) {
		struct location_key frame = frame_at(&stack, i);
		u8 role = role_at(at, &frame);

		is_allocating |= role < SERVICES;
		if (role < SERVICES && !first)
			found.service = DT_MAX(found.service, role);
		else if (role == ROLE_OWN || (role == ROLE_WRAPPER && !is_allocating))
			found.client = frame;
	}
	found.is_access &= !is_allocating && first < stack.count;
	if (found.is_access)
		found.client = stack.frames[first];
	return found.service ? found : (struct found_service){ 0 };
}

struct location_key sample_context__interrupted(const struct sample_context *at)
{
	struct stack stack;

	sample_context__read_chain(at, false, &stack);
	for (u32 i = 0; i < stack.count; i++) {
		if (stack.frames[i].level == '.')
			return stack.frames[i];
	}
	return (struct location_key){ 0 };
}
