// SPDX-License-Identifier: GPL-2.0-or-later
// The summary, and the views of a path, a function, a source file, a type with no members, and sharing.
"use strict";

const SUMMARY_PATHS = 8;
const SHARE_NAMES = { named: "named data", stack: "stack", no_memory: "no memory", unknown: "unknown" };

/** @param {Path} path */
const pathLink = (path) => link({ path: path.full_path }, path.path);

/** @param {[Child, Heat][]} rows @param {string} heading */
function heatTable(heading, rows) {
	const most = Math.max(...rows.slice(0, 1).map(([, heat]) => heat.percent)) || 1;

	return table([heading, "Reads", "Writes", "Share of the profile", ""], rows.map(([name, heat]) =>
		tableRow(name, count(heat.reads), count(heat.writes), percent(heat.percent), bar(heat, most))));
}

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
		count(party.reads), count(party.writes), ...(profile.has_hitm ? [count(party.hitm)] : []),
		party.users.slice(0, 4).map((user) => (user.thread === undefined ? `CPU ${user.cpu}` : `${user.tid}:${user.thread}`)).join(", ") +
			(party.users.length > 4 ? ` and ${party.users.length - 4} more` : ""),
		placeOf(party.site)));

	return element("section", "finding", element("h3", "warning", `${finding.title}: ${percent(finding.percent)}`),
		table(["Field", "Reads", "Writes", ...(profile.has_hitm ? ["HITM"] : []), "By", "Most in"], rows),
		element("p", "faint", finding.why), element("p", "", finding.fix));
}

function missingView() {
	return profile.missing.length ?
		[element("h3", "", "What is missing"), element("ul", "missing", ...profile.missing.map((text) => element("li", "", text)))] : [];
}

/** @param {Path} path */
function troubleOf(path) {
	return [element("p", "", path.cause ? `Cause: ${path.cause}. ${path.diagnosis}` : path.meaning ?? ""), ...objectsOf(path.objects),
		...(path.remedy ? [element("p", "remedy", path.remedy.text)] : []),
		...(path.next ? [element("pre", "", path.next)] : [])];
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
		...profile.findings.map(findingView),
		...profile.diagnoses.filter((found) => found.remedy?.kind !== "sharing").slice(0, SUMMARY_PATHS).map(diagnosisView),
		...(named.length ? [element("h2", "", "Hottest data")] : []),
		...named.map((path) => element("section", "hottest",
			element("h3", "", `${percent(path.percent)} `, element("span", "name", pathLink(path)), element("small", "faint", ` ${readsAndWrites(path)}`)),
			element("p", "name", codeOf(path.sites[0])), ...troubleOf({ ...path, remedy: undefined }))),
		...(named.length ? [] : [element("p", "", "No sample is on data that has a name.")]),
		...missingView());
}

/** @param {Path} path */
function showPath(path) {
	const types = [...new Set(path.sites.map((site) => site.type))].filter((type) => !type.startsWith("("));

	main.replaceChildren(element("h2", "", path.path),
		element("p", "faint", `${percent(path.percent)} of the profile, ${readsAndWrites(path)}${path.full_path === path.path ? "" : ` · ${path.full_path}`}`),
		...troubleOf(path),
		...(types.length ? [element("p", "name", "Its types: ", ...types.flatMap((type) => [link({ type }, type), "  "]))] : []),
		element("h3", "", "Code that touches it"), heatTable("Code", path.sites.map((site) => [codeOf(site), site])),
		...(path.kind === "unknown" ? missingView() : []));
}

/** @param {Code} code */
function showFunction(code) {
	main.replaceChildren(element("h2", "", code.name),
		element("p", "faint", `${percent(code.percent)} of the profile`, ...code.files.flatMap((file) => [" · ", link({ file }, file)])),
		element("h3", "", "Data that it touches"), heatTable("Data", code.paths.map((each) => [pathLink(profile.paths[each.path]), each])));
}

/** @param {string} file @param {Code[]} functions */
function showFile(file, functions) {
	main.replaceChildren(element("h2", "", file), ...functions.flatMap((code) => [
		element("h3", "name", link({ function: code.name }, code.name)),
		heatTable("Data", code.paths.map((each) => [pathLink(profile.paths[each.path]), each]))]));
}

/** A scalar or one in parentheses, such as (unknown).
 * @param {Type} type */
function showOtherType(type) {
	const parts = profile.paths.map((path) => ({ path, sites: path.sites.filter((site) => site.type === type.name) }));

	main.replaceChildren(element("h2", "", type.name),
		element("p", "faint", `${percent(type.percent)} of the profile, ${readsAndWrites(type)}`),
		...parts.filter(({ sites }) => sites.length).flatMap(({ path, sites }) => [
			element("h3", "name", pathLink(path)), element("p", "", path.meaning ?? ""),
			heatTable("Code", sites.map((site) => [codeOf(site), site]))]),
		...(type.name === "(unknown)" ? missingView() : []));
}

function showSharing() {
	main.replaceChildren(element("h2", "", "Sharing"), ...profile.findings.map(findingView));
}
