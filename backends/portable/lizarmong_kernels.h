/* Products that add, subtract or skip every shift of the dense operand, by masks. */
#ifndef TRELLIS_PORTABLE_LIZARMONG_KERNELS_H
#define TRELLIS_PORTABLE_LIZARMONG_KERNELS_H

#include "backends/portable/lizarmong_sample.h"

struct lizarmong_dense {
    uint8_t diagonals[2 * LIZARMONG_N]; /* -a, then a, since x^n = -1 */
};

struct lizarmong_ternary {
    struct lizarmong_poly poly;
};

static void lizarmong_load_dense(struct lizarmong_dense *out, const uint8_t *coefficients)
{
    for (size_t i = 0; i < LIZARMONG_N; i++) {
        out->diagonals[i] = (uint8_t)-coefficients[i];
        out->diagonals[LIZARMONG_N + i] = coefficients[i];
    }
}

static void lizarmong_load_ternary(struct lizarmong_ternary *out, const struct lizarmong_poly *in)
{
    out->poly = *in;
}

static void lizarmong_multiply(struct lizarmong_poly *restrict out,
                               const struct lizarmong_dense *restrict a,
                               const struct lizarmong_ternary *restrict s)
{
    memset(out, 0, sizeof *out);
    for (size_t j = 0; j < LIZARMONG_N; j++) {
        const uint8_t *shifted = a->diagonals + LIZARMONG_N - j;
        const uint8_t keep = (uint8_t)ct_mask_bit(s->poly.c[j]);
        const uint8_t negate = (uint8_t)ct_mask_bit(s->poly.c[j] >> 7);
        for (size_t i = 0; i < LIZARMONG_N; i++)
            out->c[i] += (uint8_t)(((shifted[i] & keep) ^ negate) - negate);
    }
}

#endif
