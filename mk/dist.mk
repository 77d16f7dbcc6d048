# Installing, and the release archive.

PREFIX ?= /usr/local
# hive-tune looks for the jar beside itself, so the two share a folder.
PLUGIN_FOLDER = $(PREFIX)/lib/hive-native
# What the installed SQL script adds.
JAR_URI ?= $(PLUGIN_FOLDER)/hive-native.jar

.PHONY: install dist
install: all install-tune ## the jar, the SQL scripts and hive-tune; honours PREFIX and DESTDIR
	$(Q)install -D -m 644 -t "$(DESTDIR)$(PLUGIN_FOLDER)" build/hive-native.jar hive-udf/functions.sql
	$(Q){ echo 'ADD JAR $(JAR_URI);'; cat hive-udf/functions.sql; } \
		| install -m 644 /dev/stdin "$(DESTDIR)$(PLUGIN_FOLDER)/hive-native.sql"
	$(Q)mv "$(DESTDIR)$(PREFIX)/bin/hive-tune" "$(DESTDIR)$(PLUGIN_FOLDER)"
	$(Q)ln -s ../lib/hive-native/hive-tune "$(DESTDIR)$(PREFIX)/bin/hive-tune"
	$(Q)install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/doc/hive-native" LICENSE $(wildcard *.md)
	$(Q)install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/doc/hive-native/docs" docs/*.md

RELEASE := hive-native-$(VERSION)

# The archive cannot know where the server will find the jar, so its script takes a variable.
dist: all ## build/hive-native-VERSION.tar.gz, which needs no root and no libraries
	$(Q)rm -rf build/dist
	$(Q)$(MAKE) install DESTDIR=build/dist PREFIX=/$(RELEASE) 'JAR_URI=$$$${hivevar:jar}'
	$(Q)scripts/bundle-libraries.sh build/dist/$(RELEASE)
	$(Q)cd build/dist/$(RELEASE) && find . -type f -print0 | sort -z | xargs -0 sha256sum >../SHA256SUMS \
		&& mv ../SHA256SUMS .
	$(Q)tar -czf build/$(RELEASE).tar.gz --owner=0 --group=0 --sort=name -C build/dist $(RELEASE)
	$(Q)cd build && sha256sum $(RELEASE).tar.gz | tee $(RELEASE).tar.gz.sha256
