# The trainers beside their peers. Debian: apt-get install g++ libfann-dev libga-dev libpagmo-dev
# libeigen3-dev python3-numpy

PYTHON ?= python3
CXXFLAGS ?= -O2
PEER_FLAGS = -std=c++17 -isystem /usr/include/eigen3
TRAINERS = tests/bench/trainers
PEER_BUILD = $(BUILD)/$(TRAINERS)
PEER_SOLVERS = $(patsubst %,$(PEER_BUILD)/%peer,enc cnt cmp)
PEER_DRIVER = $(addprefix $(PEER_BUILD)/,solve.o peer.o galib.o pagmo.o) $(LIBRARY)
PEER_LIBRARIES = -lfloatfann -lga -lpagmo
LOGIC_TRAINERS = $(PEER_BUILD)/logicback $(PEER_BUILD)/logicseq
BENCH_SCRIPT = BIN='$(BIN)' PEER_BUILD='$(PEER_BUILD)' PYTHON='$(PYTHON)' sh $(TRAINERS)

$(PEER_BUILD)/%.o: $(TRAINERS)/%.cc
	@mkdir -p $(@D)
	$(CXX) $(PEER_FLAGS) -Wall -Wextra $(CXXFLAGS) -MMD -MP -c -o $@ $<

$(PEER_SOLVERS): $(PEER_BUILD)/%peer: $(BUILD)/problems/%.o $(PEER_DRIVER)
	$(CXX) $(LINK) $(PEER_LIBRARIES)

$(PEER_BUILD)/logicpeer: $(PEER_BUILD)/logic.o $(PEER_DRIVER)
	$(CXX) $(LINK) $(PEER_LIBRARIES)

$(LOGIC_TRAINERS): $(PEER_BUILD)/logic%: $(PEER_BUILD)/logic.o $(BUILD)/libbrood-%.a $(LIBRARY)
	$(CC) $(LINK)

$(PEER_BUILD)/kernel: $(addprefix $(PEER_BUILD)/,kernel.o peer.o $(PATHS:%=peak.%.o)) $(LIBRARY)
	$(CC) $(LINK) -lfloatfann

$(PEER_BUILD)/stopwatch: $(PEER_BUILD)/stopwatch.o $(LIBRARY)
	$(CC) $(LINK)

# One after another, even under -j: they need the machine to themselves.
bench:
	@for name in kernel solve reach programs; do $(MAKE) -s bench-$$name || exit; done

bench-kernel: all $(PEER_BUILD)/kernel
	@$(BENCH_SCRIPT)/kernel.sh

bench-solve: all $(PEER_SOLVERS) $(PEER_BUILD)/logicpeer $(LOGIC_TRAINERS)
	@$(BENCH_SCRIPT)/solve.sh

bench-reach: all $(LOGIC_TRAINERS)
	@$(BENCH_SCRIPT)/reach.sh

bench-programs: all $(PEER_BUILD)/stopwatch
	@$(BENCH_SCRIPT)/programs.sh

# Find each peer's best setting anew, for bench-solve.
bench-search: $(PEER_SOLVERS) $(PEER_BUILD)/logicpeer
	@$(BENCH_SCRIPT)/search.sh >$(PEER_BUILD)/winners.txt
	cp $(PEER_BUILD)/winners.txt $(TRAINERS)/winners.txt

.PHONY: bench bench-kernel bench-solve bench-reach bench-programs bench-search
