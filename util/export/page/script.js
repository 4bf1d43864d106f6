// SPDX-License-Identifier: GPL-2.0-or-later
// Draws the document of `layout --suggest --json`, with the findings of `sharing`.
// Names from the profile only ever become text nodes and attribute values.
"use strict";

/**
 * @typedef {{percent: number, samples: number, reads: number, writes: number}} Heat
 * @typedef {{address: string, file?: string, line?: number, source?: string}} Place
 * @typedef {Place & {function: ?string, function_offset?: number}} CodePlace
 * @typedef {Heat & CodePlace & {code: (Place & {text: string})[]}} Site
 * @typedef {{name: ?string, offset: number, size: number}} Span
 * @typedef {Heat & Span & {member?: number, sites: Site[]}} Field
 * @typedef {Span & {declaration?: string}} Member
 * @typedef {{size: number, hot_lines: number, lines_per_use: number}} Figures
 * @typedef {{summary: string, warnings: string[], notes: string[], before?: Figures, after?: Figures,
 *            code?: string}} Advice
 * @typedef {Heat & {name: string}} Type
 * @typedef {Type & {object: string, size: number, alignment: number, members: Member[], fields: Field[],
 *                   advice: Advice}} Layout
 * @typedef {Heat & {type: string, field: ?string, offset?: number, variable: ?string, hitm: number,
 *                   users: {tid?: number, cpu?: number, thread?: string}[], site: CodePlace}} Party
 * @typedef {Heat & {title: string, why: string, fix: string, fields: Party[]}} Finding
 * @typedef {{recording: {path: string, cache_line: number, events: {name: string, samples: number,
 *            is_exact: boolean}[]}, layouts: Layout[], other_types: Type[], findings: Finding[]}} Profile
 * @typedef {Node | string} Child
 */

/** @type {Profile} */
const profile = JSON.parse(document.getElementById("profile")?.textContent ?? "");
const LINE = profile.recording.cache_line;
const MOST_LINES_UNFOLDED = 16; // a longer struct shows only its sampled lines at first
const LINES_PER_CLICK = 256;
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

/** @param {number} number */
const count = (number) => number.toLocaleString("en-US");
/** @param {number} number */
const percent = (number) => `${number.toFixed(2)}%`;
/** @param {Span} field */
const nameOf = (field) => field.name ?? "(no field)";
/** @param {Place} place */
const lineOf = (place) => (place.file ? `${place.file.split("/").pop()}:${place.line}` : "");
/** @param {CodePlace} place */
const placeOf = (place) =>
	(place.function ? `${place.function}+0x${place.function_offset?.toString(16)}` : place.address) + `  ${lineOf(place)}`;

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
	return element("table", "", element("thead", "", element("tr", "", ...headings.map((text) => element("th", "", text)))), body);
}

/** @param {string} name @param {...Child} numbers */
function tableRow(name, ...numbers) {
	return element("tr", "", element("td", "name", name), ...numbers.map((number) => element("td", "numbers", number)));
}

/** Puts the node on the bytes that the span has in a line.
 * @param {HTMLElement} node @param {{offset: number, size: number}} span @param {number} line */
function placeInLine(node, span, line) {
	const start = Math.max(span.offset - line * LINE, 0);

	node.style.gridColumn = `${start + 1} / ${Math.min(span.offset + span.size - line * LINE, LINE) + 1}`;
	return node;
}

/** @param {Span} span @param {number} line */
const isInLine = (span, line) => span.size > 0 && span.offset < (line + 1) * LINE && span.offset + span.size > line * LINE;

/** One type: its map, fields, code and advice. */
class LayoutView {
	/** @param {Layout} layout */
	constructor(layout) {
		this.layout = layout;
		this.ranked = [...layout.fields].sort((a, b) => b.percent - a.percent);
		this.most = this.ranked[0].percent || 1;
		this.picked = this.ranked[0];
		/** @type {[HTMLElement, Field][]} */
		this.pickers = [];
		this.code = element("section", "");
		this.code.id = "code";
	}

	/** @param {Field} field */
	pick(field) {
		this.picked = field;
		this.pickers.forEach(([node, own]) => node.setAttribute("aria-current", String(own === field)));
		this.code.replaceChildren(
			element("h3", "", "Code that touches ", element("span", "name", nameOf(field))),
			element("div", "scroll", ...field.sites.slice(0, 1000).map((site, i) => this.site(site, i === 0))));
	}

	/** @param {Site} site @param {boolean} isOpen */
	site(site, isOpen) {
		const listing = element("pre", "");
		const details = element("details", "", element("summary", "name",
			`${count(site.samples)} ${site.writes ? "writes" : "reads"}  ${placeOf(site)}`), listing);
		let previous = "";

		for (const line of site.code) {
			if (lineOf(line) && lineOf(line) !== previous)
				listing.append(element("span", "source", `${lineOf(line)}  ${line.source ?? ""}\n`));
			previous = lineOf(line);
			listing.append("    ", element(line.address === site.address ? "mark" : "span", "", line.text), "\n");
		}
		details.toggleAttribute("open", isOpen);
		return details;
	}

	/** The more samples, the stronger its colours.
	 * @param {Field} field */
	cell(field) {
		const strength = 0.2 + 0.8 * Math.sqrt(field.percent / this.most);
		const edge = `${(100 * field.reads) / field.samples}%`;
		const node = button("cell sampled", () => {
			this.pick(field);
			this.code.scrollIntoView({ block: "nearest" });
		}, nameOf(field));

		node.style.background = `linear-gradient(rgb(var(--read) / ${strength}) ${edge}, rgb(var(--write) / ${strength}) ${edge}), var(--member)`;
		node.title = `${nameOf(field)} at byte ${field.offset}: ${count(field.reads)} reads, ${count(field.writes)} writes`;
		node.setAttribute("aria-current", String(field === this.picked));
		this.pickers.push([node, field]);
		return node;
	}

	/** @param {number} line */
	line(line) {
		const { members, fields, size } = this.layout;
		const row = element("div", "line");

		row.style.gridTemplateColumns = `repeat(${LINE}, minmax(0, 1fr))`;
		if (size < (line + 1) * LINE)
			row.append(placeInLine(element("span", "cell outside"), { offset: size, size: Infinity }, line));
		for (const member of members.filter((each) => isInLine(each, line))) {
			const node = element("span", "cell", member.name ?? member.declaration ?? "");

			node.title = `${member.declaration} at byte ${member.offset}, ${member.size} bytes`;
			row.append(placeInLine(node, member, line));
		}
		for (const field of fields.filter((each) => isInLine(each, line)))
			row.append(placeInLine(this.cell(field), field, line));
		return [element("span", "numbers faint", String(line * LINE)), row];
	}

	/** The lines [first, end), which have no samples.
	 * @param {number} first @param {number} end @returns {HTMLElement[]} */
	coldLines(first, end) {
		/** @param {number} until */
		const unfolded = (until) => Array.from({ length: until - first }, (_, i) => this.line(first + i)).flat();

		if (end - first < 2 || (end <= MOST_LINES_UNFOLDED && this.layout.size <= MOST_LINES_UNFOLDED * LINE))
			return unfolded(Math.max(end, first));
		const until = Math.min(end, first + LINES_PER_CLICK);
		const fold = button("", () => fold.replaceWith(...unfolded(until), ...this.coldLines(until, end)),
			`${count(end - first)} lines with no samples`);
		return [fold];
	}

	map() {
		const map = element("div", "map");
		let next = 0;

		for (const field of this.layout.fields) {
			const line = Math.floor(field.offset / LINE);

			if (line >= next)
				map.append(...this.coldLines(next, line), ...this.line(line));
			next = line + 1;
		}
		map.append(...this.coldLines(next, Math.ceil(this.layout.size / LINE)));
		return map;
	}

	fields() {
		const rows = this.ranked.map((field) => {
			const row = tableRow(nameOf(field), String(field.offset), count(field.reads), count(field.writes),
				percent(field.percent), bar(field, this.most));

			row.className = "pickable";
			row.tabIndex = 0;
			row.addEventListener("click", () => this.pick(field));
			row.addEventListener("keydown", (event) => event.key === "Enter" && this.pick(field));
			this.pickers.push([row, field]);
			return row;
		});

		return element("section", "", element("h3", "", "Fields"),
			element("div", "scroll", table(["Field", "Offset", "Reads", "Writes", "Share", ""], rows)));
	}

	advice() {
		const { summary, warnings, notes, before, after, code } = this.layout.advice;
		const words = element("section", "", element("h3", "", "Advice"), element("p", "", summary));
		/** @type {[string, keyof Figures][]} */
		const figures = [["Size in bytes", "size"], ["Hot cache lines", "hot_lines"], ["Lines that a use touches", "lines_per_use"]];

		words.id = "advice";
		if (before)
			words.append(table(after ? ["", "Before", "After"] : ["", "Now"], figures.map(([label, key]) =>
				tableRow(label, ...(after ? [before, after] : [before]).map((side) => String(+side[key].toFixed(2)))))));
		words.append(...warnings.map((text) => element("p", "warning", `Warning: ${text}`)),
			...notes.map((text) => element("p", "faint", text)));
		if (!code)
			return words;
		const definition = element("pre", "scroll", code);
		const copy = button("", () => {
			getSelection()?.selectAllChildren(definition);
			navigator.clipboard?.writeText(code).catch(() => {}); // it stays selected
		}, "Copy");
		return element("div", "split", words, element("section", "", element("h3", "", "Suggested order ", copy), definition));
	}

	show() {
		const { name, object, size, alignment, samples } = this.layout;
		const findings = profile.findings.filter((finding) => finding.fields.some((party) => party.type === name));

		main.replaceChildren(
			element("h2", "", name),
			element("p", "faint", `${percent(this.layout.percent)}, ${count(samples)} samples · ${count(size)} bytes, aligned to ${alignment} · ${object}`),
			element("h3", "", `Cache lines of ${LINE} bytes`, element("small", "faint",
				element("span", "key read"), "reads", element("span", "key write"), "writes", element("span", "key hole"), "hole")),
			this.map(),
			element("div", "split", this.fields(), this.code),
			...findings.map(findingView),
			this.advice());
		this.pick(this.picked);
	}
}

/** @param {Finding} finding */
function findingView(finding) {
	const rows = finding.fields.map((party) => tableRow(
		party.type + (party.offset === undefined ? "" : ` +${party.offset}`) + (party.field ? ` (${party.field})` : "") +
			(party.variable ? ` of variable ${party.variable}` : ""),
		count(party.reads), count(party.writes), count(party.hitm),
		party.users.slice(0, 4).map((user) => (user.thread === undefined ? `CPU ${user.cpu}` : `${user.tid}:${user.thread}`)).join(", ") +
			(party.users.length > 4 ? ` and ${party.users.length - 4} more` : ""),
		placeOf(party.site)));

	return element("section", "finding", element("h3", "warning", `${finding.title}: ${percent(finding.percent)}`),
		table(["Field", "Reads", "Writes", "HITM", "By", "Most in"], rows), element("p", "faint", finding.why), element("p", "", finding.fix));
}

/** The entries of the list, by the fragment that each has in the page's address.
 * @type {Map<string, {node: HTMLElement, show: () => void}>} */
const views = new Map();

/** @param {string} key @param {() => void} show @param {...Child} children */
function entry(key, show, ...children) {
	const node = button("entry", () => {
		location.hash = key;
		showView(key);
	}, ...children);

	views.set(key, { node, show });
	return node;
}

/** @param {string} key */
function showView(key) {
	const view = views.get(key) ?? views.get("type0") ?? views.get("sharing");

	if (!view || view.node.getAttribute("aria-current") === "true")
		return;
	views.forEach(({ node }) => node.setAttribute("aria-current", String(node === view.node)));
	view.show();
	main.scrollTop = 0;
}

function typeList() {
	const types = [...profile.layouts, ...profile.other_types].map((type, index) => ({ type, index }));
	const most = profile.layouts[0]?.percent || 1;
	const search = document.createElement("input");
	const nav = element("nav", "", search);
	const entries = types.sort((a, b) => b.type.percent - a.type.percent).map(({ type, index }) => {
		const layout = profile.layouts[index];
		const label = [element("span", "name", type.name), element("span", "numbers", percent(type.percent)), ...(layout ? [bar(type, most)] : [])];
		const node = layout ? entry(`type${index}`, () => new LayoutView(layout).show(), ...label) : element("div", "entry", ...label);

		node.title = type.name;
		return { node, words: [type.name, ...(layout?.fields ?? []).map(nameOf)].join("\n").toLowerCase() };
	});

	search.type = "search";
	search.placeholder = search.ariaLabel = "Find a type or field";
	search.addEventListener("input", () => entries.forEach(({ node, words }) => {
		node.hidden = !words.includes(search.value.toLowerCase());
	}));
	if (profile.findings.length)
		nav.append(entry("sharing", () => main.replaceChildren(element("h2", "", "Sharing"), ...profile.findings.map(findingView)),
			element("span", "warning", "Sharing"), element("span", "numbers", String(profile.findings.length))));
	entries.forEach(({ node }) => nav.append(node));
	return nav;
}

/** It follows the system's theme until it is clicked. */
function themeSwitch() {
	const system = matchMedia("(prefers-color-scheme: dark)");
	const node = button("", () => setTheme(document.documentElement.dataset.theme !== "dark"));
	/** @param {boolean} isDark */
	const setTheme = (isDark) => {
		document.documentElement.dataset.theme = isDark ? "dark" : "light";
		node.textContent = isDark ? "Light theme" : "Dark theme";
	};

	node.id = "theme";
	system.addEventListener("change", () => setTheme(system.matches));
	setTheme(system.matches);
	return node;
}

function start() {
	const { path, events } = profile.recording;
	const sampled = events.filter((event) => event.samples);
	const skid = sampled.some((event) => !event.is_exact) ? " · inexact samples" : "";

	document.title = `Data types in ${path}`;
	main.append(element("p", "", "No sample touches a struct that has debug info."));
	document.body.append(
		element("header", "", element("h1", "", "Data types"),
			element("span", "faint", `${path} · ${sampled.map((event) => `${count(event.samples)} samples of ${event.name}`).join(", ")}${skid}`),
			themeSwitch()),
		typeList(), main);
	addEventListener("hashchange", () => showView(location.hash.slice(1)));
	showView(location.hash.slice(1));
}

start();
