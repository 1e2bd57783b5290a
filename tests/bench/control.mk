# Evolution of controllers beside pagmo. Debian: apt-get install g++ libpagmo-dev libeigen3-dev

CONTROL = $(BUILD)/tests/bench/control
CONTROL_TASKS = $(CONTROL)/tasks.o $(CONTROL)/awkward.o
CONTROL_TRAINERS = $(CONTROL)/tasksseq $(if $(HAVE_MPI),$(CONTROL)/taskspar)
CONTROL_SCRIPT = BIN='$(BIN)' PEER_BUILD='$(CONTROL)' sh tests/bench/control

$(CONTROL)/tasksseq: $(CONTROL_TASKS) $(BUILD)/libbrood-seq.a $(LIBRARY)
	$(CC) $(LINK)

$(CONTROL)/taskspar: $(CONTROL_TASKS) $(BUILD)/libbrood-par.a $(LIBRARY)
	OMPI_CC='$(CC)' MPICH_CC='$(CC)' $(MPICC) -pthread $(LINK)

$(CONTROL)/pagmo.o tidy/tests/bench/control/pagmo.cc: PEER_FLAGS += -Isrc
$(CONTROL)/pagmo.o: tests/bench/control/pagmo.cc
	@mkdir -p $(@D)
	$(CXX) $(PEER_FLAGS) -Wall -Wextra $(CXXFLAGS) -MMD -MP -c -o $@ $<

$(CONTROL)/taskspagmo: $(CONTROL_TASKS) $(CONTROL)/pagmo.o $(LIBRARY)
	$(CXX) $(LINK) -lpagmo

check: $(CONTROL_TRAINERS)

# The double pole, and twelve tasks beside pagmo at its best.
bench-control: all $(CONTROL)/tasksseq $(CONTROL)/taskspagmo
	@$(CONTROL_SCRIPT)/compare.sh

# Two ranks beside one process, where they share the calls of a fitness or the sweeps.
bench-sharing: all $(CONTROL_TRAINERS)
	@$(CONTROL_SCRIPT)/sharing.sh

.PHONY: bench-control bench-sharing
