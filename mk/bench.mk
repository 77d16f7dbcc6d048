# The demo and the benchmarks. Their programs take further options in ARGS.

HIVE_CLASS_PATH := $$(<$(CACHE)/hive-4.0.1.classpath)

# A launcher for the data generator.
build/bench/generate: $(wildcard tests/bench/generator/*.java) | build/setup/hive-4.0.1
	@mkdir -p $(@D) && echo "JAVAC $@"
	$(Q)$(JDK)/bin/javac -Xlint:all,-path -Werror -proc:none -cp "$(HIVE_CLASS_PATH)" -d $(@D) $^
	$(Q)printf '#!/usr/bin/env bash\nexec %q -XX:+UseParallelGC -Xmx2g -cp %q:"$$(<%q)" Generate "$$@"\n' \
		$(JDK)/bin/java $(CURDIR)/$(@D) $(CACHE)/hive-4.0.1.classpath >$@ && chmod +x $@

BENCH_TOOLS := build/hive-native.jar build/bench/generate

.PHONY: demo bench
demo: $(BENCH_TOOLS) ## one query on a local Hive, without the plugin and with it
	$(Q)$(PYTHON) -m bench.demo $(or $(SCALE),0.4)

bench: $(BENCH_TOOLS) ## Hive's best plan, the scan and ours; SCALE=0.1 WORKLOADS='A B' ARGS=--help
	$(Q)set -f; $(PYTHON) -m bench --scale $(or $(SCALE),1) $(WORKLOADS) $(ARGS)

.PHONY: bench-cluster
bench-cluster: $(BENCH_TOOLS) ## large counts on YARN; SCALE=0.1 WORKLOADS='strings A 30M 300M 3B'
	$(Q)$(PYTHON) -m bench.cluster --scale $(or $(SCALE),1) $(WORKLOADS) $(ARGS)
