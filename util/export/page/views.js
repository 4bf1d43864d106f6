// SPDX-License-Identifier: GPL-2.0-or-later
// The summary, and the views of a path, a function, a source file, a type with no members, and sharing.
"use strict";

const SUMMARY_PATHS = 8;
const SHARE_NAMES = { named: "named data", stack: "stack", no_memory: "instructions that touch no memory", unknown: "unknown data" };

/** @param {Path} path */
const pathLink = (path) => link({ path: path.full_path }, path.path);

/** The heaviest first. A last row has what the others leave of the whole.
 * @param {string} heading @param {[Child, Heat][]} parts @param {Heat} whole @param {boolean} touchesMemory */
function heatTable(heading, parts, whole, touchesMemory = true) {
	const rows = [...parts].sort((a, b) => b[1].percent - a[1].percent);
	/** @param {keyof Heat} key */
	const left = (key) => Math.max(0, parts.reduce((rest, [, heat]) => rest - heat[key], whole[key]));
	const most = Math.max(rows[0]?.[1].percent ?? 0, left("percent")) || 1;

	if (left("samples"))
		rows.push([element("span", "faint", parts.length ? "The rest, each too light to list" : "Each part is too light to list"),
			{ percent: left("percent"), samples: left("samples"), reads: left("reads"), writes: left("writes") }]);
	return table([heading, "Samples", ...(touchesMemory ? ["On writes"] : []), "Share of the profile", ""], rows.map(([name, heat]) =>
		tableRow(name, count(heat.samples), ...(touchesMemory ? [count(heat.writes)] : []), percent(heat.percent), touchesMemory ? bar(heat, most) : "")));
}

/** @param {string} name @param {Heat} heat @param {...Child} more */
const headOf = (name, heat, ...more) =>
	[element("h2", "", name), element("p", "faint", `${percent(heat.percent)} of the profile, ${samplesOf(heat)}`, ...more)];

/** @param {PathSite} site */
function codeOf(site) {
	const place = site.named_at ?? site;

	return element("span", "", placeOf(place), ...(site.named_at ? [", through ", placeOf(site)] : []),
		element("div", "faint", place.source ?? place.source_doubt ?? ""),
		...(site.inlined ? [element("div", "faint", `Inlined: ${site.inlined}`)] : []));
}

/** @param {Finding} finding */
function findingView(finding) {
	const rows = finding.fields.map((party) => tableRow(
		party.field ? `${party.type} +${party.offset} (${party.field})${party.variable ? ` of variable ${party.variable}` : ""}` : party.path,
		count(party.samples), count(party.writes), ...(profile.has_hitm ? [count(party.hitm)] : []),
		party.users.slice(0, 4).map((user) => (user.thread === undefined ? `CPU ${user.cpu}` : `thread ${user.tid} (${user.thread})`)).join(", ") +
			(party.users.length > 4 ? ` and ${party.users.length - 4} more` : ""),
		placeOf(party.site)));
	const cured = profile.layouts.filter((layout) => layout.advice.code && finding.fields.some((party) => party.type === layout.name));

	return element("section", "finding", element("h3", "warning", `${finding.title}: ${percent(finding.percent)}`),
		table(["Field", "Samples", "On writes", ...(profile.has_hitm ? ["From another CPU's cache (HITM)"] : []), "Used by", "Most in"], rows),
		element("p", "faint", finding.why), element("p", "remedy", finding.fix),
		...cured.map(({ name, advice }) => element("p", "", link({ type: name, view: "advice" }, `A new definition of ${name}`), `: ${advice.summary}`)));
}

function missingView() {
	return profile.missing.length ?
		[element("h3", "", "What is missing"), element("ul", "missing", ...profile.missing.map((text) => element("li", "", text)))] : [];
}

/** @param {Path} path */
function troubleOf(path) {
	return [element("p", "", path.cause ? `Cause: ${path.cause}. ${path.diagnosis}` : path.meaning ?? ""), ...objectsOf(path.objects),
		...(path.remedy ? [element("p", "remedy", path.remedy.text)] : []),
		...(path.next ? [element("p", "faint", "To look further, run this where the recording is:"), element("pre", "", path.next)] : [])];
}

/** @param {Diagnosis} found */
function diagnosisView(found) {
	const paths = profile.paths.filter((path) => path.diagnosis && found.paths.some((own) => own.full_path === path.full_path));

	return element("section", "diagnosis", element("h3", "", `${percent(found.percent)} ${found.title}: `, element("span", "name", found.data)),
		element("p", "name", placeOf(found.site), element("div", "faint", found.site.source ?? found.site.source_doubt ?? "")),
		element("p", "", found.grounds), ...(found.remedy ? [element("p", "remedy", found.remedy.text)] : []),
		element("p", "name", ...(found.cause === "allocator" ? [] : paths.flatMap((path) => [pathLink(path), "  "]))));
}

function showSummary() {
	const named = profile.paths.filter((path) => path.diagnosis).slice(0, SUMMARY_PATHS);

	main.replaceChildren(element("h2", "", "Summary"),
		element("p", "shares", `${profile.metric.heading}: `, Object.entries(SHARE_NAMES).map(([key, name]) =>
			`${profile.shares[key].percent.toFixed(1)}% ${name}`).join(", ")),
		element("p", "overview", profile.overview.join(" ")),
		causesView(),
		...profile.findings.map(findingView),
		...profile.diagnoses.filter((found) => found.remedy?.kind !== "sharing").slice(0, SUMMARY_PATHS).map(diagnosisView),
		...(named.length ? [element("h2", "", "Hottest data")] : []),
		...named.map((path) => element("section", "hottest",
			element("h3", "", `${percent(path.percent)} `, element("span", "name", pathLink(path)), element("small", "faint", ` ${samplesOf(path)}`)),
			element("p", "name", codeOf(heaviestFirst(path.sites)[0])), ...troubleOf({ ...path, remedy: undefined }))),
		...(named.length ? [] : [element("p", "", "No sample is on data that has a name.")]),
		...missingView());
}

/** To the member that the path ends in, and to the fields that its instructions touch.
 * @param {Path} path */
function typeLinks(path) {
	const owner = layoutNamed(path.owner ?? "");
	const member = owner?.members.find((each) => path.path.replace(/(\[\])+$/, "").endsWith(`.${each.name}`));
	/** @type {Map<string, Link>} */
	const links = new Map(owner && member?.name ? [[`${owner.name}.${member.name}`, { type: owner.name, field: member.name }]] : []);

	for (const { type, field } of heaviestFirst(path.sites)) {
		if (layoutNamed(type) && field)
			links.set(`${type}.${field}`, { type, field });
		else if (!type.startsWith("(") && allTypes.some((each) => each.name === type))
			links.set(type, { type });
	}
	return [...links].flatMap(([text, target]) => [link(target, text), "  "]);
}

/** @param {Path} path */
function showPath(path) {
	const links = typeLinks(path);
	const touchesMemory = path.kind !== "no_memory";

	main.replaceChildren(...headOf(path.path, path, path.full_path === path.path ? "" : ` · ${path.full_path}`),
		...troubleOf(path),
		...(links.length ? [element("p", "types name", "Its types: ", ...links)] : []),
		element("h3", "", touchesMemory ? "Code that touches it" : "Its code"),
		heatTable("Code", path.sites.map((site) => [codeOf(site), site]), path, touchesMemory),
		...(path.kind === "unknown" ? missingView() : []));
}

/** @param {ByPath} sums */
const dataTable = (sums) => heatTable("Data", sums.paths.map((each) => [pathLink(profile.paths[each.path]), each]), sums);

/** @param {Code} code */
function showFunction({ name, own, handed }) {
	const files = profile.files.filter((file) => file.lines.some((line) => line.function === name));

	main.replaceChildren(...headOf(name, own, ", in its own code", ...files.flatMap((file) => [" · ", link({ file: file.name }, file.name)])),
		...(own.samples ? [element("h3", "", "Data that it touches"), dataTable(own)] : []),
		...(handed.samples ? [element("h3", "", `Data that it hands to other functions: ${percent(handed.percent)} more, in their code`), dataTable(handed)] : []));
}

/** @param {SourceFile} file @param {?string} wanted the number of a line */
function showFile(file, wanted) {
	main.replaceChildren(...headOf(file.name, file, ", on its lines"), element("h3", "", "Data that they touch"),
		heatTable("Line and data", file.lines.map((line) => [element("span", "",
			element(String(line.line) === wanted ? "mark" : "span", "", `Line ${line.line}`), " in ", link({ function: line.function }, line.function),
			": ", pathLink(profile.paths[line.path]), element("div", "faint", line.source ?? line.source_doubt ?? "")), line]), file));
	main.querySelector("mark")?.scrollIntoView({ block: "nearest" });
}

/** A scalar, one in parentheses such as (unknown), or a struct that the page had no room for.
 * @param {Type} type */
function showOtherType(type) {
	const parts = profile.paths.flatMap((path) => path.sites.filter((site) => site.type === type.name).map((site) => ({ path, site })));
	const meanings = new Set(parts.flatMap(({ path }) => (path.meaning ? [`${path.path}: ${path.meaning}`] : [])));

	main.replaceChildren(...headOf(typeLabel(type.name), type),
		...(/^(struct|union|class) /.test(type.name) ? [element("p", "", "The page has no map of it. 'perf data-type layout' lists its members.")] : []),
		heatTable("Data and code", parts.map(({ path, site }) => [element("span", "", pathLink(path), " in ", codeOf(site)), site]), type, type.name !== "(unknown)"),
		...[...meanings].map((text) => element("p", "", text)),
		...(type.name === "(unknown)" ? missingView() : []));
}

function showSharing() {
	main.replaceChildren(element("h2", "", "Sharing"), ...profile.findings.map(findingView));
}
