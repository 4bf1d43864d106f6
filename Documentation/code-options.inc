--event=<name>::
	Show only this event.

--[no-]group::
	Show all events side by side, or each by itself.

--tui::
	Open the browser. That is the default on a terminal; see BROWSER in perf-data-type(1).

-M, --disassembler-style=<style>::
	Show instructions in this style of objdump's, such as `intel`. It needs objdump, and changes no type.
