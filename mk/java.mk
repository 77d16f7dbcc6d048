# The jar, its SQL script, and the JUnit tests.

# A build this short is over before the optimising compiler would pay off.
QUICK_COMPILER := -XX:TieredStopAtLevel=1
QUICK_JVM := $(QUICK_COMPILER) -XX:+UseSerialGC
MAVEN = JAVA_HOME=$(JDK) MAVEN_OPTS="$(QUICK_JVM) $${MAVEN_OPTS:-}" \
	mvn --batch-mode --quiet --file hive-udf/pom.xml -Drevision=$(VERSION)

# Folders are prerequisites too, so that removing a source rebuilds the jar.
JAR_SOURCES := $(shell find hive-udf/src/main)

build/resources/hivenative/VERSION: VERSION
	@mkdir -p $(@D) && cp $< $@

# The jar is replaced, not overwritten: a running server may have the old one open.
build/hive-native.jar: hive-udf/pom.xml build/resources/hivenative/VERSION $(JAR_SOURCES) $(LIBRARIES) | $(SETUP_BUILD)
	@echo "MVN $@"
	$(Q)$(MAVEN) compile jar:jar
	$(Q)cp hive-udf/target/hive-native.jar $@.new && mv $@.new $@

build/hive-native.sql: hive-udf/functions.sql
	@mkdir -p $(@D)
	$(Q){ echo "ADD JAR $(CURDIR)/build/hive-native.jar;"; cat $<; } >$@

.PHONY: test-java
test-java: build/hive-native.jar ## the JUnit tests, under -Xcheck:jni; TEST=Class picks one
	@rm -rf hive-udf/target/surefire-reports
	$(Q)$(MAVEN) test $(if $(TEST),-Dtest='$(TEST)') 2>&1 | tee build/test-java.log
	@# The JVM only prints what -Xcheck:jni finds, and Surefire may divert that to a file.
	$(Q)! grep -qrsE 'WARNING in native method|Warning: Calling other JNI|WARNING: JNI local refs' \
		build/test-java.log hive-udf/target/surefire-reports || \
		{ echo "-Xcheck:jni warned: see hive-udf/target/surefire-reports"; false; }
