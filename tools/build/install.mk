# SPDX-License-Identifier: GPL-2.0-or-later

BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/perf-data-type
SHIMDIR ?= $(BINDIR)
COMPLETION ?= $(PREFIX)/share/bash-completion/completions/perf-data-type

MAN_PAGES = $(patsubst Documentation/%.txt,$(O)/man/%.1,$(wildcard Documentation/perf-data-type*.txt))
DIST_FILES = .ci .clang-format .clang-tidy .shellcheckrc .gitignore CHANGELOG.md COPYING Documentation Makefile README.md builtin-data tests tools util

$(O)/man/%.1: Documentation/%.txt $(wildcard Documentation/*.inc)
	$(call say,MAN)
	$(Q)asciidoctor -b manpage --failure-level WARN -a mansource='perf-data-type $(VERSION)' -a manmanual='perf Manual' -o $@ $<

man: $(MAN_PAGES) ## Build the manual pages, with asciidoctor

install: all $(if $(shell command -v asciidoctor),man) ## Install under DESTDIR and PREFIX
	$(Q)install -D -t '$(DESTDIR)$(BINDIR)' $(O)/perf-data-type $(SAMPLER)
	$(Q)install -D -m 644 tools/completion.bash '$(DESTDIR)$(COMPLETION)'
	$(Q)install -D -m 644 -t '$(DESTDIR)$(DOCDIR)' README.md CHANGELOG.md COPYING Documentation/*
	$(Q)if command -v asciidoctor >/dev/null; then install -D -m 644 -t '$(DESTDIR)$(MANDIR)/man1' $(MAN_PAGES); \
	else echo 'asciidoctor is missing, so the manual is installed as text only, in $(DOCDIR)'; fi

is_shim = grep -qs "perf-data-type's shim" '$(DESTDIR)$(SHIMDIR)/perf'

install-shim: install ## Also install a `perf` that sends data-type commands to it
	$(Q)[ ! -e '$(DESTDIR)$(SHIMDIR)/perf' ] || $(is_shim) || \
		{ echo '$(DESTDIR)$(SHIMDIR)/perf is a real perf; give SHIMDIR a folder that is before it on PATH' >&2; exit 1; }
	$(Q)install -D -t '$(DESTDIR)$(SHIMDIR)' $(O)/shim/perf

uninstall: ## Remove what those two installed
	$(Q)if $(is_shim); then rm '$(DESTDIR)$(SHIMDIR)/perf'; fi
	$(Q)rm -f '$(DESTDIR)$(BINDIR)/perf-data-type' '$(DESTDIR)$(BINDIR)/perf-data-type-sampler' '$(DESTDIR)$(COMPLETION)' \
		'$(DESTDIR)$(MANDIR)'/man1/perf-data-type*.1
	$(Q)rm -rf '$(DESTDIR)$(PREFIX)/share/doc/perf-data-type'

dist: ## Pack the source as a tarball
	@mkdir -p $(O)
	$(Q)tar -czf $(O)/perf-data-type-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --exclude=__pycache__ \
		--transform 's,^,perf-data-type-$(VERSION)/,S' $(DIST_FILES)

deb: all man ## Build a Debian package
	$(Q)rm -rf $(O)/deb
	$(Q)$(MAKE) install-shim DESTDIR=$(O)/deb PREFIX=/usr SHIMDIR=/usr/lib/perf-data-type
	$(Q)LIBCLANG='$(LIBCLANG)' tools/build/make-deb $(O)/deb $(VERSION) $(O)

.PHONY: man install install-shim uninstall dist deb
