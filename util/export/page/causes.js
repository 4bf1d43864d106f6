// SPDX-License-Identifier: GPL-2.0-or-later
// The shares of the causes, and how they change over the run.
"use strict";

/** Work and the unknown are grey, so that what can be cured stands out.
 * @param {string} cause */
function colourOf(cause) {
	const index = profile.causes.filter((each) => !each.cause.startsWith("(")).findIndex((each) => each.cause === cause);

	return index >= 0 ? `hsl(${(10 + index * 137.5) % 360} 65% 52%)` : cause === "(working)" ? "#9aa3b2" : "#c9ced8";
}

/** @param {string} className @param {string} cause */
function coloured(className, cause) {
	const node = element("span", className);

	node.style.background = colourOf(cause);
	return node;
}

function timelineView() {
	const { seconds, samples } = profile.timeline;
	const causes = Object.keys(samples);
	const totals = (samples[causes[0]] ?? []).map((_, slice) => causes.reduce((sum, cause) => sum + samples[cause][slice], 0));
	const most = Math.max(0, ...totals);
	const columns = totals.map((_, slice) => {
		const sampled = causes.filter((cause) => samples[cause][slice]);
		const column = element("div", "", ...sampled.map((cause) => {
			const part = coloured("", cause);

			part.style.height = `${(100 * samples[cause][slice]) / most}%`;
			return part;
		}));

		column.title = [`From ${((slice * seconds) / totals.length).toFixed(2)} s`,
			...sampled.map((cause) => `${cause}: ${counted(samples[cause][slice], "sample")}`)].join("\n");
		return column;
	});

	return most ? [element("section", "", element("h3", "", "Samples over time"), element("div", "timeline", ...columns),
		element("p", "axis faint", element("span", "", "0 s"), element("span", "", `${seconds.toFixed(2)} s`)))] : [];
}

function causesView() {
	const rows = heaviestFirst(profile.causes).map((each) =>
		tableRow(element("span", "", coloured("key", each.cause), each.cause), count(each.samples), percent(each.percent)));

	return element("div", "split", element("section", "causes", element("h3", "", "Causes"), table(["Cause", "Samples", "Share"], rows)),
		...timelineView());
}
