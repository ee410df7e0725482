/*
 * Ternary products with no multiplication, and no address that depends on the secret.
 *
 *     out[i] = sum over even j of  a[j] s[i - j] + a[j + 1] s[i - j - 1]
 *
 * where s[-k] stands for -s[n - k], which folds the reduction in. A term has one of nine values:
 * zero, or plus or minus one of a[j], a[j + 1], their sum and their difference. Those make a table
 * in a register, each pair of neighbouring coefficients of s makes an index into it, and one byte
 * shuffle looks up 32 terms: 64 products of coefficients.
 */
#ifndef TRELLIS_AVX2_LIZARMONG_KERNELS_H
#define TRELLIS_AVX2_LIZARMONG_KERNELS_H

#include "backends/avx2/lizarmong_sample.h"

struct lizarmong_dense {
    _Alignas(32) uint8_t terms[LIZARMONG_N / 2][4]; /* a[j], a[j + 1], their sum and difference */
};

struct lizarmong_ternary {
    _Alignas(64) uint8_t index[2 * LIZARMONG_N]; /* at n + k, that of s[k] and s[k - 1] */
};

/* Entries 0 to 3 of a table are the terms, 4 to 7 their negatives, and the rest zero. */
#define TABLE_SIGNS BYTES_TWICE(1, 1, 1, 1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0)

/* The entry for coefficients (x, y), at 3x + y + 4. */
#define TABLE_INDEX BYTES_TWICE(6, 4, 7, 5, 8, 1, 3, 0, 2, 0, 0, 0, 0, 0, 0, 0)

static void lizarmong_load_dense(struct lizarmong_dense *out, const uint8_t *coefficients)
{
    const __m256i firsts = BYTES_TWICE(0, -1, 0, 0, 2, -1, 2, 2, 4, -1, 4, 4, 6, -1, 6, 6);
    const __m256i seconds = BYTES_TWICE(-1, 1, 1, 1, -1, 3, 3, 3, -1, 5, 5, 5, -1, 7, 7, 7);
    const __m256i upper_half = _mm256_setr_epi64x(0, 0, 0x0808080808080808, 0x0808080808080808);
    const __m256i negate_last = _mm256_set1_epi32((int)0xff010101);

    for (size_t j = 0; j < LIZARMONG_N; j += 16) {
        const __m256i a = load_halves(coefficients + j, coefficients + j);
        const __m256i first = _mm256_shuffle_epi8(a, _mm256_or_si256(firsts, upper_half));
        const __m256i second = _mm256_shuffle_epi8(a, _mm256_or_si256(seconds, upper_half));
        store256(out->terms[j / 2], _mm256_add_epi8(first, _mm256_sign_epi8(second, negate_last)));
    }
}

static void lizarmong_load_ternary(struct lizarmong_ternary *out, const struct lizarmong_poly *in)
{
    const __m256i four = _mm256_set1_epi8(4);
    __m256i before = _mm256_sub_epi8(_mm256_setzero_si256(), load256(in->c + LIZARMONG_N - 32));

    for (size_t k = 0; k < LIZARMONG_N; k += 32) {
        const __m256i x = load256(in->c + k);
        const __m256i y = _mm256_alignr_epi8(x, _mm256_permute2x128_si256(before, x, 0x21), 15);
        const __m256i pair = _mm256_add_epi8(_mm256_add_epi8(x, x), _mm256_add_epi8(x, y));
        store256(out->index + k, _mm256_shuffle_epi8(TABLE_INDEX, _mm256_sub_epi8(four, pair)));
        store256(out->index + LIZARMONG_N + k,
                 _mm256_shuffle_epi8(TABLE_INDEX, _mm256_add_epi8(four, pair)));
        before = x;
    }
}

/*
 * A tile is 8 vectors of output by 4 tables 32 coefficients apart. Each window of indices is loaded
 * once and serves a whole diagonal of the tile.
 */
#define TILE_ROWS 8
#define TILE_COLUMNS 4

ALWAYS_INLINE void multiply_tile(__m256i sums[TILE_ROWS], const uint8_t (*terms)[4],
                                 const uint8_t *index)
{
    __m256i tables[TILE_COLUMNS];

    UNROLL
    for (ptrdiff_t column = 0; column < TILE_COLUMNS; column++)
        tables[column] = _mm256_sign_epi8(broadcast32(terms[16 * column]), TABLE_SIGNS);
    UNROLL
    for (ptrdiff_t d = 1 - TILE_COLUMNS; d < TILE_ROWS; d++) {
        const __m256i window = pin(load256(index + 32 * d));
        UNROLL
        for (ptrdiff_t column = 0; column < TILE_COLUMNS; column++) {
            if (d + column >= 0 && d + column < TILE_ROWS)
                sums[d + column] = pin(
                    _mm256_add_epi8(sums[d + column], _mm256_shuffle_epi8(tables[column], window)));
        }
    }
}

NEVER_INLINE void lizarmong_multiply(struct lizarmong_poly *out, const struct lizarmong_dense *a,
                                     const struct lizarmong_ternary *s)
{
    for (size_t i = 0; i < LIZARMONG_N; i += (size_t)32 * TILE_ROWS) {
        __m256i sums[TILE_ROWS] = {0};
        for (size_t start = 0; start < LIZARMONG_N; start += (size_t)32 * TILE_COLUMNS) {
            for (size_t j = start; j < start + 32; j += 2)
                multiply_tile(sums, a->terms + j / 2, s->index + LIZARMONG_N + i - j);
        }
        UNROLL
        for (size_t row = 0; row < TILE_ROWS; row++)
            store256(out->c + i + 32 * row, sums[row]);
    }
}

#endif
