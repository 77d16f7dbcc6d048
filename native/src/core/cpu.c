#include "core/cpu.h"

static hn_simd present;
static hn_simd allowed = HN_AVX512;

#ifdef __x86_64__
#include <cpuid.h>

static bool has_all(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

__attribute__((constructor)) static void detect_simd(void) {
    const unsigned avx_state = 0x06;
    const unsigned avx512_state = 0xe0;
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) ||
        !has_all(ecx, bit_OSXSAVE | bit_AVX | bit_POPCNT)) {
        return;
    }
    /* The system must save the wide registers too. */
    unsigned saved = 0;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
    if (!has_all(saved, avx_state) || !__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) ||
        !has_all(ebx, bit_AVX2 | bit_BMI | bit_BMI2)) {
        return;
    }
    /* Processors from before VBMI2 lower their clock for AVX-512, which would slow the JVM. */
    const bool has_avx512 = has_all(saved, avx512_state) && has_all(ecx, bit_AVX512VBMI2) &&
                            has_all(ebx, bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL);
    present = has_avx512 ? HN_AVX512 : HN_AVX2;
}
#endif

bool hn_may_use(hn_simd level) {
    return level <= present && level <= allowed;
}

void hn_limit_simd(hn_simd level) {
    allowed = level;
}

const char *hn_instruction_set(void) {
    return hn_may_use(HN_AVX512) ? "avx512" : hn_may_use(HN_AVX2) ? "avx2" : "portable";
}
