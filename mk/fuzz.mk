# Fuzzers for the plugin's parsers. `make test-native` and `make test-java` replay their corpus.

FUZZ_FLAGS = -max_total_time=$(or $(FUZZ_SECONDS),60) -verbosity=0 -print_final_stats=1 -artifact_prefix=build/fuzz/
KERNEL_FUZZERS := $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/kernel_*.c))
seeds_of = tests/fuzz/corpus/$1 $(if $(filter kernel_stored,$1),tests/samples)

build/obj/fuzz/%.o: %.c $(NATIVE_INPUTS) | $(SETUP_TEST)
	@mkdir -p $(@D) && echo "CC fuzz $<"
	$(Q)clang-14 $(NATIVE_FLAGS) -Itests/native $(SANITIZE) -fsanitize=fuzzer-no-link -MMD -MP -c $< -o $@

build/fuzz/fuzz_%: build/obj/fuzz/tests/fuzz/%.o $(KERNEL_SOURCES:%.c=build/obj/fuzz/%.o)
	@mkdir -p $(@D)
	$(Q)clang-14 $(SANITIZE) -fsanitize=fuzzer $^ -o $@

build/fuzz/replay_%: tests/tune/replay.c build/obj/sanitized/tests/fuzz/%.o \
		$(KERNEL_SOURCES:%.c=build/obj/sanitized/%.o)
	@mkdir -p $(@D)
	$(Q)$(CC) $(SANITIZE) $^ $$(pkg-config --cflags --libs glib-2.0) -o $@

.PHONY: fuzz-kernels
fuzz-kernels: $(KERNEL_FUZZERS:%=fuzz-%) ## fuzz the readers of sets, bitmaps and partials, FUZZ_SECONDS each
fuzz-kernel_%: build/fuzz/fuzz_kernel_%
	@mkdir -p build/fuzz/corpus/$*
	$(Q)$< $(FUZZ_FLAGS) build/fuzz/corpus/$* $(call seeds_of,kernel_$*)

.PHONY: fuzz-order
fuzz-order: build/hive-native.jar | build/setup/jazzer build/setup/hive-4.0.1 ## fuzz native_top_n's order text for FUZZ_SECONDS
	@mkdir -p build/fuzz/corpus/order_text
	$(Q)$(MAVEN) test-compile
	$(Q)$(JDK)/bin/java -XX:+UseSerialGC -Xmx512m \
		-cp "$$(<$(CACHE)/jazzer.classpath):$<:hive-udf/target/test-classes:$$(<$(CACHE)/hive-4.0.1.classpath)" \
		com.code_intelligence.jazzer.Jazzer --target_class=hivenative.topn.OrderTextTest \
		'--instrumentation_includes=hivenative.**' --reproducer_path=build/fuzz \
		$(FUZZ_FLAGS) build/fuzz/corpus/order_text $(call seeds_of,order_text)

test-native: $(KERNEL_FUZZERS:%=replay-%)
replay-kernel_%: build/fuzz/replay_kernel_%
	$(Q)$< $(addsuffix /*,$(call seeds_of,kernel_$*))
