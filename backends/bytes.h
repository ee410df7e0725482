/* Little-endian loads and stores at any alignment, and the compiler hints that kernels use. */
#ifndef TRELLIS_BACKENDS_BYTES_H
#define TRELLIS_BACKENDS_BYTES_H

#include <stdint.h>
#include <string.h>

/* For a function whose arguments are constants at every call, and must be folded into its body. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* For a kernel that is called from many places and gains nothing from being copied into them. */
#define NEVER_INLINE static __attribute__((noinline, unused))

/* For a short loop over an array that should live in registers. */
#define UNROLL _Pragma("GCC unroll 32")

#define ROUND_UP(x, step) (((x) + (step)-1) / (step) * (step))

static inline uint64_t load_le64(const uint8_t *in)
{
    uint64_t x;
    memcpy(&x, in, sizeof x);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    x = __builtin_bswap64(x);
#endif
    return x;
}

static inline void store_le64(uint8_t *out, uint64_t x)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    x = __builtin_bswap64(x);
#endif
    memcpy(out, &x, sizeof x);
}

#endif
