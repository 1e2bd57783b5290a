# The exam's models beside their originals, on the same splits. PYTHON needs pandas, scikit-learn,
# XGBoost and MiniSom; DATA is a folder with panel/ and paper/. TABLES=wine,digits and
# MODELS=forest,som choose a part, SPLITS=3 shortens it, and REUSE=1 takes the originals' answers
# and times from the last run.

PYTHON ?= python3
EXAM_BENCH = env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
	$(PYTHON) -B tests/bench/exam/compare.py --examseq '$(BIN)/examseq' --work '$(BUILD)/bench-exam' \
	$(if $(DATA),--data '$(DATA)') $(if $(TABLES),--tables '$(TABLES)') \
	$(if $(MODELS),--models '$(MODELS)') $(if $(SPLITS),--splits '$(SPLITS)') $(if $(REUSE),--reuse)

bench-exam: $(BIN)/examseq
	@$(EXAM_BENCH)

# One split of a made-up table of 100,000 rows.
bench-exam-large: TABLES = large
bench-exam-large: MODELS = forest,boost,mlp,som
bench-exam-large: SPLITS = 1
bench-exam-large: $(BIN)/examseq
	@$(EXAM_BENCH)

.PHONY: bench-exam bench-exam-large

# How often a model is said to beat the floor on noise, and an interval misses the truth.
bench-exam-statistics: $(BIN)/examseq
	@BIN='$(BIN)' sh tests/bench/exam/simulate.sh $(or $(TABLES),200) $(MODELS)

.PHONY: bench-exam-statistics
