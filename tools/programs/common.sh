# shellcheck shell=bash
# Each file here starts in the unpacked source of the Debian package that its first comment names. It writes a
# load, ./make-it, which builds ./program, and ./run-it, whose output is always the same.
set -eu

# scripts BUILD RUN
scripts() {
	printf '#!/bin/sh\nset -e\n%s\n' "$1" >make-it
	printf '#!/bin/sh\n%s\n' "$2" >run-it
	chmod +x make-it run-it
}

# compiled COMPILER FLAGS SOURCES RUN: with a makefile, so that an edit builds only what it must.
compiled() {
	cat >load.mk <<-END
		objects = \$(addsuffix .o,\$(basename \$(wildcard $3)))
		program: \$(objects); $1 -o \$@ \$^ -lm -pthread \$(filter -l%,$2)
		%.o: %.c; gcc -O2 -g -w -MMD $2 -c -o \$@ \$<
		%.o: %.cpp; g++ -O2 -g -w -MMD $2 -c -o \$@ \$<
		-include \$(objects:.o=.d)
	END
	scripts 'make -s -r -j2 -f load.mk' "$4"
}

# generate FILE: the standard input is Python that prints it, and has a seeded `r`.
generate() {
	python3 -c "import random; r = random.Random(1)
$(cat)" >"$1"
}

# random_formula FILE VARIABLES CLAUSES
random_formula() {
	generate "$1" <<-END
		print("p cnf $2 $3")
		for _ in range($3): print(*(r.choice((-1, 1)) * r.randint(1, $2) for _ in range(3)), 0)
	END
}

# What the loads in C and C++ start with.
cat >load.h <<'END'
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
static inline uint32_t next_random(void)
{
	static uint64_t state = 1;
	return (state = state * 6364136223846793005ul + 1442695040888963407ul) >> 33;
}
END
