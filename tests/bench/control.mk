# Evolution of controllers beside pagmo. Debian: apt-get install g++ libpagmo-dev libeigen3-dev

CONTROL = tests/bench/control

$(BUILD)/$(CONTROL)/tasksseq: $(BUILD)/$(CONTROL)/tasks.o $(BUILD)/libbrood-seq.a $(LIBRARY)
	$(CC) $(LINK)
