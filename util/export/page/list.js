// SPDX-License-Identifier: GPL-2.0-or-later
// The list at the side, with its search; and which view an address of the page means.
"use strict";

const MOST_RESULTS = 200;
const MOST_LISTED_PATHS = 30;

/** @typedef {{target: Link, name: string, kind: string, heat?: Heat, hasNoBar?: boolean}} Entry */

const allTypes = heaviestFirst([...profile.layouts, ...profile.other_types]);
const entryList = element("div", "entries");
const searchBox = document.createElement("input");
const nav = element("nav", "");

/** @param {Path} path @returns {Entry} */
const pathEntry = (path) => ({ target: { path: path.full_path }, name: path.path, kind: "Data", heat: path, hasNoBar: path.kind === "no_memory" });
/** @param {Type} type @returns {Entry} */
const typeEntry = (type) => ({ target: { type: type.name }, name: typeLabel(type.name), kind: "Types", heat: type, hasNoBar: type.name === "(unknown)" });

/** Its members that have no samples are found too.
 * @param {Layout} layout @param {(name: string) => boolean} matches @returns {Entry[]} */
function fieldEntries(layout, matches) {
	const unsampled = layout.members.filter((member, index) => member.name && !layout.fields.some((field) => field.member === index));
	/** @param {string} name */
	const matchesField = (name) => [layout.name, ...layout.aliases].some((type) => matches(`${type}.${name}`) && (matches(name) || !matches(type)));

	return [...layout.fields, ...unsampled].filter((each) => each.name && matchesField(each.name)).map((each) => ({
		target: { type: layout.name, field: nameOf(each) }, name: `${layout.name}.${each.name}`, kind: "Fields",
		heat: "sites" in each ? each : undefined }));
}

/** @param {string} words @returns {Entry[]} */
function search(words) {
	/** @param {string} name */
	const matches = (name) => name.toLowerCase().includes(words);
	const fields = profile.layouts.flatMap((layout) => fieldEntries(layout, matches));
	const fieldPaths = new Set(profile.layouts.flatMap((layout) =>
		[layout.name, ...layout.aliases].flatMap((type) => layout.fields.map((field) => `${type}.${field.name}`))));
	const [, fileWords, line] = /^(.*?)(?::(\d+))?$/.exec(words) ?? [];
	const files = profile.files.filter((file) => file.name.toLowerCase().includes(fileWords));

	return [...allTypes.filter((type) => [type.name, ...(layoutNamed(type.name)?.aliases ?? [])].some(matches)).map(typeEntry), ...fields,
		...profile.paths.filter((path) => matches(path.path) && !fieldPaths.has(path.path)).map(pathEntry),
		...profile.functions.filter((code) => matches(code.name)).map((code) =>
			({ target: { function: code.name }, name: code.name, kind: "Functions", heat: code.own })),
		...files.map((file) => ({ target: { file: file.name, ...(line ? { line } : {}) }, name: file.name, kind: "Files", heat: file }))].slice(0, MOST_RESULTS);
}

/** @returns {Entry[]} */
function usualEntries() {
	return [{ target: {}, name: "Summary", kind: "" },
		...(profile.findings.length ? [{ target: { view: "sharing" }, name: "Sharing", kind: "" }] : []),
		...profile.paths.slice(0, MOST_LISTED_PATHS).map(pathEntry), ...allTypes.map(typeEntry)];
}

/** The list is one stop for the Tab key, at the entry that is open. */
function markCurrent() {
	const nodes = [...entryList.querySelectorAll("a")];
	const here = location.hash || "#";
	const current = nodes.find((node) => node.getAttribute("href") === here) ??
		nodes.find((node) => here.startsWith(`${node.getAttribute("href")}&`));

	nodes.forEach((node) => {
		node.setAttribute("aria-current", String(node === current));
		node.tabIndex = node === (current ?? nodes[0]) ? 0 : -1;
	});
}

/** @param {Entry[]} entries */
function fillList(entries) {
	const most = entries.reduce((largest, entry) => Math.max(largest, entry.heat?.percent ?? 0), 0) || 1;

	entryList.replaceChildren(entries.length ? "" : element("p", "faint", "No match"));
	entries.forEach(({ target, name, kind, heat, hasNoBar }, index) => {
		const node = link(target, element("span", "name", name), ...(heat ? [element("span", "numbers", percent(heat.percent)), hasNoBar ? "" : bar(heat, most)] : []));

		if (kind && kind !== entries[index - 1]?.kind)
			entryList.append(element("h4", "faint", kind));
		node.className = "entry";
		node.title = name;
		entryList.append(node);
	});
	markCurrent();
}

function fillFromSearch() {
	const words = searchBox.value.trim().toLowerCase();

	fillList(words ? search(words) : usualEntries());
}

/** Each entry of the history has its own place and search, for going back and for a reload. */
function rememberPlace() {
	history.replaceState({ top: scrollY, words: searchBox.value }, "");
}

function sideList() {
	nav.append(element("div", "tools", searchBox, button("toggle", () => nav.classList.toggle("open"), "List")), entryList);
	searchBox.type = "search";
	searchBox.placeholder = searchBox.ariaLabel = "Find data, a function or a file";
	searchBox.addEventListener("input", () => {
		nav.classList.add("open");
		fillFromSearch();
		rememberPlace();
	});
	nav.addEventListener("keydown", (event) => {
		const stops = [searchBox, ...entryList.querySelectorAll("a")];
		const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];

		if (event.key === "Enter" && event.target === searchBox)
			stops[1]?.click();
		if (!step)
			return;
		event.preventDefault();
		stops[stops.findIndex((node) => node === event.target) + step]?.focus();
	});
	fillFromSearch();
	return nav;
}

/** @param {URLSearchParams} wanted @returns {(() => void) | undefined} */
function findView(wanted) {
	const layout = layoutNamed(wanted.get("type") ?? "");
	const type = profile.other_types.find((each) => each.name === wanted.get("type"));
	const path = profile.paths.find((each) => each.full_path === wanted.get("path"));
	const code = profile.functions.find((each) => each.name === wanted.get("function"));
	const file = profile.files.find((each) => each.name === wanted.get("file"));

	if (layout)
		return () => new LayoutView(layout).show(wanted.get("field"), wanted.get("view") === "advice");
	if (type)
		return () => showOtherType(type);
	if (path)
		return () => showPath(path);
	if (code)
		return () => showFunction(code);
	if (file)
		return () => showFile(file, wanted.get("line"));
	return wanted.get("view") === "sharing" ? showSharing : String(wanted) ? undefined : showSummary;
}

function showView() {
	const wanted = new URLSearchParams(location.hash.slice(1));
	const show = findView(wanted);
	/** @type {?{top: number, words: string}} */
	const place = history.state;

	nav.classList.remove("open");
	scrollTo(0, 0);
	if (show)
		show();
	else
		main.replaceChildren(element("h2", "", "Not in this profile"),
			element("p", "", `The link is to ${[...wanted].map(([key, name]) => `${key} ${name}`.trim()).join(", ")}, which has no samples here.`));
	document.title = `${main.querySelector("h2")?.textContent} · ${profile.recording.path}`;
	if (place && place.words !== searchBox.value) {
		searchBox.value = place.words;
		fillFromSearch();
	}
	if (place)
		scrollTo(0, place.top);
	rememberPlace();
	markCurrent();
}

/** It follows the system's theme until it is clicked. Where storage is refused, the choice lasts until a reload. */
function themeSwitch() {
	const system = matchMedia("(prefers-color-scheme: dark)");
	/** @param {string} theme */
	const setTheme = (theme) => {
		document.documentElement.dataset.theme = theme;
		node.textContent = theme === "dark" ? "Light theme" : "Dark theme";
	};
	/** @param {string} [theme] */
	const remember = (theme) => {
		try {
			if (theme)
				localStorage.setItem("theme", theme);
			return localStorage.getItem("theme");
		} catch {
			return theme;
		}
	};
	const follow = () => setTheme(remember() ?? (system.matches ? "dark" : "light"));
	const node = button("", () => setTheme(remember(document.documentElement.dataset.theme === "dark" ? "light" : "dark") ?? ""));

	node.id = "theme";
	system.addEventListener("change", follow);
	follow();
	return node;
}

function start() {
	const { path, events } = profile.recording;
	const sampled = events.filter((event) => event.samples);

	main.tabIndex = -1;
	document.body.append(
		element("header", "", button("skip", () => main.focus(), "Skip the list"), element("h1", "", "Data types"),
			element("span", "faint", `${path} · ${sampled.map((event) => `${counted(event.samples, "sample")} of ${event.name}`).join(", ")}`),
			themeSwitch()),
		sideList(), main);
	history.scrollRestoration = "manual";
	addEventListener("scrollend", rememberPlace);
	addEventListener("click", rememberPlace, true);
	addEventListener("hashchange", () => {
		showView();
		main.focus({ preventScroll: true });
	});
	showView();
}

start();
