// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/evidence.h"

#include "view/output.h"

void print_evidence(FILE *file, const struct explanation *explanation)
{
	const struct dt_answer *answer = &explanation->answer;
	const struct dso *dso = explanation->place.dso;

	fputs(dt_text__get(&explanation->story), file);
	fputs("=> ", file);
	if (answer->type) {
		print_name(file, dt_type__name(answer->type));
		fprintf(file, " +%#" PRIx64 " (", answer->offset);
		print_name(file, answer->field ? answer->field : "no field");
		fprintf(file, "), %s",
			answer->reads && answer->writes ? "read and written" :
			answer->writes			? "written" :
							  "read");
	} else {
		fprintf(file, "%s: %s", dt_verdict__name(answer->verdict),
			dt_verdict__meaning(answer->verdict));
	}
	if (answer->verdict > DT_STACK_CANARY && dso->problem) {
		fputs("\n   ", file);
		print_name(file, dso->problem);
	}
	fputs("\n\n", file);
}
