# Tests and measurements of the MPI programs. See brood-cluster(7).

CLUSTER_SCRIPT = BIN='$(BIN)' sh tests/cluster

$(BUILD)/tests/cluster/team: tests/cluster/team.c $(MPI_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	OMPI_CC='$(CC)' MPICH_CC='$(CC)' $(MPICC) $(REQUIRED) $(WARNINGS) $(CPPFLAGS) -pthread $(LINK)

check: $(if $(HAVE_MPI),$(BUILD)/tests/cluster/team)

# The MPI tests alone, as for another mpicc and mpirun.
check-mpi: all $(BUILD)/tests/cluster/team
	@BIN='$(BIN)' BUILD='$(BUILD)' sh tests/run.sh tests/cli/mpi.sh

# Two ranks beside one process, on fixed work.
bench-cluster: all
	@$(CLUSTER_SCRIPT)/speedup.sh

# The bytes and messages of a generation, and the model of efficiency.
bench-traffic: all
	@$(CLUSTER_SCRIPT)/traffic.sh

# Slow, and for root only: kills, full disks, three hosts, 64 ranks and Slurm.
check-cluster: all
	@BIN='$(BIN)' sh tests/run.sh tests/cluster/survival.sh tests/cluster/hosts.sh \
	    tests/cluster/slurm.sh

.PHONY: bench-cluster bench-traffic check-cluster check-mpi

FUZZ_SEEDS_checkpoint = tests/checkpoints
