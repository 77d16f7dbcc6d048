/* Chooses the instruction set at run time. Every SIMD kernel has a portable twin. */
#ifndef HN_CORE_CPU_H
#define HN_CORE_CPU_H

#include <stdbool.h>

#ifdef __x86_64__
#define HN_AVX2_FEATURES "avx2,bmi,bmi2,popcnt"
/* Clang 18 to 20 name the wide registers apart from the instructions. */
#if __clang_major__ >= 18 && __clang_major__ <= 20
#define HN_AVX512_FEATURES ",avx512f,avx512dq,avx512bw,avx512vl,evex512"
#else
#define HN_AVX512_FEATURES ",avx512f,avx512dq,avx512bw,avx512vl"
#endif
#define HN_TARGET_AVX2 __attribute__((target(HN_AVX2_FEATURES)))
#define HN_TARGET_AVX512 __attribute__((target(HN_AVX2_FEATURES HN_AVX512_FEATURES)))
#endif

#define HN_ALWAYS_INLINE static inline __attribute__((always_inline))
#define HN_LIKELY(condition) __builtin_expect(!!(condition), 1)

/* Each level has all that those before it have. */
typedef enum { HN_PORTABLE, HN_AVX2, HN_AVX512 } hn_simd;

/* Whether functions marked with that level's HN_TARGET may run. */
bool hn_may_use(hn_simd level);

/* Lets tests compare the twins on one machine. Not for use while kernels run. */
void hn_limit_simd(hn_simd level);

/* "avx512", "avx2" or "portable". */
const char *hn_instruction_set(void);

#endif
