#include "core/cpu.h"

static bool avx2_present;
static bool forced_portable;

#ifdef __x86_64__
#include <cpuid.h>

__attribute__((constructor)) static void detect_avx2(void) {
    const unsigned basic = bit_OSXSAVE | bit_AVX | bit_POPCNT;
    const unsigned extended = bit_AVX2 | bit_BMI | bit_BMI2;
    const unsigned sse_and_avx_state = 6;
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || (ecx & basic) != basic) {
        return;
    }
    /* The system must save the wide registers too. */
    __asm__ volatile("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
    avx2_present = (eax & sse_and_avx_state) == sse_and_avx_state &&
                   __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & extended) == extended;
}
#endif

bool hn_use_avx2(void) {
    return avx2_present && !forced_portable;
}

void hn_force_portable(bool portable) {
    forced_portable = portable;
}

const char *hn_instruction_set(void) {
    return hn_use_avx2() ? "avx2" : "portable";
}
