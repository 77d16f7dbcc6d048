# The JNI library, and the kernels' unit tests.

KERNEL_SOURCES := $(call files_under,native/src,*.c)
JNI_SOURCES := $(wildcard jni/*.c)

WARNINGS := -Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Werror
SANITIZE := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
NATIVE_FLAGS := -std=c11 -D_GNU_SOURCE -DXXH_INLINE_ALL -DHN_VERSION='"$(VERSION)"' \
	-Inative/src -isystem build/include $(WARNINGS)
# No -march: the kernels choose their SIMD forms at run time.
RELEASE_FLAGS := -O3 -g -fPIC -fvisibility=hidden -fno-omit-frame-pointer -ffile-prefix-map=$(CURDIR)=.
NATIVE_INPUTS := build/include/.copied mk/native.mk VERSION

# Zig's Clang links against the symbols of an old glibc, for any architecture.
ARCHES ?= x86_64 aarch64
portable_cc = $(VENV)/python -m ziglang cc -target $1-linux-gnu.2.17

# A cross build must not see /usr/include, so the portable headers that it needs are copied.
build/include/.copied: | $(SETUP_BUILD)
	@mkdir -p $(@D)
	$(Q)cp /usr/include/{xxhash,cmocka}.h $(JDK)/include/{jni,linux/jni_md}.h $(@D) && touch $@

define architecture_rules
build/obj/$1/%.o: %.c $(NATIVE_INPUTS)
	@mkdir -p $$(@D) && echo "CC $1 $$<"
	$(Q)$(call portable_cc,$1) $$(NATIVE_FLAGS) $$(RELEASE_FLAGS) -MMD -MP -MF $$(@:.o=.d) -c $$< -o $$@

# An old glibc has close() and others in libpthread too, where Zig looks first. Naming its stub of
# libc keeps that library out of ours. On its first run Zig also prints the making of that stub.
build/obj/$1/libc.so: build/obj/$1/native/src/core/context.o
	$(Q)cp "$$$$($(call portable_cc,$1) -v -shared $$< -o $$@ 2>&1 \
		| grep -o '/[^ ]*/libc\.so\.6' | tail -n 1)" $$@

build/resources/hivenative/lib/linux-$1/libhivenative.so: mk/exports.map build/obj/$1/libc.so \
		$(patsubst %.c,build/obj/$1/%.o,$(KERNEL_SOURCES) $(JNI_SOURCES))
	@mkdir -p $$(@D) && echo "LD $$@"
	$(Q)$(call portable_cc,$1) -shared -g -Wl,--version-script=$$< -Wl,-z,defs,-z,now,-z,noexecstack \
		$$(filter %.o,$$^) build/obj/$1/libc.so -o $$@
endef
$(foreach arch,x86_64 aarch64,$(eval $(call architecture_rules,$(arch))))

LIBRARIES := $(ARCHES:%=build/resources/hivenative/lib/linux-%/libhivenative.so)

# Each tests/native/test_NAME.c is a program; `make test-native-NAME` runs one.
NATIVE_TESTS := $(patsubst tests/native/test_%.c,%,$(wildcard tests/native/test_*.c))
NATIVE_TEST_SHARED := $(KERNEL_SOURCES) $(wildcard tests/native/support/*.c)

build/obj/sanitized/%.o: %.c $(NATIVE_INPUTS)
	@mkdir -p $(@D) && echo "CC sanitized $<"
	$(Q)$(CC) $(NATIVE_FLAGS) -Itests/native $(SANITIZE) -MMD -MP -c $< -o $@

build/tests/sanitized/test_%: build/obj/sanitized/tests/native/test_%.o \
		$(NATIVE_TEST_SHARED:%.c=build/obj/sanitized/%.o)
	@mkdir -p $(@D)
	$(Q)$(CC) $(SANITIZE) $^ -lcmocka -lm -pthread -o $@

.PHONY: test-native
test-native: $(NATIVE_TESTS:%=test-native-%) ## the kernels' tests, under ASan and UBSan
test-native-%: build/tests/sanitized/test_%
	$(Q)$<

# The same tests on the objects that we ship, with glibc 2.17, on emulated CPUs: an Arm, and an
# x86-64 from before AVX2.
EMULATED_CPU_x86_64 := Nehalem
EMULATED_CPU_aarch64 := cortex-a53
emulate = qemu-$1 -cpu $(EMULATED_CPU_$1) -L $(CACHE)/glibc-$1/$1-conda-linux-gnu/sysroot \
	-E LD_LIBRARY_PATH=/lib64
exchange = $(call emulate,$1) build/tests/$1/exchange
CMOCKA_FLAGS := -w -O1 -fno-sanitize=undefined -D_GNU_SOURCE -I$(CACHE)/cmocka/include \
	$(patsubst %,-DHAVE_%,SIGNAL_H INTTYPES_H STRINGS_H MALLOC_H SIGLONGJMP STRSIGNAL)

define emulation_rules
build/obj/$1/tests/%.o: NATIVE_FLAGS += -Itests/native

build/obj/$1/cmocka.o: | build/setup/old-glibc
	@mkdir -p $$(@D)
	$(Q)$(call portable_cc,$1) $(CMOCKA_FLAGS) -c $(CACHE)/cmocka/src/cmocka.c -o $$@

build/tests/$1/%: build/obj/$1/tests/native/%.o build/obj/$1/cmocka.o \
		$(NATIVE_TEST_SHARED:%.c=build/obj/$1/%.o)
	@mkdir -p $$(@D)
	$(Q)$(call portable_cc,$1) $$^ -lm -pthread -o $$@

test-$1-%: build/tests/$1/test_% | $(SETUP_TEST)
	$(Q)$(call emulate,$1) $$<
endef
$(foreach arch,x86_64 aarch64,$(eval $(call emulation_rules,$(arch))))

.PHONY: test-emulated test-exchange
test-exchange: build/tests/x86_64/exchange build/tests/aarch64/exchange | $(SETUP_TEST)
	$(Q)$(call exchange,x86_64) write | $(call exchange,aarch64) read
	$(Q)$(call exchange,aarch64) write | $(call exchange,x86_64) read

test-emulated: test-exchange $(NATIVE_TESTS:%=test-x86_64-%) $(NATIVE_TESTS:%=test-aarch64-%) ## the kernels' tests on Arm and without AVX2, under qemu

-include $(call files_under,build/obj,*.d)
