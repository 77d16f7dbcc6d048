# hive-tune: the program, its checks and its benchmark. The top Makefile includes this file.

TUNE := build/tune
TUNE_PACKAGES := thrift_c_glib gio-2.0 json-glib-1.0 libcurl krb5-gssapi
TUNE_INCLUDES = -Ithrift -isystem $(TUNE)/generated \
	$$(pkg-config --cflags $(TUNE_PACKAGES) | sed 's/-I/-isystem /g')
TUNE_FLAGS = -std=c11 -D_GNU_SOURCE -DHN_VERSION='"$(VERSION)"' $(TUNE_INCLUDES) $(WARNINGS)
TUNE_LIBRARIES = -Wl,--as-needed $$(pkg-config --libs $(TUNE_PACKAGES)) -lzookeeper_mt -lm

TUNE_SOURCES := $(call files_under,thrift,*.c)
TUNE_HEADERS := $(call files_under,thrift,*.h)
TUNE_GENERATED := $(addprefix $(TUNE)/generated/,wire_hs2_types.c profiles.c)
TUNE_INPUTS := $(TUNE_GENERATED) $(TUNE)/generated/functions.inc
TUNE_SUITES := $(patsubst tests/tune/%.c,$(TUNE)/%,$(wildcard tests/tune/test_*.c))
TUNE_FUZZERS := $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/tune_*.c))

all: build/hive-tune

$(TUNE)/generated/wire_hs2_types.c: thrift/client/hs2.thrift thrift/client/finalizers.sed | $(SETUP_BUILD)
	@mkdir -p $(@D) && echo "THRIFT $<"
	$(Q)thrift -nowarn -gen c_glib -out $(@D) $<
	$(Q)sed -i -f thrift/client/finalizers.sed $@

$(TUNE)/generated/profiles.c: thrift/profiles/profiles.xml $(wildcard thrift/profiles/*.conf) | $(SETUP_BUILD)
	@mkdir -p $(@D)
	$(Q)glib-compile-resources --generate-source --sourcedir=$(<D) --target=$@ $<

$(TUNE)/generated/functions.inc: hive-udf/functions.sql
	@mkdir -p $(@D)
	$(Q)sed -nE "s/^CREATE TEMPORARY FUNCTION (\w+) AS '(.*)';/{\"\1\", \"\2\"},/p" $< >$@

# $(call tune_objects,VARIANT): everything but main().
tune_objects = $(patsubst %.c,$(TUNE)/$1/%.o,$(filter-out %/main.c,$(TUNE_SOURCES)) $(TUNE_GENERATED))

# $(call tune_variant,VARIANT,COMPILER). Generated code is not held to our warnings.
define tune_variant
$(TUNE)/$1/%.o: %.c | $(TUNE_INPUTS)
	@mkdir -p $$(@D) && echo "CC $$< ($1)"
	$$(Q)$2 $$(TUNE_FLAGS) $$(if $$(filter build/%,$$<),-w) -MD -MP -c $$< -o $$@
endef
$(eval $(call tune_variant,release,$(CC) -O2 -g -D_FORTIFY_SOURCE=2 -fstack-protector-strong))
$(eval $(call tune_variant,asan,$(CC) $$(SANITIZE)))
$(eval $(call tune_variant,fuzz,clang-14 $$(SANITIZE) -fsanitize=fuzzer-no-link))

build/hive-tune: $(TUNE)/release/thrift/cli/main.o $(call tune_objects,release)
	@echo "LINK $@"
	$(Q)$(CC) $^ $(TUNE_LIBRARIES) -o $@

build/hive-tune-asan: $(TUNE)/asan/thrift/cli/main.o $(call tune_objects,asan)
	$(Q)$(CC) $(SANITIZE) $^ $(TUNE_LIBRARIES) -o $@

$(TUNE)/test_%: $(TUNE)/asan/tests/tune/test_%.o $(call tune_objects,asan) | $(SETUP_TEST)
	$(Q)$(CC) $(SANITIZE) $^ $(TUNE_LIBRARIES) -lcmocka -o $@

$(TUNE)/replay_%: $(TUNE)/asan/tests/fuzz/%.o $(TUNE)/asan/tests/tune/replay.o $(call tune_objects,asan)
	$(Q)$(CC) $(SANITIZE) $^ $(TUNE_LIBRARIES) -o $@

$(TUNE)/fuzz_%: $(TUNE)/fuzz/tests/fuzz/%.o $(call tune_objects,fuzz) | $(SETUP_TEST)
	$(Q)clang-14 $(SANITIZE) -fsanitize=fuzzer $^ $(TUNE_LIBRARIES) -o $@

# GLib's own allocator would hide leaks, and its warnings are our mistakes.
TUNE_STRICT := G_SLICE=always-malloc G_DEBUG=fatal-warnings
# In HTTP mode HiveServer2 listens on every interface, so these tests get a network of their own.
TUNE_ISOLATED := unshare --net --map-root-user bash -c 'ip link set lo up && exec "$$@"' -

.PHONY: test-tune test-tune-unit test-tune-e2e lint-tune fuzz-tune bench-tune install-tune
test-tune: test-tune-unit test-tune-e2e ## hive-tune's tests; ARGS go to pytest

test-tune-unit: $(TUNE_SUITES) $(TUNE_FUZZERS:%=$(TUNE)/replay_%)
	$(Q)for suite in $(TUNE_SUITES); do $(TUNE_STRICT) $$suite; done
	$(Q)for name in $(TUNE_FUZZERS); do $(TUNE_STRICT) $(TUNE)/replay_$$name tests/fuzz/corpus/$$name/*; done

test-tune-e2e: build/hive-tune build/hive-tune-asan build/hive-native.jar \
		| $(SETUP_TEST) $(addprefix build/setup/,hive-4.0.1 beeline-3.1.3 ldap)
	$(Q)$(TUNE_STRICT) $(if $(HIVE_PORT),,$(TUNE_ISOLATED)) $(PYTEST) $(or $(ARGS),tests/tune)

fuzz-tune: $(TUNE_FUZZERS:%=$(TUNE)/fuzz_%) ## fuzz hive-tune's parsers, FUZZ_SECONDS each
	$(Q)for name in $(TUNE_FUZZERS); do mkdir -p build/fuzz/corpus/$$name; \
		$(TUNE_STRICT) $(TUNE)/fuzz_$$name $(FUZZ_FLAGS) build/fuzz/corpus/$$name tests/fuzz/corpus/$$name; done

lint-tune: $(patsubst %,$(TUNE)/lint/%.tidy,$(TUNE_SOURCES) $(wildcard tests/tune/*.c tests/fuzz/tune_*.c))

# The analyzer does not know g_autoptr, and takes each for a leak. LeakSanitizer covers that.
$(TUNE)/lint/%.tidy: % .clang-tidy $(TUNE_HEADERS) | $(TUNE_INPUTS) $(SETUP_TEST)
	@echo "LINT clang-tidy $<"
	$(Q)$(CLANG_TIDY) --quiet --checks=-clang-analyzer-unix.Malloc $< -- $(TUNE_FLAGS) -fno-caret-diagnostics
	$(STAMP)

bench-tune: build/hive-tune build/bench/generate | $(SETUP_TEST) build/setup/beeline-3.1.3 ## hive-tune beside beeline, and what --tune gains
	$(Q)$(PYTHON) tests/tune/benchmark.py $(ARGS)

PREFIX ?= /usr/local
install-tune: build/hive-tune ## hive-tune with its man page, completion and profiles, under PREFIX
	$(Q)install -D build/hive-tune "$(DESTDIR)$(PREFIX)/bin/hive-tune"
	$(Q)install -D -m 644 thrift/hive-tune.1 "$(DESTDIR)$(PREFIX)/share/man/man1/hive-tune.1"
	$(Q)install -D -m 644 thrift/completion.sh "$(DESTDIR)$(PREFIX)/share/bash-completion/completions/hive-tune"
	$(Q)install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/hive-tune/profiles" thrift/profiles/*.conf

-include $(call files_under,$(TUNE),*.d)
