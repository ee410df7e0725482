/*
 * The products under Toom-Cook: 64 coefficients by 64, modulo 2^16, by three layers of Karatsuba
 * over a schoolbook of 8 by 8. A coefficient is a whole vector, with one of Toom-Cook's points in
 * each lane, so all the points are multiplied at once and nothing moves between lanes.
 *
 * An operand is kept as its 27 pieces. The pieces' products are summed over a row of the matrix
 * before they are joined, so a row pays for one recombination.
 */
#ifndef TRELLIS_NEON_TOOM_COOK_KARATSUBA_H
#define TRELLIS_NEON_TOOM_COOK_KARATSUBA_H

#include <stddef.h>

#include "backends/neon/vector.h"

#define KARATSUBA_BASE ((size_t)8)
#define KARATSUBA_PIECES 27

/* A piece's digits in base 3 say, outermost layer first: low half, high half, or their sum. */
struct karatsuba_operand {
    vec16 pieces[KARATSUBA_PIECES][KARATSUBA_BASE];
};

/* The three products that each layer joins, each padded with a zero to an even length. */
struct karatsuba_work {
    vec16 inner[3][2 * KARATSUBA_BASE];
    vec16 middle[3][4 * KARATSUBA_BASE];
    vec16 outer[3][8 * KARATSUBA_BASE];
};

/* Splits each of `count` runs of 2n entries into three of n. */
ALWAYS_INLINE void karatsuba_split(vec16 *restrict out, const vec16 *restrict in, size_t count,
                                   size_t n)
{
    UNROLL
    for (size_t i = 0; i < count * n; i++) {
        const vec16 *from = in + i / n * 2 * n + i % n;
        vec16 *to = out + i / n * 3 * n + i % n;
        to[0] = from[0];
        to[n] = from[n];
        to[2 * n] = from[0] + from[n];
    }
}

/* Coefficient i of every piece, from coefficient i of each of the operand's eight blocks. */
ALWAYS_INLINE void karatsuba_expand(struct karatsuba_operand *out, size_t i, const vec16 blocks[8])
{
    vec16 outer[12];
    vec16 middle[18];
    vec16 inner[KARATSUBA_PIECES];

    karatsuba_split(outer, blocks, 1, 4);
    karatsuba_split(middle, outer, 3, 2);
    karatsuba_split(inner, middle, 9, 1);
    UNROLL
    for (size_t piece = 0; piece < KARATSUBA_PIECES; piece++)
        out->pieces[piece][i] = inner[piece];
}

/* One product of 4n coefficients, from those of the low halves, the high halves and the sums. */
ALWAYS_INLINE void karatsuba_join(vec16 *restrict out, const vec16 *low, const vec16 *high,
                                  const vec16 *sum, size_t n)
{
    UNROLL
    for (size_t i = 0; i < n; i++) {
        const vec16 shared = low[n + i] - high[i];
        out[i] = low[i];
        out[n + i] = sum[i] - low[i] + shared;
        out[2 * n + i] = sum[n + i] - high[n + i] - shared;
        out[3 * n + i] = high[n + i];
    }
}

/* One piece of the sum of a[term] * b[term]. */
ALWAYS_INLINE void karatsuba_base(vec16 *restrict out, size_t piece,
                                  const struct karatsuba_operand *const *a,
                                  const struct karatsuba_operand *const *b, size_t terms)
{
    vec16 sums[2 * KARATSUBA_BASE] = {0};

    for (size_t term = 0; term < terms; term++) {
        const vec16 *x = a[term]->pieces[piece];
        const vec16 *y = b[term]->pieces[piece];
        UNROLL
        for (size_t i = 0; i < KARATSUBA_BASE; i++) {
            UNROLL
            for (size_t j = 0; j < KARATSUBA_BASE; j++) {
                sums[i + j] += x[i] * y[j];
                PIN(sums[i + j]);
            }
        }
    }
    UNROLL
    for (size_t i = 0; i < 2 * KARATSUBA_BASE; i++)
        out[i] = sums[i];
}

/* The 128 coefficients of the sum of a[term] * b[term], of which the last is zero. */
NEVER_INLINE void karatsuba_dot(vec16 *restrict out, const struct karatsuba_operand *const *a,
                                const struct karatsuba_operand *const *b, size_t terms,
                                struct karatsuba_work *work)
{
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = 0; j < 3; j++) {
            for (size_t k = 0; k < 3; k++)
                karatsuba_base(work->inner[k], 9 * i + 3 * j + k, a, b, terms);
            karatsuba_join(work->middle[j], work->inner[0], work->inner[1], work->inner[2],
                           KARATSUBA_BASE);
        }
        karatsuba_join(work->outer[i], work->middle[0], work->middle[1], work->middle[2],
                       2 * KARATSUBA_BASE);
    }
    karatsuba_join(out, work->outer[0], work->outer[1], work->outer[2], 4 * KARATSUBA_BASE);
}

#endif
