// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/memory-events.h"

#include <unistd.h>

#define MIN_LATENCY "30" /* in cycles, as in perf mem */
/* In operations. SPE's own least interval gives millions of records a second. */
#define SPE_PERIOD "65537"

static bool has_file(const char *pmu, const char *name)
{
	const char *sysfs = getenv("SYSFS_PATH"); /* as for perf */
	DT_SCOPED char *path =
		dt_format("%s/bus/event_source/devices/%s/%s", sysfs ? sysfs : "/sys", pmu, name);

	return !access(path, F_OK);
}

/* From Sapphire Rapids on, the loads need a leader of their own. */
static void add_core_events(struct dt_text *events, const char *pmu)
{
	bool is_intel = has_file(pmu, "format/ldlat");

	if (has_file(pmu, "events/mem-loads-aux"))
		dt_text__printf(events,
				"%s{%s/mem-loads-aux/,%s/mem-loads,ldlat=" MIN_LATENCY "/}:P",
				events->length ? "," : "", pmu, pmu);
	else if (has_file(pmu, "events/mem-loads"))
		dt_text__printf(events, "%s%s/mem-loads%s", events->length ? "," : "", pmu,
				is_intel ? ",ldlat=" MIN_LATENCY "/P" : "/");
	if (has_file(pmu, "events/mem-stores"))
		dt_text__printf(events, "%s%s/mem-stores/%s", events->length ? "," : "", pmu,
				is_intel ? "P" : "");
}

bool add_memory_events(struct dt_text *events, enum memory_unit unit)
{
	static const char *const cores[] = { "cpu", "cpu_core", "cpu_atom" };

	for (size_t i = 0; unit == MEMORY_CORE && i < DT_COUNT(cores); i++)
		add_core_events(events, cores[i]);
	if (unit == MEMORY_IBS && has_file("ibs_op", ""))
		dt_text__add(events, "ibs_op//");
	if (unit == MEMORY_IBS_USER && has_file("ibs_op", "format/swfilt"))
		dt_text__add(events, "ibs_op/swfilt=1/u");
	/* perf mem also asks for physical addresses, which only root may see. */
	if (unit == MEMORY_SPE && has_file("arm_spe_0", ""))
		dt_text__add(
			events,
			"arm_spe_0/ts_enable=1,load_filter=1,store_filter=1,min_latency=" MIN_LATENCY
			",period=" SPE_PERIOD "/");
	return events->length;
}
