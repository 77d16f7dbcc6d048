# `make help` lists the targets. The rules are in mk/ and thrift/build.mk.

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules --no-print-directory

VERSION := $(file < VERSION)
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/hive-native
VENV := $(CACHE)/venv/bin
PYTHON := PYTHONPATH=$(CURDIR)/tests $(VENV)/python
PYTEST := $(VENV)/pytest
# Looked up when a recipe runs, since set-up may be what installs it.
JDK = $$(source scripts/lib/common.sh && java_home 17)

# Recipes print one short line each; V=1 shows the commands.
Q := $(if $(V),,@)

# $(call files_under,FOLDERS,PATTERN)
files_under = $(sort $(if $(wildcard $1),$(shell find $(wildcard $1) -type f -name '$2')))

.PHONY: all help clean
all: build/hive-native.jar build/hive-native.sql ## the jar, its SQL script and hive-tune

help: ## this list
	@sed -nE 's/^([a-z0-9-]+):.*## (.*)/\1\t\2/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 18

clean: ## remove what was built; downloads and benchmark data stay in the cache
	rm -rf build hive-udf/target

# build/setup/PART stands for `scripts/setup.sh PART`.
SETUP_BUILD := build/setup/build
SETUP_TEST := build/setup/test
build/setup/%: $(wildcard scripts/packages/* scripts/runtimes/*)
	$(Q)scripts/setup.sh build $*
	@mkdir -p $(@D) && touch $@

include mk/native.mk mk/fuzz.mk mk/java.mk mk/lint.mk mk/bench.mk
include thrift/build.mk mk/dist.mk mk/test.mk
