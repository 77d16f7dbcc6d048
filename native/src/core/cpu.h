/* Chooses the instruction set at run time. Every SIMD kernel has a portable twin. */
#ifndef HN_CORE_CPU_H
#define HN_CORE_CPU_H

#include <stdbool.h>

#ifdef __x86_64__
#define HN_TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#endif

#define HN_ALWAYS_INLINE static inline __attribute__((always_inline))
#define HN_LIKELY(condition) __builtin_expect(!!(condition), 1)

/* Whether functions marked HN_TARGET_AVX2 may run. */
bool hn_use_avx2(void);

/* Lets tests compare the twins on one machine. Not for use while kernels run. */
void hn_force_portable(bool portable);

/* "avx2" or "portable". */
const char *hn_instruction_set(void);

#endif
