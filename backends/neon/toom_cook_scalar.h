/*
 * Evaluation and interpolation in plain C, a coefficient at a time: the baseline against which the
 * vector forms are modelled. Compile it with -fno-tree-vectorize.
 */
#ifndef TRELLIS_NEON_TOOM_COOK_SCALAR_H
#define TRELLIS_NEON_TOOM_COOK_SCALAR_H

#include "backends/neon/toom_cook_evaluate.h"
#include "backends/neon/toom_cook_interpolate.h"

NEVER_INLINE void toom_evaluate_scalar(uint16_t *restrict out, const uint16_t *restrict in)
{
    for (size_t i = 0; i < TOOM_PART; i++) {
        const unsigned a0 = in[i];
        const unsigned a1 = in[TOOM_PART + i];
        const unsigned a2 = in[2 * TOOM_PART + i];
        const unsigned a3 = in[3 * TOOM_PART + i];
        out[AT_ZERO * TOOM_PART + i] = (uint16_t)a0;
        out[AT_ONE * TOOM_PART + i] = (uint16_t)((a0 + a2) + (a1 + a3));
        out[AT_MINUS_ONE * TOOM_PART + i] = (uint16_t)((a0 + a2) - (a1 + a3));
        out[AT_HALF * TOOM_PART + i] = (uint16_t)((8 * a0 + 2 * a2) + (4 * a1 + a3));
        out[AT_MINUS_HALF * TOOM_PART + i] = (uint16_t)((8 * a0 + 2 * a2) - (4 * a1 + a3));
        out[AT_TWO * TOOM_PART + i] = (uint16_t)(a0 + 2 * a1 + 4 * a2 + 8 * a3);
        out[AT_INFINITY * TOOM_PART + i] = (uint16_t)a3;
    }
}

/* The equations of toom_solve. The overlaps are added in memory, and the reduction comes last. */
NEVER_INLINE void toom_interpolate_scalar(uint16_t *restrict out, const uint16_t *restrict in)
{
    uint16_t product[8 * TOOM_PART] = {0};

    for (size_t i = 0; i < 2 * TOOM_PART - 1; i++) {
        unsigned w[TOOM_POINTS];
        unsigned c[TOOM_POINTS];
        UNROLL
        for (size_t point = 0; point < TOOM_POINTS; point++)
            w[point] = in[point * 2 * TOOM_PART + i];

        c[0] = w[AT_ZERO];
        c[6] = w[AT_INFINITY];
        const unsigned odd = (w[AT_ONE] - w[AT_MINUS_ONE]) >> 1;
        const unsigned even = w[AT_ONE] - odd - (c[0] + c[6]);
        const unsigned outer =
            (w[AT_TWO] + w[AT_HALF] - 65 * (c[0] + c[6]) - 20 * even - 16 * odd) * TOOM_NINTH >> 1;
        c[2] = (w[AT_HALF] + w[AT_MINUS_HALF] - 128 * c[0] - 2 * c[6] - 8 * even) * TOOM_THIRD >> 3;
        c[3] = odd - outer;
        c[1] = (w[AT_HALF] - w[AT_MINUS_HALF] - 16 * c[3] - 4 * outer) * TOOM_FIFTEENTH >> 2;
        c[4] = even - c[2];
        c[5] = outer - c[1];

        UNROLL
        for (size_t part = 0; part < TOOM_POINTS; part++)
            product[part * TOOM_PART + i] += (uint16_t)c[part];
    }
    for (size_t i = 0; i < 4 * TOOM_PART; i++)
        out[i] = (uint16_t)(product[i] - product[4 * TOOM_PART + i]);
}

#endif
