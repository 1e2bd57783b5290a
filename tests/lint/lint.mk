# `make lint` checks every source, script and page. `make lint FILES='a.c b.sh'` checks some.

ifeq ($(origin FILES),undefined)
FILES := $(shell find $(wildcard .ci src problems ga backprop par tests man) -type f)
endif
SCRIPTS_AMONG = $(shell awk 'FNR == 1 && /^\043(!.*\/(ba)?sh| shellcheck)/ { print FILENAME }' $(1))
LINT_C = $(filter %.c %.h %.cc %.hh,$(FILES))
LINT_SHELL = $(sort $(filter %.sh,$(FILES)) $(call SCRIPTS_AMONG,$(FILES)))
LINT_PAGES = $(filter man/%,$(FILES))
LINT_PYTHON = $(filter %.py,$(FILES))

TIDY = clang-tidy --quiet --extra-arg=-fno-caret-diagnostics
TIDY_C = $(addprefix tidy/,$(filter-out %.simd.c,$(filter %.c,$(FILES))))
TIDY_SIMD = $(foreach path,$(PATHS),$(addprefix tidy/$(path)/,$(filter %.simd.c,$(FILES))))
TIDY_CXX = $(addprefix tidy/,$(filter %.cc,$(FILES)))
MPI_INCLUDES = $(addprefix -isystem ,$(shell $(MPICC) --showme:incdirs))

lint: lint-format lint-shell lint-man lint-python lint-tidy

lint-format:
	@$(if $(LINT_C),clang-format --dry-run -Werror $(LINT_C))

lint-shell:
	@$(if $(LINT_SHELL),shellcheck -x $(LINT_SHELL))

# The pages that ours refer to need not be installed.
lint-man:
	@for page in $(LINT_PAGES); do \
	    ! mandoc -Tlint $$page 2>&1 | grep -v -e 'manual not found' -e 'outdated mandoc.db' || exit; \
	done

lint-python:
	@$(if $(LINT_PYTHON),flake8 $(LINT_PYTHON))
	@for file in $(LINT_PYTHON); do \
	    mypy --disallow-untyped-defs --ignore-missing-imports --no-site-packages \
	        --no-error-summary --cache-dir=$(BUILD)/mypy $$file || exit; \
	done

lint-tidy: $(TIDY_C) $(TIDY_SIMD) $(TIDY_CXX)

$(TIDY_C): tidy/%:
	@$(TIDY) $* -- $(REQUIRED) $(MPI_INCLUDES)

$(TIDY_SIMD): SIMD = $(word 2,$(subst /, ,$@))
$(TIDY_SIMD):
	@$(TIDY) $(@:tidy/$(SIMD)/%=%) -- $(REQUIRED) -DSIMD_$(SIMD) $(FLAGS_$(SIMD))

$(TIDY_CXX): tidy/%:
	@$(TIDY) $* -- $(PEER_FLAGS)

.PHONY: lint lint-format lint-shell lint-man lint-python lint-tidy $(TIDY_C) $(TIDY_SIMD) $(TIDY_CXX)
