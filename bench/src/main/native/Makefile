# The delay line, and drivers of the peers that are C libraries. The benchmark runs this, and names its JDK.
OUT := ../../../target/native
FLAGS := -O2 -fPIC -shared -Wall -I$(JDK)/include -I$(JDK)/include/linux -I$(OUT)
PARTS := delay libnorm-driver.so libcyclone-driver.so

.PHONY: $(PARTS)
$(PARTS): %: $(OUT)/%

# Renamed into place, since tests that run side by side may each build it.
$(OUT)/delay: delay.c | $(OUT)
	$(CC) -O2 -Wall -o $@.$$$$ delay.c && mv $@.$$$$ $@

$(OUT)/libnorm-driver.so: norm.cpp jni.cpp driver.h | $(OUT)
	$(CXX) $(FLAGS) -o $@ norm.cpp jni.cpp -lnorm

$(OUT)/libcyclone-driver.so: cyclone.cpp jni.cpp driver.h blob.idl | $(OUT)
	cd $(OUT) && idlc $(CURDIR)/blob.idl && $(CC) -O2 -fPIC -c blob.c
	$(CXX) $(FLAGS) -o $@ cyclone.cpp jni.cpp $(OUT)/blob.o -lddsc

$(OUT):
	mkdir -p $@
