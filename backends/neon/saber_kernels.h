/*
 * SABER's products, computed exactly over the integers by a transform modulo one prime.
 *
 * With wide coefficients centred, a coefficient of a dot product is at most
 * RANK * 256 * 4096 * MU / 2 <= 12,582,912 in size. Other bounds are in millions, as in ntt.h.
 */
#ifndef TRELLIS_NEON_SABER_KERNELS_H
#define TRELLIS_NEON_SABER_KERNELS_H

#include <stdbool.h>

#include "backends/contract/saber.h"
#include "backends/neon/ntt.h"

_Static_assert(NTT_COEFFICIENTS == SABER_N && NTT_INPUT_BITS == SABER_Q_BITS, "the same ring");

/* Products work on four rings x^4 - z at a time, one in each lane. */
#define SABER_GROUPS (SABER_N / 16)

/* 2^32 / (8 * 8 * 64): undoes a Montgomery reduction and the gains of the three transforms. */
#define SABER_SCALE (1 << 20)

struct saber_wide {
    _Alignas(16) int32_t transform[SABER_N];
};

/*
 * Modulo x^4 - z, multiplying by s is a Toeplitz matrix with the diagonals z s1, z s2, z s3, s0,
 * s1, s2, s3. In 2 x 2 blocks, it takes three products instead of four:
 *
 *     | B  A | | a_low  |     | B (a_low + a_high) + (A - B) a_high |
 *     | C  B | | a_high |  =  | B (a_low + a_high) + (C - B) a_low  |
 *
 * The secret holds the three diagonals of each of B, A - B and C - B.
 */
struct saber_small {
    struct saber_blocks {
        int32x4_t shared[3];
        int32x4_t upper[3];
        int32x4_t lower[3];
    } groups[SABER_GROUPS];
};

struct saber_work {
    _Alignas(16) int32_t transform[SABER_N];
};

static void saber_load_wide(struct saber_wide *out, const struct saber_poly *in)
{
    ntt_forward(out->transform, in->c);
}

/* Scaling leaves every diagonal below M(327) < 24. */
static void saber_load_small(struct saber_small *out, const struct saber_poly *in)
{
    const int32x4_t scale = vdupq_n_s32(SABER_SCALE);
    const int32x4_t scale_quotient = vdupq_n_s32(NTT_QUOTIENT(SABER_SCALE));
    _Alignas(16) int32_t transform[SABER_N];

    ntt_forward(transform, in->c);
    for (size_t group = 0; group < SABER_GROUPS; group++) {
        const struct ntt_factors *leaves = &ntt_leaves[group / 2];
        const int32x4_t z = vld1q_s32(leaves->value + group % 2 * 4);
        const int32x4_t z_quotient = vld1q_s32(leaves->quotient + group % 2 * 4);
        const int32x4x4_t s = vld4q_s32(transform + 16 * group);
        int32x4_t diagonals[7];
        UNROLL
        for (int i = 0; i < 4; i++)
            diagonals[3 + i] = ntt_multiply(s.val[i], scale, scale_quotient);
        UNROLL
        for (int i = 0; i < 3; i++)
            diagonals[i] = ntt_multiply(diagonals[4 + i], z, z_quotient);
        UNROLL
        for (int i = 0; i < 3; i++) {
            out->groups[group].shared[i] = diagonals[2 + i];
            out->groups[group].upper[i] = diagonals[i] - diagonals[2 + i];
            out->groups[group].lower[i] = diagonals[4 + i] - diagonals[2 + i];
        }
    }
}

/* Four lanes of 64 bits. */
struct saber_sum {
    int64x2_t low, high;
};

ALWAYS_INLINE void saber_add_product(struct saber_sum *sum, int32x4_t a, int32x4_t b, bool first)
{
    sum->low = first ? vmull_s32(vget_low_s32(a), vget_low_s32(b))
                     : vmlal_s32(sum->low, vget_low_s32(a), vget_low_s32(b));
    sum->high = first ? vmull_high_s32(a, b) : vmlal_high_s32(sum->high, a, b);
}

/* Adds a 2 x 2 block times (a0, a1) to two sums, or starts them with it. */
ALWAYS_INLINE void saber_add_block(struct saber_sum sums[2], const int32x4_t diagonals[3],
                                   int32x4_t a0, int32x4_t a1, bool first)
{
    UNROLL
    for (int row = 0; row < 2; row++) {
        saber_add_product(&sums[row], diagonals[row + 1], a0, first);
        saber_add_product(&sums[row], diagonals[row], a1, false);
    }
}

/* sum / 2^32 modulo p, by Montgomery's method. */
ALWAYS_INLINE int32x4_t saber_reduce(struct saber_sum sum)
{
    uint32x4_t minus_inverse = vdupq_n_u32(-NTT_P_INVERSE);
    PIN(minus_inverse);
    const uint32x4_t quotient =
        vuzp1q_u32((uint32x4_t)sum.low, (uint32x4_t)sum.high) * minus_inverse;
    saber_add_product(&sum, (int32x4_t)quotient, vdupq_n_s32(NTT_P), false);
    return vuzp2q_s32((int32x4_t)sum.low, (int32x4_t)sum.high);
}

/*
 * A row's sums have at most 16 terms, of a coefficient below 327 and a diagonal below 24. One
 * reduction brings them below 16 * 327 * 24 / 4294 + p / 2 < 50, as ntt_backward requires.
 */
static void saber_dot(struct saber_poly *out, const struct saber_wide *a, size_t stride,
                      const struct saber_small *s, struct saber_work *work)
{
    for (size_t group = 0; group < SABER_GROUPS; group++) {
        int32x4x4_t x[SABER_RANK];
        struct saber_sum sums[4];
        int32x4x4_t result;
        UNROLL
        for (size_t term = 0; term < SABER_RANK; term++) {
            x[term] = vld4q_s32(a[term * stride].transform + 16 * group);
            saber_add_block(sums, s[term].groups[group].shared, x[term].val[0] + x[term].val[2],
                            x[term].val[1] + x[term].val[3], term == 0);
        }
        sums[2] = sums[0];
        sums[3] = sums[1];
        UNROLL
        for (size_t term = 0; term < SABER_RANK; term++) {
            const struct saber_blocks *blocks = &s[term].groups[group];
            saber_add_block(sums, blocks->upper, x[term].val[2], x[term].val[3], false);
            saber_add_block(sums + 2, blocks->lower, x[term].val[0], x[term].val[1], false);
        }
        UNROLL
        for (int i = 0; i < 4; i++)
            result.val[i] = saber_reduce(sums[i]);
        vst4q_s32(work->transform + 16 * group, result);
    }
    ntt_backward(out->c, work->transform);
}

#endif
