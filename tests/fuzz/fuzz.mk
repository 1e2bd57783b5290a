# `make fuzz` runs libFuzzer with sanitizers on each tests/fuzz/NAME.c in turn, and `make fuzz-NAME`
# on one. It starts from the files in tests/fuzz/NAME/ and $(FUZZ_SEEDS_NAME), and leaves what it
# finds in $(FUZZ_BUILD). Debian: apt-get install clang libclang-rt-dev

FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang
FUZZ_BUILD = $(BUILD)/fuzz
FUZZ_FLAGS = -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZERS = $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_SEEDS_model = tests/models

# A refusal ends a real program, and here leaves by longjmp: this frees what it had allocated.
FUZZ_WRAPS = $(foreach name,malloc calloc realloc aligned_alloc strdup free,-Wl,--wrap=$(name))

# Unrolled kernels take minutes to instrument. Only the generic ones run, with addresses checked.
$(FUZZ_BUILD)/%.generic.o: override CFLAGS = -O0 -g -fsanitize=address
$(FUZZ_BUILD)/%.avx2.o: override CFLAGS = -O0
$(FUZZ_BUILD)/%.avx512.o: override CFLAGS = -O0

fuzz:
	@for name in $(FUZZERS); do $(MAKE) fuzz-$$name || exit; done

$(FUZZERS:%=fuzz-%): fuzz-%:
	$(MAKE) BUILD=$(FUZZ_BUILD) FUZZ_BUILD=$(FUZZ_BUILD) CC=$(FUZZ_CC) CFLAGS='$(FUZZ_FLAGS)' \
	    $(FUZZ_BUILD)/tests/fuzz/$*
	mkdir -p $(FUZZ_BUILD)/corpus/$*
	BROOD_CPU=generic $(FUZZ_BUILD)/tests/fuzz/$* -max_total_time=$(FUZZ_SECONDS) \
	    -max_len=8192 -timeout=60 -artifact_prefix=$(FUZZ_BUILD)/$*- $(FUZZ_BUILD)/corpus/$* \
	    $(wildcard tests/fuzz/$*/) $(FUZZ_SEEDS_$*)

$(FUZZERS:%=$(BUILD)/tests/fuzz/%): %: %.o $(BUILD)/tests/fuzz/harness/harness.o $(LIBRARY)
	$(CC) $(LINK) -fsanitize=fuzzer $(FUZZ_WRAPS)

.PHONY: fuzz $(FUZZERS:%=fuzz-%)
