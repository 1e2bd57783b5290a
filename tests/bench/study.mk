# The experiments that compare the algorithms: see brood-study(7).

study: all
	@BIN='$(BIN)' ONLY='$(ONLY)' RUNS='$(RUNS)' RANKS='$(RANKS)' \
	    sh tests/bench/study.sh '$(BUILD)/study'

.PHONY: study
