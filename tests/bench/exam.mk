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

# Regression: REGRESSION is a folder of tables, each with a header and the target last.
bench-exam-regression: MODELS = forest,boost,linear
bench-exam-regression: SPLITS = 2
bench-exam-regression: $(BIN)/examseq
	@$(EXAM_BENCH) --regression '$(or $(REGRESSION),$(error expected REGRESSION=folder))'

# Every score of a report against sklearn.metrics on its log, on the tables that ship.
check-measures: $(BIN)/examseq
	@mkdir -p $(BUILD)/measures
	@cp problems/data/digits.csv $(BUILD)/measures
	@for name in screening throws; do sh problems/data/$$name.sh >$(BUILD)/measures/$$name.csv; done
	@for stem in $(addprefix $(BUILD)/measures/,digits screening throws); do \
	    $(BIN)/examseq -r3 -a forest,boost,som,linear -j $$stem.txt -l $$stem.log $$stem.csv && \
	    $(PYTHON) -B tests/bench/exam/agreement.py $$stem.txt $$stem.log || exit; \
	done

# How often a model is said to beat the floor, on noise and on effects, and intervals hold.
bench-exam-statistics: $(BIN)/examseq
	@BIN='$(BIN)' SPLITS='$(SPLITS)' sh tests/bench/exam/simulate.sh $(or $(TABLES),200) $(MODELS)

.PHONY: bench-exam bench-exam-large bench-exam-regression bench-exam-statistics check-measures
