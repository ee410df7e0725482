/*
 * The number-theoretic transform of Z_p[x] / (x^256 + 1), for p = 7681 and 7937. Seven layers split
 * the ring into 128 of the form Z_p[x] / (x^2 - z), so a transformed polynomial is 128 pairs of
 * coefficients, in an order that only this file knows. Four layers pair whole vectors. The other
 * three first exchange halves, 64-bit words and 32-bit words between two vectors.
 *
 * Coefficients are signed, and reduced only where they would overflow. The bounds, for either
 * prime:
 *
 *   ntt_multiply(x)  at most M(|x|) = |x| p / 2^17 + p / 2, which is never above 5953
 *   ntt_reduce(x)    at most 5629, and 5118 if |x| <= 24000
 */
#ifndef TRELLIS_AVX2_NTT_H
#define TRELLIS_AVX2_NTT_H

#include <assert.h>
#include <stdbool.h>

#include "backends/avx2/ntt_tables.h"
#include "backends/avx2/vector.h"

#define NTT_VECTORS 16
#define NTT_INPUT_BOUND 4096
#define NTT_FORWARD_BOUND 15940
#define NTT_BACKWARD_INPUT_BOUND 16383
#define NTT_BACKWARD_BOUND 23812

/* For assertions only: the answer is as secret as the coefficients. */
static inline bool ntt_within(const __m256i *x, int count, int16_t bound)
{
    __m256i outside = _mm256_setzero_si256();
    for (int i = 0; i < count; i++)
        outside |= _mm256_subs_epu16(_mm256_abs_epi16(x[i]), _mm256_set1_epi16(bound));
    return _mm256_testz_si256(outside, outside);
}

/* x * factor / 2^16 modulo p, by Montgomery's method. */
ALWAYS_INLINE __m256i ntt_multiply(__m256i x, const struct ntt_factors *factors, __m256i p)
{
    const __m256i quotient = _mm256_mullo_epi16(x, load256(factors->quotient));
    return _mm256_sub_epi16(_mm256_mulhi_epi16(x, load256(factors->value)),
                            _mm256_mulhi_epi16(quotient, p));
}

/* x - p * round(x / 8192): both primes are a little below 8192. */
ALWAYS_INLINE __m256i ntt_reduce(__m256i x, __m256i p)
{
    return _mm256_sub_epi16(x, _mm256_mullo_epi16(_mm256_mulhrs_epi16(x, _mm256_set1_epi16(4)), p));
}

/* (a, b) becomes (a + zb, a - zb). */
ALWAYS_INLINE void ntt_split(__m256i *a, __m256i *b, const struct ntt_factors *z, __m256i p)
{
    const __m256i product = ntt_multiply(*b, z, p);
    *b = _mm256_sub_epi16(*a, product);
    *a = _mm256_add_epi16(*a, product);
}

/* (a, b) becomes (a + b, (a - b) / z): twice what ntt_split was given. */
ALWAYS_INLINE void ntt_join(__m256i *a, __m256i *b, const struct ntt_factors *z_inverse, __m256i p)
{
    const __m256i difference = _mm256_sub_epi16(*a, *b);
    *a = _mm256_add_epi16(*a, *b);
    *b = ntt_multiply(difference, z_inverse, p);
}

/* Swaps the odd units of a with the even units of b. Units have 128, 64 or 32 bits, by step. */
ALWAYS_INLINE void ntt_exchange(__m256i *a, __m256i *b, int step)
{
    const __m256i x = *a;
    const __m256i y = *b;
    if (step == 0) {
        *a = _mm256_inserti128_si256(x, _mm256_castsi256_si128(y), 1);
        *b = _mm256_permute2x128_si256(x, y, 0x31);
    } else if (step == 1) {
        *a = _mm256_unpacklo_epi64(x, y);
        *b = _mm256_unpackhi_epi64(x, y);
    } else {
        *a = _mm256_blend_epi32(x, _mm256_slli_epi64(y, 32), 0xaa);
        *b = _mm256_blend_epi32(_mm256_srli_epi64(x, 32), y, 0xaa);
    }
}

/*
 * Each layer takes a bound B to B + M(B): from 4096 to 8313, 12785, 17528, 22558 and 27892. Layer 6
 * reduces its addends, which gives 5629 + M(27892) = 11287, and layer 7 ends at 15940.
 */
NEVER_INLINE void ntt_forward(__m256i *restrict out, const __m256i *restrict in,
                              const struct ntt_field *field)
{
    const struct ntt_tree *tree = &field->forward;
    const __m256i p = _mm256_set1_epi16(field->prime);
    __m256i x[8];

    assert(ntt_within(in, NTT_VECTORS, NTT_INPUT_BOUND));
    UNROLL
    for (int i = 0; i < 8; i++) {
        x[i] = in[i];
        out[8 + i] = in[8 + i];
        ntt_split(&x[i], &out[8 + i], &tree->across[1], p);
    }
    UNROLL
    for (int half = 0; half < 2; half++) {
        UNROLL
        for (int layer = 0; layer < 3; layer++) {
            const int distance = 4 >> layer;
            UNROLL
            for (int i = 0; i < 8; i++) {
                const int node = (16 + 8 * half + i) >> (3 - layer);
                if ((i & distance) == 0)
                    ntt_split(&x[i], &x[i + distance], &tree->across[node], p);
            }
        }
        UNROLL
        for (int step = 0; step < 3; step++) {
            UNROLL
            for (int i = 0; i < 8; i += 2) {
                ntt_exchange(&x[i], &x[i + 1], step);
                if (step == 1)
                    x[i] = ntt_reduce(x[i], p);
                ntt_split(&x[i], &x[i + 1], &tree->within[step][4 * half + i / 2], p);
            }
        }
        UNROLL
        for (int i = 0; i < 8; i++) {
            out[8 * half + i] = x[i];
            x[i] = out[8 + i];
        }
    }
    assert(ntt_within(out, NTT_VECTORS, NTT_FORWARD_BOUND));
}

/*
 * 128 times the inverse of ntt_forward, in place. A layer doubles the bound of its sums and leaves
 * its products below 5953. Reducing the sums of the first, third and fifth layers brings everything
 * to that bound, and two layers later it has grown to 23812.
 */
NEVER_INLINE void ntt_backward(__m256i *poly, const struct ntt_field *field)
{
    const struct ntt_tree *tree = &field->backward;
    const __m256i p = _mm256_set1_epi16(field->prime);

    assert(ntt_within(poly, NTT_VECTORS, NTT_BACKWARD_INPUT_BOUND));
    UNROLL
    for (int half = 0; half < 2; half++) {
        __m256i x[8];
        UNROLL
        for (int i = 0; i < 8; i++)
            x[i] = poly[8 * half + i];
        UNROLL
        for (int step = 2; step >= 0; step--) {
            UNROLL
            for (int i = 0; i < 8; i += 2) {
                ntt_join(&x[i], &x[i + 1], &tree->within[step][4 * half + i / 2], p);
                if (step != 1)
                    x[i] = ntt_reduce(x[i], p);
                ntt_exchange(&x[i], &x[i + 1], step);
            }
        }
        UNROLL
        for (int layer = 2; layer >= 0; layer--) {
            const int distance = 4 >> layer;
            UNROLL
            for (int i = 0; i < 8; i++) {
                const int node = (16 + 8 * half + i) >> (3 - layer);
                if ((i & distance) != 0)
                    continue;
                ntt_join(&x[i], &x[i + distance], &tree->across[node], p);
                if (layer == 1)
                    x[i] = ntt_reduce(x[i], p);
            }
        }
        UNROLL
        for (int i = 0; i < 8; i++)
            poly[8 * half + i] = x[i];
    }
    UNROLL
    for (int i = 0; i < 8; i++)
        ntt_join(&poly[i], &poly[8 + i], &tree->across[1], p);
    assert(ntt_within(poly, NTT_VECTORS, NTT_BACKWARD_BOUND));
}

/* The z of each pair in vector i of a transform; odd vectors have the negatives. */
static inline const struct ntt_factors *ntt_leaf(const struct ntt_field *field, int i)
{
    return &field->forward.within[2][i / 2];
}

#endif
