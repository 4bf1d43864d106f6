// SPDX-License-Identifier: GPL-2.0-or-later
/* usage: list-edges VMLINUX. Prints the jumps of its static keys and fixups, as "from to". */
#include "object/object.h"

#include <stdio.h>

int main(int argc, char **argv)
{
	struct dt_error error;
	struct dt_elf *file = argc == 2 ? dt_elf__open(argv[1], &error) : NULL;
	struct dt_object *object;

	if (!file)
		return EXIT_FAILURE;
	object = dt_object__new(file, NULL, NULL, (struct dt_unpacking){ 0 }, &error);
	dt_vec_for_each(edge, &object->hidden_edges)
		printf("%" PRIx64 " %" PRIx64 "\n", edge->from, edge->to);
	dt_object__delete(object);
	return EXIT_SUCCESS;
}
