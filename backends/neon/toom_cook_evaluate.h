/*
 * The evaluation of four-way Toom-Cook, after Song, Kim and Seo (2021). A polynomial of 256
 * coefficients is a0 + a1 y + a2 y^2 + a3 y^3, with y = x^64, and is evaluated at seven values of
 * y.
 *
 * Only the low 13 bits of an input count, but every point keeps all 16: interpolation divides by up
 * to 8, so the seven values must be those of one polynomial modulo 2^16.
 */
#ifndef TRELLIS_NEON_TOOM_COOK_EVALUATE_H
#define TRELLIS_NEON_TOOM_COOK_EVALUATE_H

#include <stddef.h>

#include "backends/neon/vector.h"

#define TOOM_PART ((size_t)64)

/* The values at 1/2 and -1/2 are multiplied by 8. */
enum toom_point {
    AT_ZERO,
    AT_ONE,
    AT_MINUS_ONE,
    AT_HALF,
    AT_MINUS_HALF,
    AT_TWO,
    AT_INFINITY,
    TOOM_POINTS
};

/* Keeps a multiplier in a register, so that one MLA is not rewritten as shifts and additions. */
ALWAYS_INLINE vec16 toom_factor(uint16_t factor)
{
    vec16 x = vdupq_n_u16(factor);
    PIN(x);
    return x;
}

/* Eight coefficients of each point. */
ALWAYS_INLINE void toom_evaluate_vector(uint16_t *restrict out, const uint16_t *restrict in)
{
    const vec16 a0 = vec16_load(in);
    const vec16 a1 = vec16_load(in + TOOM_PART);
    const vec16 a2 = vec16_load(in + 2 * TOOM_PART);
    const vec16 a3 = vec16_load(in + 3 * TOOM_PART);
    const vec16 even = a0 + a2;
    const vec16 odd = a1 + a3;
    const vec16 half_even = (a0 << 3) + (a2 + a2);
    const vec16 half_odd = (a1 << 2) + a3;

    vec16_store(out + AT_ZERO * TOOM_PART, a0);
    vec16_store(out + AT_ONE * TOOM_PART, even + odd);
    vec16_store(out + AT_MINUS_ONE * TOOM_PART, even - odd);
    vec16_store(out + AT_HALF * TOOM_PART, half_even + half_odd);
    vec16_store(out + AT_MINUS_HALF * TOOM_PART, half_even - half_odd);
    vec16_store(out + AT_TWO * TOOM_PART, a0 + (a1 << 1) + (a2 << 2) + (a3 << 3));
    vec16_store(out + AT_INFINITY * TOOM_PART, a3);
}

/* `out` takes the points one after another, each of TOOM_PART coefficients. */
NEVER_INLINE void toom_evaluate_plain(uint16_t *restrict out, const uint16_t *restrict in)
{
    UNROLL
    for (size_t i = 0; i < TOOM_PART; i += VEC16_LANES)
        toom_evaluate_vector(out + i, in + i);
}

/* A word in a general-purpose register holds four coefficients. */
#define TOOM_EACH(x) ((x)*UINT64_C(0x0001000100010001))
#define TOOM_TOP TOOM_EACH(0x8000)

/* The low 13 bits of four coefficients. Small sums of those cannot carry into a neighbour. */
ALWAYS_INLINE uint64_t toom_load_word(const uint16_t *in)
{
    uint64_t word;
    memcpy(&word, in, sizeof word);
    __asm__("" : "+r"(word)); /* or the compiler gathers the words into vectors */
    return word & TOOM_EACH(0x1fff);
}

ALWAYS_INLINE void toom_store_word(uint16_t *out, uint64_t word)
{
    memcpy(out, &word, sizeof word);
}

/* 2x + y modulo 2^16 in each lane. The top bits are added apart, without a carry. */
ALWAYS_INLINE uint64_t toom_twice_plus(uint64_t x, uint64_t y)
{
    return (((x & TOOM_EACH(0x3fff)) << 1) + (y & ~TOOM_TOP)) ^ (((x << 1) ^ y) & TOOM_TOP);
}

/* 2x - y likewise. A one in each top bit absorbs the borrow. */
ALWAYS_INLINE uint64_t toom_twice_minus(uint64_t x, uint64_t y)
{
    return ((((x & TOOM_EACH(0x3fff)) << 1) | TOOM_TOP) - (y & ~TOOM_TOP)) ^
           (((x << 1) ^ ~y) & TOOM_TOP);
}

/* Four coefficients of each point. No plain sum here exceeds 5 * 2^13. */
ALWAYS_INLINE void toom_evaluate_word(uint16_t *restrict out, const uint16_t *restrict in)
{
    const uint64_t a0 = toom_load_word(in);
    const uint64_t a1 = toom_load_word(in + TOOM_PART);
    const uint64_t a2 = toom_load_word(in + 2 * TOOM_PART);
    const uint64_t a3 = toom_load_word(in + 3 * TOOM_PART);
    const uint64_t even = a0 + a2;
    const uint64_t odd = a1 + a3;

    toom_store_word(out + AT_ZERO * TOOM_PART, a0);
    toom_store_word(out + AT_ONE * TOOM_PART, even + odd);
    toom_store_word(out + AT_MINUS_ONE * TOOM_PART, ((even | TOOM_TOP) - odd) ^ TOOM_TOP);
    toom_store_word(out + AT_HALF * TOOM_PART, toom_twice_plus(4 * a0 + a2, 4 * a1 + a3));
    toom_store_word(out + AT_MINUS_HALF * TOOM_PART, toom_twice_minus(4 * a0 + a2, 4 * a1 + a3));
    toom_store_word(out + AT_TWO * TOOM_PART, toom_twice_plus(a1 + 4 * a3, a0 + 4 * a2));
    toom_store_word(out + AT_INFINITY * TOOM_PART, a3);
}

/*
 * The same, with the last eight columns in general-purpose registers, between the vectors. Those
 * columns are of the input modulo 2^13, which is as good a polynomial as the input itself.
 */
NEVER_INLINE void toom_evaluate_interleaved(uint16_t *restrict out, const uint16_t *restrict in)
{
    const size_t vectors = TOOM_PART / VEC16_LANES - 1;

    UNROLL
    for (size_t i = 0; i < vectors; i++) {
        toom_evaluate_vector(out + VEC16_LANES * i, in + VEC16_LANES * i);
        if (i % 3 == 1) {
            const size_t column = VEC16_LANES * vectors + i / 3 * 4;
            toom_evaluate_word(out + column, in + column);
        }
    }
}

#endif
