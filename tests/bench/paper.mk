# The experiments of the replicant's paper: see brood-paper(7).

paper: $(addprefix $(BIN)/,examseq broodfit broodplot)
	@BIN='$(BIN)' DATA='$(DATA)' SEED='$(SEED)' SPLITS='$(SPLITS)' MODELS='$(MODELS)' \
	    sh tests/bench/paper.sh '$(BUILD)/paper'

.PHONY: paper
