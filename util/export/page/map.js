// SPDX-License-Identifier: GPL-2.0-or-later
// A struct's bytes, drawn by cache line.
"use strict";

const LINE = profile.recording.cache_line;
const MOST_LINES_UNFOLDED = 16; // a longer struct shows only its sampled lines at first
const LINES_PER_CLICK = 256;

/** @typedef {{offset: number, size: number}} Bytes */

/** @param {Bytes} a @param {Bytes} b */
const overlap = (a, b) => a.size > 0 && a.offset < b.offset + b.size && b.offset < a.offset + a.size;
/** @param {number} first @param {number} end @returns {Bytes} */
const bytesOfLines = (first, end) => ({ offset: first * LINE, size: (end - first) * LINE });
/** An index may be any, so a field in an array stands for all of that.
 * @param {Field} field @returns {Bytes} */
const extentOf = (field) => (field.array_size ? { offset: field.array_offset ?? 0, size: field.array_size } : field);

/** Puts the node on the bytes that it has in a line, in the first lane that is free there.
 * @param {HTMLElement} node @param {Bytes} bytes @param {number} line @param {Bytes[][]} lanes */
function placeInLine(node, bytes, line, lanes) {
	const free = lanes.findIndex((lane) => !lane.some((other) => overlap(bytes, other)));
	const lane = free < 0 ? lanes.push([]) - 1 : free;

	lanes[lane].push(bytes);
	node.style.gridRow = String(lane + 1);
	node.style.gridColumn = `${Math.max(bytes.offset - line * LINE, 0) + 1} / ${Math.min(bytes.offset + bytes.size - line * LINE, LINE) + 1}`;
	return node;
}

/** The whole bytes that no member has.
 * @param {Layout} layout */
function findHoles({ members, size }) {
	/** @type {Bytes[]} */
	const holes = [];
	let end = 0;

	for (const member of [...members, { offset: size, size: 0 }].sort((a, b) => a.offset - b.offset)) {
		if (member.offset > end)
			holes.push({ offset: end, size: member.offset - end });
		end = Math.max(end, member.offset + member.size);
	}
	return holes;
}

class LineMap {
	/** @param {Layout} layout @param {(field: Field) => HTMLElement} cellOf */
	constructor(layout, cellOf) {
		this.layout = layout;
		this.cellOf = cellOf;
		this.holes = findHoles(layout);
	}

	/** A sampled field lies over its own member. Members that share bytes lie side by side.
	 * @param {number} line */
	line(line) {
		const { members, fields, size } = this.layout;
		const row = element("div", "line");
		const bytes = bytesOfLines(line, line + 1);
		const sampled = fields.filter((field) => overlap(extentOf(field), bytes));
		/** @type {Bytes[][]} */
		const lanes = [];

		row.style.gridTemplateColumns = `repeat(${LINE}, minmax(0, 1fr))`;
		sampled.forEach((field) => row.append(placeInLine(this.cellOf(field), extentOf(field), line, lanes)));
		members.forEach((member, index) => {
			const node = element("span", "cell", member.name ?? member.declaration ?? "");
			const isBehind = sampled.some((field) => field.member === index);

			node.title = `${member.declaration} at byte ${member.offset}, ${counted(member.size, "byte")}`;
			if (overlap(member, bytes))
				row.prepend(placeInLine(node, member, line, isBehind ? [] : lanes));
		});
		/** @type {[string, Bytes][]} */
		const gaps = [...this.holes.map((hole) => /** @type {[string, Bytes]} */ (["hole", hole])), ["outside", { offset: size, size: LINE }]];

		for (const [className, gap] of gaps.filter(([, each]) => overlap(each, bytes))) {
			row.append(placeInLine(element("span", className), gap, line, []));
			/** @type {HTMLElement} */ (row.lastChild).style.gridRow = `1 / span ${Math.max(lanes.length, 1)}`;
		}
		return [element("span", "numbers faint", String(line * LINE)), row];
	}

	/** The lines [first, end), in which no sampled field starts.
	 * @param {number} first @param {number} end @returns {HTMLElement[]} */
	folded(first, end) {
		/** @param {number} until */
		const unfolded = (until) => Array.from({ length: until - first }, (_, i) => this.line(first + i)).flat();
		const array = this.layout.fields.find((field) => overlap(extentOf(field), bytesOfLines(first, first + 1)));
		const arrayEnd = array ? Math.ceil((extentOf(array).offset + extentOf(array).size) / LINE) : end;

		if (end - first < 2 || this.layout.size <= MOST_LINES_UNFOLDED * LINE)
			return unfolded(Math.max(end, first));
		if (arrayEnd < end)
			return [...this.folded(first, arrayEnd), ...this.folded(arrayEnd, end)];
		const until = Math.min(end, first + LINES_PER_CLICK);
		const fold = button(array ? "hot" : "", () => fold.replaceWith(...unfolded(until), ...this.folded(until, end)),
			array ? `${count(end - first)} more lines of ${nameOf(array)}: ${samplesOf(array)} over the whole array` :
				`${count(end - first)} lines with no samples`);
		return [fold];
	}

	draw() {
		const map = element("div", "map");
		let next = 0;

		for (const field of this.layout.fields) {
			const line = Math.floor(field.offset / LINE);

			if (line >= next)
				map.append(...this.folded(next, line), ...this.line(line));
			next = line + 1;
		}
		map.append(...this.folded(next, Math.ceil(this.layout.size / LINE)));
		return map;
	}
}
