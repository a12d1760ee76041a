// The few macros that every file wants.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_KIND gnu_printf // as MinGW's is; to its gcc, `printf` is Microsoft's
#else
#define PRINTF_KIND printf
#endif

#ifdef __GNUC__
#define PRINTF_LIKE(format_index) __attribute__((format(PRINTF_KIND, format_index, (format_index) + 1)))
#define FALLTHROUGH __attribute__((fallthrough))
#define NOT_INLINE __attribute__((noinline)) // keeps a rare path out of a hot one
#define UNROLLED _Pragma("GCC unroll 24")    // before a loop whose count is a constant once it is inlined
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#else
#define LIKELY(condition) (condition)
#define NOT_INLINE
#define UNROLLED
#define PRINTF_LIKE(format_index)
#define FALLTHROUGH
#endif

// `alignment` need not be a power of two.
static inline uint64_t round_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) / alignment * alignment;
}
