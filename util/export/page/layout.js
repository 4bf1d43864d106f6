// SPDX-License-Identifier: GPL-2.0-or-later
// One struct: its map, fields, code and advice.
"use strict";

const MOST_SITES = 1000;

/** @param {Site} site @param {boolean} isOpen */
function siteView(site, isOpen) {
	const listing = element("pre", "");
	const details = element("details", "", element("summary", "name",
		`${counted(site.samples, "sample")} on a ${site.writes ? "write" : "read"}  `, placeOf(site)), listing);
	let previous = "";

	for (const line of site.code) {
		if (lineOf(line) && lineOf(line) !== previous)
			listing.append(element("span", "source", `${lineOf(line)}  ${line.source ?? line.source_doubt ?? ""}\n`));
		previous = lineOf(line);
		listing.append("    ", element(line.address === site.address ? "mark" : "span", "", line.text), "\n");
	}
	details.toggleAttribute("open", isOpen);
	return details;
}

/** @param {Advice} advice */
function adviceView({ summary, warnings, notes, before, after, code }) {
	const words = element("section", "", element("h3", "", "Advice"), element("p", "", summary));
	/** @type {[string, keyof Figures][]} */
	const figures = [["Size in bytes", "size"], ["Hot cache lines", "hot_lines"], ["Cache lines that a loop or function touches", "lines_per_use"]];

	words.id = "advice";
	if (before?.hot_lines)
		words.append(table(after ? ["", "Before", "After"] : ["", "Now"], figures.map(([label, key]) =>
			tableRow(label, ...(after ? [before, after] : [before]).map((side) => String(+side[key].toFixed(2)))))));
	words.append(...warnings.map((text) => element("p", "warning", `Warning: ${text}`)),
		...notes.map((text) => element("p", "faint", text)));
	if (!code)
		return words;
	const definition = element("pre", "scroll", code);
	const copy = button("copy", () => {
		getSelection()?.selectAllChildren(definition);
		copy.textContent = "Selected";
		navigator.clipboard?.writeText(code).then(() => (copy.textContent = "Copied"), () => {});
	}, "Copy");
	return element("div", "split", words, element("section", "", element("h3", "", "Suggested order ", copy), definition));
}

class LayoutView {
	/** @param {Layout} layout */
	constructor(layout) {
		this.layout = layout;
		this.ranked = heaviestFirst(layout.fields);
		this.most = this.ranked[0].percent || 1;
		/** @type {Field | undefined} */
		this.picked = undefined;
		/** @type {[HTMLElement, Field][]} */
		this.pickers = [];
		this.code = element("section", "");
		this.code.id = "code";
	}

	/** @param {string} name of a field, or of a member that may have no samples */
	pick(name) {
		const field = this.ranked.find((each) => nameOf(each) === name) ??
			this.ranked.find((each) => each.member !== undefined && this.layout.members[each.member].name === name);
		const isMember = this.layout.members.some((member) => member.name === name.split(/[.[]/)[0]);

		this.picked = field;
		this.pickers.forEach(([node, own]) => node.setAttribute("aria-current", String(own === field)));
		this.code.replaceChildren(element("h3", "", "Code that touches ", element("span", "name", name)),
			field ? element("div", "scroll", ...field.sites.slice(0, MOST_SITES).map((site, i) => siteView(site, i === 0))) :
				element("p", "faint", isMember ? "It has no samples." : `${this.layout.name} has no member of that name.`));
	}

	/** @param {Field} field */
	choose(field) {
		history.replaceState(history.state, "", fragmentOf({ type: this.layout.name, field: nameOf(field) }));
		this.pick(nameOf(field));
		this.code.scrollIntoView({ block: "nearest" });
	}

	/** The more samples, the stronger its colours.
	 * @param {Field} field */
	cell(field) {
		const strength = 0.2 + 0.8 * Math.sqrt(field.percent / this.most);
		const edge = `${(100 * field.reads) / field.samples}%`;
		const node = button("cell sampled", () => this.choose(field), nameOf(field));

		node.style.background = `linear-gradient(rgb(var(--read) / ${strength}) ${edge}, rgb(var(--write) / ${strength}) ${edge}), var(--member)`;
		node.title = `${nameOf(field)} at byte ${field.offset}: ${samplesOf(field)}`;
		node.setAttribute("aria-current", String(field === this.picked));
		this.pickers.push([node, field]);
		return node;
	}

	fields() {
		const rows = this.ranked.map((field) => {
			const row = tableRow(nameOf(field), String(field.offset), count(field.samples), count(field.writes),
				percent((100 * field.percent) / (this.layout.percent || 1)), bar(field, this.most));

			row.className = "pickable";
			row.tabIndex = 0;
			row.addEventListener("click", () => this.choose(field));
			row.addEventListener("keydown", (event) => event.key === "Enter" && this.choose(field));
			this.pickers.push([row, field]);
			return row;
		});

		return element("section", "", element("h3", "", "Fields"),
			table(["Field", "Offset", "Samples", "On writes", "Share of the struct", ""], rows));
	}

	/** @param {?string} field @param {boolean} wantsAdvice */
	show(field, wantsAdvice) {
		const { name, aliases, object, size, alignment, samples, objects, advice } = this.layout;
		const findings = profile.findings.filter((finding) => finding.fields.some((party) => party.type === name));

		main.replaceChildren(
			element("h2", "", name),
			...(aliases.length ? [element("p", "aliases", `Also called ${aliases.join(", ")}`)] : []),
			element("p", "faint", `${percent(this.layout.percent)} of the profile, ${counted(samples, "sample")} · ${counted(size, "byte")}, aligned to ${alignment} · ${object}`),
			...objectsOf(objects),
			element("h3", "", `Cache lines of ${LINE} bytes`, element("small", "faint",
				element("span", "key read"), "reads", element("span", "key write"), "writes", element("span", "key hole"), "hole")),
			new LineMap(this.layout, (each) => this.cell(each)).draw(),
			element("div", "split", this.fields(), this.code),
			...findings.map(findingView),
			adviceView(advice));
		this.pick(field ?? nameOf(this.ranked[0]));
		if (field)
			this.code.scrollIntoView({ block: "nearest" });
		if (wantsAdvice)
			document.getElementById("advice")?.scrollIntoView();
	}
}
