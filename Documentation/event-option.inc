--event=<name>::
	Count only this event. For the default, see WHAT THE SHARES ARE OF in perf-data-type-summary(1).
