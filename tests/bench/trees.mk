# boost and auto on a large made-up table beside LightGBM, XGBoost and CatBoost, which PYTHON needs
# with scikit-learn. ROWS=100000 shortens it, and MODELS=forest,LightGBM chooses the models.

PYTHON ?= python3
TREES_TIMER = $(BUILD)/tests/bench/trees/timer
TREES_BENCH = env OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(PYTHON) -B tests/bench/trees/compare.py \
	--timer '$(TREES_TIMER)' --bin '$(BIN)' \
	$(if $(ROWS),--rows '$(ROWS)') $(if $(MODELS),--models '$(MODELS)')

$(TREES_TIMER): %: %.o $(LIBRARY)
	$(CC) $(LINK)

bench-trees: $(TREES_TIMER) $(BIN)/broodfit $(BIN)/broodrun
	@$(TREES_BENCH)

.PHONY: bench-trees
