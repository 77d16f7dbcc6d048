# Formatters and linters. Each looks only at the files that changed since it last passed.

CLANG_FORMAT := clang-format-14
CLANG_TIDY := clang-tidy-14

SOURCE_FOLDERS := native jni thrift hive-udf/src tests scripts
C_FILES := $(call files_under,$(SOURCE_FOLDERS),*.[ch])
JAVA_FILES := $(call files_under,$(SOURCE_FOLDERS),*.java)
PYTHON_FILES := $(call files_under,$(SOURCE_FOLDERS),*.py)
SHELL_FILES := $(call files_under,$(SOURCE_FOLDERS),*.sh) .ci/run
TIDY_FILES := $(filter native/%.c jni/%.c tests/native/%.c tests/fuzz/kernel_%.c tests/bench/kernels/%.c,$(C_FILES))

# $(call java_tool,NAME) starts a JVM on the class path of scripts/runtimes/NAME.xml.
java_tool = $(JDK)/bin/java $(QUICK_JVM) -cp "$$(<$(CACHE)/$1.classpath)"
JAVA_FORMAT = $(call java_tool,java-format) \
	$(foreach part,api code file main parser tree util,--add-exports=jdk.compiler/com.sun.tools.javac.$(part)=ALL-UNNAMED) \
	com.google.googlejavaformat.java.Main

# $(call changed,FILES): those newer than the stamp, or all of them when a setting changed.
changed = $(if $(filter-out $1,$?),$1,$?)
STAMP = @mkdir -p $(@D) && touch $@

.PHONY: format lint lint-c lint-java lint-python lint-shell
format: $(addprefix build/format/,c java python) ## format C, Java and Python in place
lint: lint-shell lint-python lint-java lint-c ## every formatter's check and every linter
lint-c: build/lint/c-format $(TIDY_FILES:%=build/lint/%.tidy)
lint-java: build/lint/java
lint-python: build/lint/python
lint-shell: build/lint/shell

build/format/c: $(C_FILES) .clang-format | $(SETUP_TEST)
	$(Q)$(CLANG_FORMAT) -i $(call changed,$(C_FILES))
	$(STAMP)

build/format/java: $(JAVA_FILES) | build/setup/java-format
	$(Q)$(JAVA_FORMAT) --replace $?
	$(STAMP)

build/format/python: $(PYTHON_FILES) pyproject.toml | $(SETUP_TEST)
	$(Q)$(VENV)/ruff check --quiet --select I --fix $(PYTHON_FILES)
	$(Q)$(VENV)/ruff format --quiet $(PYTHON_FILES)
	$(STAMP)

build/lint/c-format: $(C_FILES) .clang-format | $(SETUP_TEST)
	@echo "LINT clang-format"
	$(Q)$(CLANG_FORMAT) --dry-run --Werror $(call changed,$(C_FILES))
	$(STAMP)

build/lint/%.tidy: % .clang-tidy $(NATIVE_INPUTS) | $(SETUP_TEST)
	@mkdir -p $(@D) && echo "LINT clang-tidy $<"
	$(Q)$(CC) $(NATIVE_FLAGS) -Itests/native -MM -MP -MT $@ -MF $@.d $<
	$(Q)$(CLANG_TIDY) --quiet $< -- $(NATIVE_FLAGS) -Itests/native -fno-caret-diagnostics
	$(STAMP)

build/lint/java: $(JAVA_FILES) checkstyle.xml | build/setup/java-format build/setup/checkstyle
	@echo "LINT google-java-format, Checkstyle"
	$(Q)$(JAVA_FORMAT) --dry-run --set-exit-if-changed $(call changed,$(JAVA_FILES))
	$(Q)$(call java_tool,checkstyle) com.puppycrawl.tools.checkstyle.Main \
		-c checkstyle.xml $(call changed,$(JAVA_FILES))
	$(STAMP)

build/lint/python: $(PYTHON_FILES) pyproject.toml | $(SETUP_TEST)
	@echo "LINT ruff, mypy"
	$(Q)$(VENV)/ruff format --quiet --diff $(PYTHON_FILES)
	$(Q)$(VENV)/ruff check --quiet $(PYTHON_FILES)
	$(Q)$(VENV)/mypy --no-error-summary
	$(STAMP)

build/lint/shell: $(SHELL_FILES) | $(SETUP_TEST)
	@echo "LINT shellcheck"
	$(Q)shellcheck --external-sources $(SHELL_FILES)
	$(STAMP)

-include $(call files_under,build/lint,*.d)
