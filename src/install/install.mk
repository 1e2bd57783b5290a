# make install, make uninstall and make dist.

# sh leaves the ~ of PREFIX=~/x as it is, and so would the quotes below.
from_home = $(if $(filter ~ ~/%,$(firstword $(1))),$(HOME)$(patsubst ~%,%,$(1)),$(1))

BINDIR = $(PREFIX)/bin
LIBDIR = $(PREFIX)/lib
INCLUDEDIR = $(PREFIX)/include
DATADIR = $(PREFIX)/share
MANDIR = $(DATADIR)/man
$(foreach name,PREFIX DESTDIR BINDIR LIBDIR INCLUDEDIR DATADIR MANDIR, \
    $(eval override $(name) := $$(call from_home,$$($(name)))))

VERSION := $(shell sed -n 's/.*BROOD_VERSION "\(.*\)"/\1/p' src/base/version.h)
TARBALL = brood-$(VERSION).tar.gz
PAGES = $(notdir $(wildcard man/*.[1-9]))
EXAMPLES = $(wildcard problems/data/* problems/examples/* par/examples/*)
HEADERS = $(patsubst src/%,%,$(filter src/%.h,$(shell $(CC) $(REQUIRED) -MM src/brood.h)))
COMPLETIONS = $(DATADIR)/bash-completion/completions
# In a recipe: the names that the page $page documents, and the folder that it goes in.
PAGE_NAMES = $$(sed -n '/^\.Nd/q; s/^\.Nm \([^ ]*\).*/\1/p' man/$$page)
PAGE_FOLDER = '$(DESTDIR)$(MANDIR)'/man$${page\#\#*.}
# Pages and scripts name the default place of the examples; their installed copies name the real one.
RELOCATE = sed 's|/usr/local/share/brood|$(DATADIR)/brood|g'

install: install-programs install-manual install-library install-examples

install-programs: all
	umask 022; mkdir -p '$(DESTDIR)$(BINDIR)' '$(DESTDIR)$(COMPLETIONS)'
	install -m 755 $(PROGRAMS:%=$(BIN)/%) '$(DESTDIR)$(BINDIR)'
	install -m 644 src/install/completion.bash '$(DESTDIR)$(COMPLETIONS)/brood'
	echo 'complete -o default -F _brood $(PROGRAMS)' >>'$(DESTDIR)$(COMPLETIONS)/brood'
	for name in $(PROGRAMS); do ln -sf brood '$(DESTDIR)$(COMPLETIONS)'/$$name || exit; done

install-manual:
	set -e; umask 022; for page in $(PAGES); do \
	    mkdir -p $(PAGE_FOLDER); \
	    $(RELOCATE) man/$$page >$(PAGE_FOLDER)/$$page; \
	    for name in $(PAGE_NAMES); do \
	        [ $$name = $${page%.*} ] || ln -sf $$page $(PAGE_FOLDER)/$$name.$${page##*.}; \
	    done; \
	done

install-library: $(LIBRARY) $(DRIVER_LIBRARIES)
	umask 022; mkdir -p '$(DESTDIR)$(LIBDIR)/pkgconfig' \
	    $(patsubst %,'$(DESTDIR)$(INCLUDEDIR)/brood/%',$(sort $(dir $(HEADERS))))
	install -m 644 $^ '$(DESTDIR)$(LIBDIR)'
	set -e; for header in $(HEADERS); do \
	    install -m 644 src/$$header '$(DESTDIR)$(INCLUDEDIR)/brood'/$$header; \
	done
	set -e; umask 022; for driver in $(DRIVERS); do \
	    sed -e "s|@DRIVER@|$$driver|; s|@VERSION@|$(VERSION)|" \
	        -e 's|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|' \
	        src/install/brood.pc.in >'$(DESTDIR)$(LIBDIR)'/pkgconfig/brood-$$driver.pc; \
	done

install-examples:
	set -e; umask 022; mkdir -p '$(DESTDIR)$(DATADIR)/brood'; for file in $(EXAMPLES); do \
	    copy='$(DESTDIR)$(DATADIR)/brood'/$${file##*/}; \
	    $(RELOCATE) $$file >"$$copy"; \
	    [ ! -x $$file ] || chmod 755 "$$copy"; \
	done

uninstall:
	for name in $(SERIAL_PROGRAMS) $(MPI_PROGRAMS); do \
	    rm -f '$(DESTDIR)$(BINDIR)'/$$name '$(DESTDIR)$(COMPLETIONS)'/$$name || exit; \
	done
	for page in $(PAGES); do for name in $${page%.*} $(PAGE_NAMES); do \
	    rm -f $(PAGE_FOLDER)/$$name.$${page##*.} || exit; \
	done; done
	rm -f '$(DESTDIR)$(COMPLETIONS)/brood' '$(DESTDIR)$(LIBDIR)/libbrood.a' \
	    $(patsubst %,'$(DESTDIR)$(LIBDIR)/libbrood-%.a',seq back par) \
	    $(patsubst %,'$(DESTDIR)$(LIBDIR)/pkgconfig/brood-%.pc',seq back par) \
	    $(patsubst %,'$(DESTDIR)$(DATADIR)/brood/%',$(notdir $(EXAMPLES)))
	rm -rf '$(DESTDIR)$(INCLUDEDIR)/brood'
	[ ! -d '$(DESTDIR)$(DATADIR)/brood' ] || rmdir '$(DESTDIR)$(DATADIR)/brood' || :

dist:
	rm -rf $(BUILD)/brood-$(VERSION)
	mkdir -p $(BUILD)/brood-$(VERSION)
	cp -R Makefile README LICENSE CHANGELOG .ci .clang-format .clang-tidy .flake8 .gitignore \
	    backprop ga man par problems src tests $(BUILD)/brood-$(VERSION)
	tar -czf $(TARBALL) -C $(BUILD) brood-$(VERSION)
	rm -rf $(BUILD)/brood-$(VERSION)

.PHONY: install install-programs install-manual install-library install-examples uninstall dist
