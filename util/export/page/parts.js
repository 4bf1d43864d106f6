// SPDX-License-Identifier: GPL-2.0-or-later
// The page draws the documents of `summary --json` and `layout --suggest --json`. This file has their
// shape, and the parts that all views are made of. Names from the profile only ever become text
// nodes and attribute values.
"use strict";

/**
 * @typedef {{percent: number, samples: number, reads: number, writes: number}} Heat
 * @typedef {{address: string, file?: string, line?: number, source?: string, source_doubt?: string}} Place
 * @typedef {Place & {function: ?string, function_offset?: number}} CodePlace
 * @typedef {Heat & CodePlace & {code: (Place & {text: string})[]}} Site
 * @typedef {{name: ?string, offset: number, size: number}} Span
 * @typedef {Heat & Span & {member?: number, array_offset?: number, array_size?: number, sites: Site[]}} Field
 * @typedef {Span & {declaration?: string}} Member
 * @typedef {{size: number, hot_lines: number, lines_per_use: number}} Figures
 * @typedef {{summary: string, warnings: string[], notes: string[], before?: Figures, after?: Figures,
 *            code?: string}} Advice
 * @typedef {Heat & {name: string}} Type
 * @typedef {{samples: number, count?: number, lines: number, working_set: number, may_be_larger: boolean, span: number,
 *            shared: number, levels: {level: string, samples: number}[]}} Objects
 * @typedef {Type & {aliases: string[], object: string, size: number, alignment: number, members: Member[], fields: Field[],
 *                   objects?: Objects, advice: Advice}} Layout
 * @typedef {Heat & {type: string, path: string, field: ?string, offset?: number, variable: ?string, hitm: number,
 *                   users: {tid?: number, cpu?: number, thread?: string}[], site: CodePlace}} Party
 * @typedef {Heat & {title: string, why: string, fix: string, fields: Party[]}} Finding
 * @typedef {Heat & CodePlace & {type: string, field: ?string, cause: string, inlined?: string, named_at?: CodePlace}} PathSite
 * @typedef {Heat & {cause: string, title: string, data: string, grounds: string, remedy?: {kind: string, text: string},
 *                   next: string, site: CodePlace, paths: {full_path: string}[]}} Diagnosis
 * @typedef {Heat & {path: string, full_path: string, kind: string, owner?: string, meaning?: string, diagnosis?: string, cause?: string,
 *                   remedy?: {text: string}, next?: string, objects?: Objects, sites: PathSite[]}} Path
 * @typedef {Heat & {paths: (Heat & {path: number})[]}} ByPath
 * @typedef {{name: string, own: ByPath, handed: ByPath}} Code
 * @typedef {Heat & {name: string, lines: (Heat & Place & {path: number, function: string})[]}} SourceFile
 * @typedef {{recording: {path: string, cache_line: number, events: {name: string, samples: number,
 *            is_exact: boolean}[]}, layouts: Layout[], other_types: Type[], findings: Finding[], has_hitm: boolean,
 *            metric: {heading: string, caveat: ?string},
 *            overview: string[], diagnoses: Diagnosis[], shares: Record<string, Heat>, paths: Path[], functions: Code[],
 *            files: SourceFile[], causes: (Heat & {cause: string})[], timeline: {seconds: number, samples: Record<string, number[]>},
 *            missing: string[]}} Profile
 * @typedef {Node | string} Child
 * @typedef {Record<string, string>} Link what a view is of, by name, so that it lasts when the page is made again
 */

/** @type {Profile} */
const profile = JSON.parse(document.getElementById("profile")?.textContent ?? "");
const main = element("main", "");

/** @param {string} tag @param {string} className @param {...Child} children */
function element(tag, className, ...children) {
	const node = document.createElement(tag);

	node.className = className;
	children.forEach((child) => node.append(child));
	return node;
}

/** @param {string} className @param {() => void} action @param {...Child} children */
function button(className, action, ...children) {
	const node = element("button", className, ...children);

	node.addEventListener("click", action);
	return node;
}

/** @param {Link} target */
const fragmentOf = (target) => `#${new URLSearchParams(target)}`;

/** @param {Link} target @param {...Child} children */
function link(target, ...children) {
	const node = element("a", "", ...children);

	node.setAttribute("href", fragmentOf(target));
	return node;
}

/** @param {number} number */
const count = (number) => number.toLocaleString("en-US");
/** @param {number} number @param {string} noun */
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
/** @param {number} number */
const percent = (number) => `${number.toFixed(2)}%`;
/** @param {Heat} heat */
const samplesOf = (heat) => `${counted(heat.samples, "sample")}${heat.writes ? `, ${count(heat.writes)} of them on writes` : ""}`;
/** @template {Heat} T @param {T[]} list */
const heaviestFirst = (list) => [...list].sort((a, b) => b.percent - a.percent);
/** @param {string} name of a type, or one of its aliases */
const layoutNamed = (name) => profile.layouts.find((each) => each.name === name || each.aliases.includes(name));
/** perf's name stands also for the instructions that touch no memory.
 * @param {string} name */
const typeLabel = (name) => (name === "(unknown)" ? "(unknown, or no memory access)" : name);
/** @param {Span} field */
const nameOf = (field) => field.name ?? "(no field)";
/** @param {Place} place */
const lineOf = (place) => (place.file ? `${place.file.split("/").pop()}:${place.line}` : "");

/** The function leads to the data that it touches.
 * @param {CodePlace} place */
function placeOf(place) {
	return element("span", "", ...(place.function ?
		[link({ function: place.function }, place.function), `+0x${place.function_offset?.toString(16)}`] : [place.address]),
	`  ${lineOf(place)}`);
}

/** Reads and writes side by side.
 * @param {Heat} heat @param {number} most the percentage of a full bar */
function bar(heat, most) {
	const parts = [element("span", "read"), element("span", "write")];

	[heat.reads, heat.writes].forEach((samples, i) => {
		parts[i].style.width = `${(100 * (heat.percent / most) * samples) / heat.samples}%`;
	});
	return element("div", "bar", ...parts);
}

/** @param {string[]} headings @param {HTMLElement[]} rows */
function table(headings, rows) {
	const body = element("tbody", "");

	rows.forEach((row) => body.append(row));
	return element("div", "scroll", element("table", "",
		element("thead", "", element("tr", "", ...headings.map((text) => element("th", "", text)))), body));
}

/** @param {Child} name @param {...Child} numbers */
function tableRow(name, ...numbers) {
	return element("tr", "", element("td", "name", name), ...numbers.map((number) => element("td", "numbers", number)));
}

/** @param {number} bytes */
function sizeOf(bytes) {
	const unit = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);

	return `${+(bytes / 1024 ** unit).toPrecision(3)} ${["bytes", "KiB", "MiB", "GiB", "TiB"][unit]}`;
}

/** @param {Objects | undefined} objects */
function objectsOf(objects) {
	if (objects?.count === undefined)
		return [];
	const size = !objects.may_be_larger ? ` The program works on about ${sizeOf(objects.working_set)} of this data.` :
		objects.span ? ` They are spread over ${sizeOf(objects.span)}.` : "";
	const levels = objects.levels.map((each) => `${count(each.samples)} from ${each.level}`).join(", ");

	return [element("p", "objects", `The samples fell on ${counted(objects.count, "object")}, in ${counted(objects.lines, "cache line")}.${size}`,
		objects.shared ? ` Several threads use ${count(objects.shared)} of them.` : "", levels ? ` Memory samples: ${levels}.` : "")];
}
