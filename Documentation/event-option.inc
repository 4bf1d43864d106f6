--event=<name>::
	Count only this event. By default the timer or cycles count if the recording has them; see WHAT THE
	SHARES ARE OF in perf-data-type-summary(1).
