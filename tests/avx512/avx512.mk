# `make check-avx512` tests the AVX-512 path on a processor with AVX2 alone. It builds the kernels
# at that width on immintrin.h here, and a cpu.c to which AVX2 stands for every feature.

EMULATED = $(BUILD)/emulated
EMULATED_TESTS = $(addprefix $(EMULATED)/test-,pass learning evolution linear som trees)
FLAGS_emulated = -DSIMD_avx512 $(FLAGS_avx2) -Itests/avx512 -Wno-psabi
$(eval $(call PATH_RULE,emulated))

$(BUILD)/src/base/cpu.emulated.o: src/base/cpu.c
	@mkdir -p $(@D)
	$(CC) $(COMPILE) '-D__builtin_cpu_supports(feature)=__builtin_cpu_supports("avx2")' -c -o $@ $<

$(EMULATED_TESTS): $(EMULATED)/test-%: $(BUILD)/tests/unit/%.o $(LIBRARY)
	$(CC) $(LINK)

check-avx512:
	@mkdir -p $(EMULATED)
	@$(MAKE) BIN=$(EMULATED) LIBRARY=$(EMULATED)/libbrood.a \
	    CORE_OBJECTS='$(subst base/cpu.o,base/cpu.emulated.o,$(CORE_OBJECTS:.avx512.o=.emulated.o))' \
	    $(SERIAL_PROGRAMS:%=$(EMULATED)/%) $(EMULATED_TESTS)
	@BIN='$(EMULATED)' sh tests/run.sh $(EMULATED_TESTS) tests/cli/paths.sh

.PHONY: check-avx512
