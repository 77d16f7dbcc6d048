# The demo and the benchmarks. Their programs take further options in ARGS.

TEST_JAVAC = $(JDK)/bin/javac -Xlint:all,-path,-classfile -Werror -proc:none \
	-cp "$$(<$(CACHE)/hive-4.0.1.classpath)"

# A launcher for the data generator.
build/bench/generate: $(wildcard tests/bench/generator/*.java) | build/setup/hive-4.0.1
	@mkdir -p $(@D) && echo "JAVAC $@"
	$(Q)$(TEST_JAVAC) -d $(@D) $^
	$(Q)printf '#!/usr/bin/env bash\nexec %q -XX:+UseParallelGC -Xmx2g -cp %q:"$$(<%q)" Generate "$$@"\n' \
		$(JDK)/bin/java $(CURDIR)/$(@D) $(CACHE)/hive-4.0.1.classpath >$@ && chmod +x $@

BENCH_TOOLS := build/hive-native.jar build/bench/generate

.PHONY: demo bench
demo: $(BENCH_TOOLS) ## two queries on a local Hive, without the plugin and with it
	$(Q)$(PYTHON) -m bench.demo $(or $(SCALE),0.25)

bench: $(BENCH_TOOLS) build/hive-tune ## Hive's best plan, the scan and ours; SCALE=0.1 WORKLOADS='A B width sets' ARGS=--help
	$(Q)set -f; $(PYTHON) -m bench --scale $(or $(SCALE),1) $(WORKLOADS) $(ARGS)

.PHONY: bench-cluster
bench-cluster: $(BENCH_TOOLS) ## large counts on YARN; SCALE=0.1 WORKLOADS='strings A F+ join 30M 300M 3B'
	$(Q)$(PYTHON) -m bench.cluster --scale $(or $(SCALE),1) $(WORKLOADS) $(ARGS)

# The objects that we ship, behind the entry points of tests/bench/kernels.
HOST_ARCH := $(shell uname -m)
build/bench/libkernels.so: $(patsubst %.c,build/obj/$(HOST_ARCH)/%.o,$(KERNEL_SOURCES) $(wildcard tests/bench/kernels/*.c))
	@mkdir -p $(@D)
	$(Q)$(call portable_cc,$(HOST_ARCH)) -shared -g -Wl,-z,defs $^ -o $@

.PHONY: bench-kernels
bench-kernels: build/bench/libkernels.so | build/setup/peers ## the kernels beside DuckDB and ClickHouse; SCALE, WORKLOADS, ARGS
	$(Q)set -f; $(PYTHON) -m bench.kernels.driver --scale $(or $(SCALE),1) $(WORKLOADS) $(ARGS)

# The heap is resident from the start, and little is compiled, so that any growth is a leak.
.PHONY: soak
soak: $(BENCH_TOOLS) ## 1,000 queries over 100 sessions, watching the server's resources; ARGS=--help
	$(Q)LOCAL_HIVE_JAVA_OPTS='-XX:NativeMemoryTracking=summary -Xms1500m -XX:+AlwaysPreTouch $(QUICK_COMPILER)' \
		$(PYTHON) -m bench.soak $(ARGS)

# Roaring's jar comes first, since Hive's holds an older copy.
ROARING_CLASS_PATH = "$$(<$(CACHE)/roaring.classpath):build/hive-native.jar:$$(<$(CACHE)/hive-4.0.1.classpath)"

.PHONY: bench-roaring
bench-roaring: build/hive-native.jar | build/setup/roaring build/setup/hive-4.0.1 ## the size and the algebra of stored sets beside Java Roaring
	$(Q)$(TEST_JAVAC) -cp $(ROARING_CLASS_PATH) -d build/bench tests/bench/roaring/*.java
	$(Q)$(JDK)/bin/java -XX:+UseParallelGC -Xms3g -Xmx3g -cp build/bench:$(ROARING_CLASS_PATH) BesideRoaring
