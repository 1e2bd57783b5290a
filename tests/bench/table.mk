# Reading tables, beside pandas. Debian: apt-get install python3-pandas

PYTHON ?= python3
TABLE_LOADER = $(BUILD)/tests/bench/table/load

$(TABLE_LOADER): %: %.o $(LIBRARY)
	$(CC) $(LINK)

bench-table: $(TABLE_LOADER) $(BIN)/tabback $(BIN)/broodrun
	@$(PYTHON) tests/bench/table/compare.py $(TABLE_LOADER) $(BIN)

.PHONY: bench-table
