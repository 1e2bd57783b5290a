# Evolution of controllers beside pagmo. Debian: apt-get install g++ libpagmo-dev libeigen3-dev

CONTROL = tests/bench/control

$(BUILD)/$(CONTROL)/tasksseq: $(BUILD)/$(CONTROL)/tasks.o $(BUILD)/libbrood-seq.a $(LIBRARY)
	$(CC) $(LINK)

$(BUILD)/$(CONTROL)/pagmo.o: $(CONTROL)/pagmo.cc
	@mkdir -p $(@D)
	$(CXX) $(PEER_FLAGS) -Isrc -Wall -Wextra $(CXXFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/$(CONTROL)/taskspagmo: $(addprefix $(BUILD)/$(CONTROL)/,tasks.o pagmo.o) $(LIBRARY)
	$(CXX) $(LINK) -lpagmo
