# broodfit's default beside CatBoost's, on one thread. DATA is a folder with the tables, in
# tuning.tar.xz, and CatBoost's losses on them, in tuning-catboost.tsv. PYTHON needs pandas and
# CatBoost, which runs for its times alone; UNTIMED=1 leaves it out. TABLES=car,yacht chooses some.

bench-auto: $(BIN)/broodfit $(BIN)/broodrun
	@$(PYTHON) -B tests/bench/auto/compare.py --bin '$(BIN)' --work '$(BUILD)/bench-auto' \
	    --data '$(DATA)' $(if $(TABLES),--tables '$(TABLES)') $(if $(UNTIMED),--untimed)

.PHONY: bench-auto
