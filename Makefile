# brood: see README. This file needs GNU make.

MPICC ?= mpicc
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
BUILD = build
BIN = bin

# Results must not depend on the compiler's choice of where to fuse a multiply and an add.
REQUIRED = -std=c11 -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE -Isrc -I. \
	-ffp-contract=off -fno-math-errno
# New releases of clang warn of an enum's constant beside a float, though in C it is just an int.
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wno-enum-float-conversion
COMPILE = $(REQUIRED) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS) -pthread -lm

PATHS := generic $(if $(filter x86_64% amd64%,$(shell $(CC) -dumpmachine)),avx2 avx512)
FLAGS_avx2 = -mavx2 -mfma
FLAGS_avx512 = $(FLAGS_avx2) -mavx512f -mavx512dq -mavx512bw -mavx512vl
MPI_CC = OMPI_CC='$(CC)' MPICH_CC='$(CC)' $(MPICC) -pthread
HAVE_MPI := $(shell command -v $(firstword $(MPICC)) 2>/dev/null)

PROBLEMS = $(basename $(notdir $(wildcard problems/*.c)))
TOOLS = $(basename $(notdir $(wildcard src/tools/*.c)))
MPI_TOOLS = $(basename $(notdir $(wildcard par/?*par.c)))
MAINS = ga/seq.c backprop/back.c par/par.c $(MPI_TOOLS:%=par/%.c) $(wildcard src/tools/*.c)
CORE = $(filter-out $(MAINS),$(wildcard src/*/*.c backprop/*.c ga/*.c))
CORE_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(filter-out %.simd.c,$(CORE))) \
	$(foreach path,$(PATHS),$(patsubst %.simd.c,$(BUILD)/%.$(path).o,$(filter %.simd.c,$(CORE))))
MPI_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(MAINS),$(wildcard par/*.c)))
LIBRARY = $(BUILD)/libbrood.a

# A trainer is a problem linked with a driver: a library that holds main.
DRIVERS = seq back $(if $(HAVE_MPI),par)
DRIVER_LIBRARIES = $(DRIVERS:%=$(BUILD)/libbrood-%.a)

SERIAL_PROGRAMS = $(PROBLEMS:=seq) $(PROBLEMS:=back) $(TOOLS)
MPI_PROGRAMS = $(PROBLEMS:=par) $(MPI_TOOLS)
PROGRAMS = $(SERIAL_PROGRAMS) $(if $(HAVE_MPI),$(MPI_PROGRAMS))
UNIT_TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))

all: $(PROGRAMS:%=$(BIN)/%) $(DRIVER_LIBRARIES)
ifeq ($(HAVE_MPI),)
	@echo "$(MPICC) not found: built all but $(MPI_PROGRAMS)" \
	    "(Debian: apt-get install libopenmpi-dev openmpi-bin)"
endif

# The make of macOS takes the first rule that matches, not the closest.
$(BUILD)/par/%.o: par/%.c
	@mkdir -p $(@D)
	$(MPI_CC) $(COMPILE) -c -o $@ $<

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMPILE) -c -o $@ $<

define PATH_RULE
$$(BUILD)/%.$(1).o: %.simd.c
	@mkdir -p $$(@D)
	$$(CC) $$(COMPILE) -DSIMD_$(1) $$(FLAGS_$(1)) -c -o $$@ $$<
endef
$(foreach path,$(PATHS),$(eval $(call PATH_RULE,$(path))))

$(LIBRARY): $(CORE_OBJECTS)
$(BUILD)/libbrood-seq.a: $(BUILD)/ga/seq.o
$(BUILD)/libbrood-back.a: $(BUILD)/backprop/back.o
$(BUILD)/libbrood-par.a: $(BUILD)/par/par.o $(MPI_OBJECTS)
$(LIBRARY) $(DRIVER_LIBRARIES):
	rm -f $@
	$(AR) qcs $@ $^

$(BIN):
	mkdir -p $@

$(BIN)/%seq: $(BUILD)/problems/%.o $(BUILD)/libbrood-seq.a $(LIBRARY) | $(BIN)
	$(CC) $(LINK)

$(BIN)/%back: $(BUILD)/problems/%.o $(BUILD)/libbrood-back.a $(LIBRARY) | $(BIN)
	$(CC) $(LINK)

$(BIN)/%par: $(BUILD)/problems/%.o $(BUILD)/libbrood-par.a $(LIBRARY) | $(BIN)
	$(MPI_CC) $(LINK)

$(MPI_TOOLS:%=$(BIN)/%): $(BIN)/%: $(BUILD)/par/%.o $(MPI_OBJECTS) $(LIBRARY) | $(BIN)
	$(MPI_CC) $(LINK)

$(TOOLS:%=$(BIN)/%): $(BIN)/%: $(BUILD)/src/tools/%.o $(LIBRARY) | $(BIN)
	$(CC) $(LINK)

$(UNIT_TESTS): %: %.o $(LIBRARY)
	$(CC) $(LINK)

demo: $(addprefix $(BIN)/,cntback cntseq tabback broodrun)
	@BIN='$(BIN)' sh tests/demo.sh

# Set JOBS to run so many files of tests at a time.
check: all $(UNIT_TESTS)
	@BIN='$(BIN)' BUILD='$(BUILD)' CC='$(CC)' CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)' \
	    sh tests/run.sh $(UNIT_TESTS) tests/cli/*.sh

# The unit tests alone, but for any named in EXCEPT. Set EMULATOR for a cross build.
check-unit: $(filter-out $(addprefix %/,$(EXCEPT)),$(UNIT_TESTS))
	@sh tests/run.sh $^

clean:
	rm -rf $(BUILD) $(BIN)

.PHONY: all demo check check-unit clean
.SECONDARY: $(PROBLEMS:%=$(BUILD)/problems/%.o)
.DELETE_ON_ERROR:

include src/install/install.mk $(wildcard tests/*/*.mk)
-include $(wildcard $(patsubst %,$(BUILD)/%/*.d,src/* backprop ga par problems tests/* tests/*/*))
