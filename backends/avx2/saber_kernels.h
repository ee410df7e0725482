/*
 * SABER's products, computed exactly over the integers by transforms modulo two primes.
 *
 * With wide coefficients centred, a coefficient of a dot product is at most
 * RANK * 256 * 4096 * MU / 2 <= 12,582,912 in size, well within half of 7681 * 7937.
 */
#ifndef TRELLIS_AVX2_SABER_KERNELS_H
#define TRELLIS_AVX2_SABER_KERNELS_H

#include "backends/avx2/ntt.h"
#include "backends/contract/saber.h"

struct saber_wide {
    __m256i pairs[NTT_PRIMES][NTT_VECTORS];
};

/*
 * Modulo x^2 - z, (a0 + a1 x)(s0 + s1 x) = (a0 s0 + a1 z s1) + (a0 s1 + a1 s0) x. Each coefficient
 * is one VPMADDWD of the pair (a0, a1) with a pair that the secret holds ready.
 */
struct saber_small {
    struct {
        __m256i constant; /* (s0, z s1) */
        __m256i linear;   /* (s1, s0) */
    } pairs[NTT_PRIMES][NTT_VECTORS];
};

struct saber_work {
    __m256i residues[NTT_PRIMES][NTT_VECTORS];
};

static void saber_load_wide(struct saber_wide *out, const struct saber_poly *in)
{
    __m256i centred[NTT_VECTORS];

    for (size_t i = 0; i < NTT_VECTORS; i++) {
        centred[i] = _mm256_srai_epi16(
            _mm256_slli_epi16(load256(in->c + 16 * i), 16 - SABER_Q_BITS), 16 - SABER_Q_BITS);
    }
    for (size_t prime = 0; prime < NTT_PRIMES; prime++)
        ntt_forward(out->pairs[prime], centred, &ntt_fields[prime]);
}

/* The secret also carries the scale factor, which leaves it below M(15940) = 4935. */
static void saber_load_small(struct saber_small *out, const struct saber_poly *in)
{
    const __m256i swap = BYTES_TWICE(2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13);
    __m256i transform[NTT_VECTORS];

    for (size_t prime = 0; prime < NTT_PRIMES; prime++) {
        const struct ntt_field *field = &ntt_fields[prime];
        const __m256i p = _mm256_set1_epi16(field->prime);
        ntt_forward(transform, (const __m256i *)in->c, field);
        UNROLL
        for (int i = 0; i < NTT_VECTORS; i++) {
            const __m256i s = ntt_multiply(transform[i], &field->scale, p);
            __m256i zs = ntt_multiply(s, ntt_leaf(field, i), p);
            if (i % 2 != 0)
                zs = _mm256_sub_epi16(_mm256_setzero_si256(), zs);
            out->pairs[prime][i].constant = _mm256_blend_epi16(s, zs, 0xaa);
            out->pairs[prime][i].linear = _mm256_shuffle_epi8(s, swap);
        }
    }
}

/*
 * A row's sums stay in 32 bits, below 2 * 4 * 15940 * 4935 < 2^30, and one Montgomery reduction
 * brings them below 9603 + p / 2 = 13572.
 */
ALWAYS_INLINE void saber_pointwise(__m256i *out, const struct saber_wide *a, size_t stride,
                                   const struct saber_small *s, size_t prime)
{
    const __m256i p = _mm256_set1_epi16(ntt_fields[prime].prime);
    const __m256i p_inverse = _mm256_set1_epi16(ntt_fields[prime].inverse);

    for (size_t i = 0; i < NTT_VECTORS; i++) {
        __m256i constant = _mm256_setzero_si256();
        __m256i linear = _mm256_setzero_si256();
        UNROLL
        for (size_t term = 0; term < SABER_RANK; term++) {
            const __m256i x = pin(a[term * stride].pairs[prime][i]);
            constant =
                _mm256_add_epi32(constant, _mm256_madd_epi16(x, s[term].pairs[prime][i].constant));
            linear = _mm256_add_epi32(linear, _mm256_madd_epi16(x, s[term].pairs[prime][i].linear));
        }
        const __m256i low = _mm256_blend_epi16(constant, _mm256_slli_epi32(linear, 16), 0xaa);
        const __m256i high = _mm256_blend_epi16(_mm256_srli_epi32(constant, 16), linear, 0xaa);
        out[i] = _mm256_sub_epi16(high, _mm256_mulhi_epi16(_mm256_mullo_epi16(low, p_inverse), p));
    }
}

/*
 * The result is r0 + 7681 t, with t = (r1 - r0) / 7681 modulo 7937. Once r0 is reduced, the true t
 * is at most 1639 in size and the computed one at most M(23812 + 5118) = 5721. They are congruent
 * and less than 7937 apart, so they are equal.
 */
static void saber_dot(struct saber_poly *out, const struct saber_wide *a, size_t stride,
                      const struct saber_small *s, struct saber_work *work)
{
    const __m256i p0 = _mm256_set1_epi16(NTT_P0);
    const __m256i p1 = _mm256_set1_epi16(NTT_P1);

    for (size_t prime = 0; prime < NTT_PRIMES; prime++) {
        saber_pointwise(work->residues[prime], a, stride, s, prime);
        ntt_backward(work->residues[prime], &ntt_fields[prime]);
    }
    for (size_t i = 0; i < NTT_VECTORS; i++) {
        const __m256i r0 = ntt_reduce(work->residues[0][i], p0);
        const __m256i t =
            ntt_multiply(_mm256_sub_epi16(work->residues[1][i], r0), &ntt_crt_factor, p1);
        assert(ntt_within(&t, 1, 1639));
        store256(out->c + 16 * i, _mm256_add_epi16(r0, _mm256_mullo_epi16(t, p0)));
    }
}

#endif
