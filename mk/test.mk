# End-to-end tests, and `make test`.

.PHONY: test test-e2e
test-e2e: all $(BENCH_TOOLS) | $(SETUP_TEST) ## tests on a real HiveServer2; ARGS go to pytest
	$(Q)$(PYTEST) $(or $(ARGS),tests/e2e)

.PHONY: test-engines test-yarn test-release
ENGINES := hive-2.3.10 hive-3.1.3 hive-4.1.0 spark-3.5.6 spark-4.0.1
test-engines: all $(BENCH_TOOLS) | $(SETUP_TEST) $(addprefix build/setup/,java8 $(ENGINES)) ## the jar on other Hives and on Spark; ARGS='-k 3.1.3'
	$(Q)$(PYTEST) tests/compat $(ARGS)

# The authorizer and the hook of the site in test_rollout.py.
build/site/.compiled: $(wildcard tests/yarn/site/*.java) | build/setup/hive-4.0.1
	$(Q)$(TEST_JAVAC) --release 8 -d $(@D) $^ && touch $@

test-yarn: all $(BENCH_TOOLS) build/site/.compiled | $(SETUP_TEST) ## large counts and a site-wide roll-out, on YARN
	$(Q)$(PYTEST) tests/yarn $(ARGS)

test-release: dist $(BENCH_TOOLS) | $(SETUP_TEST) ## the binaries, the archive and `make install`
	$(Q)$(PYTEST) tests/release $(ARGS)

# `make test` runs these side by side on two cores, so the longest come first.
CHECKS := test-e2e test-tune test-engines test-yarn lint lint-tune test-emulated test-release \
	test-java test-native

# What several checks share is made before they start.
.PHONY: test-prerequisites
test-prerequisites: all $(BENCH_TOOLS) $(SETUP_TEST) $(addprefix build/setup/,hive-4.0.1 java-format checkstyle)

test: ## everything that CI runs
	$(Q)$(MAKE) --silent $(SETUP_TEST)
	$(Q)$(MAKE) --jobs=2 test-prerequisites
	$(Q)scripts/run-checks.sh $(CHECKS)

.PHONY: test-all
test-all: ## `make test` with the cases that are too slow for CI, then test-e2e on Hive 3.1
	$(Q)PYTEST_ADDOPTS='-m "slow or not slow"' $(MAKE) test
	$(Q)$(MAKE) test-e2e ARGS='tests/e2e --hive-version 3.1.3'
