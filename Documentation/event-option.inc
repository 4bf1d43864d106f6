--event=<name>::
	Count only this event. By default all count together, and a sample weighs its period over the
	mean period of its event.
