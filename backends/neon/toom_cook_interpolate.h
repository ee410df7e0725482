/*
 * The interpolation of four-way Toom-Cook, with the reduction modulo x^256 + 1.
 *
 * The product is c0 + c1 y + ... + c6 y^6, and each c has 127 coefficients, so its upper half
 * overlaps the lower half of the next. Solving for both halves at once lets the overlaps, and the
 * wrap at y^4 = -1, be added in registers: each result is stored once and never loaded.
 */
#ifndef TRELLIS_NEON_TOOM_COOK_INTERPOLATE_H
#define TRELLIS_NEON_TOOM_COOK_INTERPOLATE_H

#include "backends/neon/toom_cook_evaluate.h"

/* Inverses modulo 2^16. */
#define TOOM_THIRD 43691
#define TOOM_NINTH 36409
#define TOOM_FIFTEENTH 61167

/*
 * Eight coefficients of c0 - c4, c1 - c5, c2 - c6 and c3, right in their low 13 bits. With w(p) the
 * value at p, and the number of bits that each halving leaves:
 *
 *     odd      = c1 + c3 + c5 = (w(1) - w(-1)) / 2                                          15
 *     even     = c2 + c4      = (w(1) + w(-1)) / 2 - c0 - c6                                15
 *     c2       = (w(1/2) + w(-1/2) - 128 c0 - 2 c6 - 8 even) / 24                           13
 *     outer    = c1 + c5      = (w(2) + w(1/2) - 65 (c0 + c6) - 20 even - 16 odd) / 18      15
 *     2 c1     = (w(1/2) - w(-1/2) - 16 c3 - 4 outer) / 30                                  15
 */
ALWAYS_INLINE void toom_solve(vec16 folded[4], const uint16_t *in)
{
    vec16 w[TOOM_POINTS];
    UNROLL
    for (size_t point = 0; point < TOOM_POINTS; point++)
        w[point] = vec16_load(in + point * 2 * TOOM_PART);

    const vec16 c0 = w[AT_ZERO];
    const vec16 c6 = w[AT_INFINITY];
    const vec16 ends = c0 + c6;
    const vec16 odd = vhsubq_u16(w[AT_ONE], w[AT_MINUS_ONE]);
    const vec16 even = vhaddq_u16(w[AT_ONE], w[AT_MINUS_ONE]) - ends;

    const vec16 c2_by_12 = vhaddq_u16(w[AT_HALF], w[AT_MINUS_HALF]) - c6 - (c0 << 6) - (even << 2);
    const vec16 c2 = c2_by_12 * toom_factor(TOOM_THIRD) >> 2;

    const vec16 outer_by_18 =
        w[AT_TWO] + w[AT_HALF] - ends * toom_factor(65) - even * toom_factor(20) - (odd << 4);
    const vec16 outer = outer_by_18 * toom_factor(TOOM_NINTH) >> 1;
    const vec16 c3 = odd - outer;

    const vec16 c1_by_60 = w[AT_HALF] - w[AT_MINUS_HALF] - (c3 << 4) - (outer << 2);
    const vec16 twice_c1 = c1_by_60 * toom_factor(TOOM_FIFTEENTH) >> 1;

    folded[0] = c0 - even + c2;
    folded[1] = twice_c1 - outer;
    folded[2] = c2 - c6;
    folded[3] = c3;
}

/* `in` has the seven products, each padded with a zero to 2 * TOOM_PART coefficients. */
NEVER_INLINE void toom_interpolate(uint16_t *restrict out, const uint16_t *restrict in)
{
    for (size_t i = 0; i < TOOM_PART; i += VEC16_LANES) {
        vec16 low[4];
        vec16 high[4];
        toom_solve(low, in + i);
        toom_solve(high, in + TOOM_PART + i);
        vec16_store(out + i, low[0] - high[3]);
        UNROLL
        for (size_t part = 1; part < 4; part++)
            vec16_store(out + part * TOOM_PART + i, low[part] + high[part - 1]);
    }
}

#endif
