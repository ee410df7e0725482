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

/* a[j], a[j + 1], their sum and their difference, then the negatives of those. */
typedef uint8_t term_table[8];

struct lizarmong_dense {
    _Alignas(32) term_table tables[LIZARMONG_N / 2];
};

struct lizarmong_ternary {
    _Alignas(64) uint8_t index[2 * LIZARMONG_N]; /* at n + k, that of s[k] and s[k - 1] */
};

/* The entry for coefficients (x, y), at 3x + y + 4. A negative index looks up zero. */
#define TABLE_INDEX BYTES_TWICE(6, 4, 7, 5, -1, 1, 3, 0, 2, 0, 0, 0, 0, 0, 0, 0)

static void lizarmong_load_dense(struct lizarmong_dense *out, const uint8_t *coefficients)
{
    const __m256i firsts =
        _mm256_setr_epi64x(0, 0x0202020202020202, 0x0404040404040404, 0x0606060606060606);
    const __m256i seconds = _mm256_add_epi8(firsts, _mm256_set1_epi8(1));
    const __m256i first_signs = BYTES_TWICE(1, 0, 1, 1, -1, 0, -1, -1, 1, 0, 1, 1, -1, 0, -1, -1);
    const __m256i second_signs = BYTES_TWICE(0, 1, 1, -1, 0, -1, -1, 1, 0, 1, 1, -1, 0, -1, -1, 1);

    for (size_t j = 0; j < LIZARMONG_N; j += 8) {
        const __m256i a = broadcast64(coefficients + j);
        store256(out->tables[j / 2],
                 _mm256_add_epi8(_mm256_sign_epi8(_mm256_shuffle_epi8(a, firsts), first_signs),
                                 _mm256_sign_epi8(_mm256_shuffle_epi8(a, seconds), second_signs)));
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

ALWAYS_INLINE void multiply_tile(__m256i sums[TILE_ROWS], const term_table *terms,
                                 const uint8_t *index)
{
    __m256i tables[TILE_COLUMNS];

    UNROLL
    for (ptrdiff_t column = 0; column < TILE_COLUMNS; column++)
        tables[column] = broadcast64(terms[16 * column]);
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
                multiply_tile(sums, a->tables + j / 2, s->index + LIZARMONG_N + i - j);
        }
        UNROLL
        for (size_t row = 0; row < TILE_ROWS; row++)
            store256(out->c + i + 32 * row, sums[row]);
    }
}

#endif
