/*
 * Products of bytes with ternary coefficients, with no multiplication and no address that depends
 * on either.
 *
 *     out[i] = sum over even j of  a[j] s[i - j] + a[j + 1] s[i - j - 1]      modulo 256
 *
 * A term has one of nine values: zero, or plus or minus one of a[j], a[j + 1], their sum and their
 * difference. Those make a table in a register, each pair of neighbouring coefficients of s makes
 * an index into it, and one byte shuffle looks up 32 terms: 64 products of coefficients. The caller
 * continues s below zero as its ring wraps round, which folds the reduction in.
 */
#ifndef TRELLIS_AVX2_LOOKUP_H
#define TRELLIS_AVX2_LOOKUP_H

#include <stddef.h>

#include "backends/avx2/vector.h"

#define LOOKUP_MAX_COLUMNS 4

/* a[j], a[j + 1], their sum and their difference. */
typedef uint8_t lookup_terms[4];

/* Entries 0 to 3 of a table are those terms, 4 to 7 their negatives, and the rest zero. */
#define LOOKUP_SIGNS BYTES_TWICE(1, 1, 1, 1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0)

/* `count` is a multiple of 16. */
static inline void lookup_load_terms(lookup_terms *out, const uint8_t *a, size_t count)
{
    const __m256i firsts = BYTES_TWICE(0, -1, 0, 0, 2, -1, 2, 2, 4, -1, 4, 4, 6, -1, 6, 6);
    const __m256i seconds = BYTES_TWICE(-1, 1, 1, 1, -1, 3, 3, 3, -1, 5, 5, 5, -1, 7, 7, 7);
    const __m256i upper_half = _mm256_setr_epi64x(0, 0, 0x0808080808080808, 0x0808080808080808);
    const __m256i negate_last = _mm256_set1_epi32((int)0xff010101);

    for (size_t j = 0; j < count; j += 16) {
        const __m256i x = load_halves(a + j, a + j);
        const __m256i first = _mm256_shuffle_epi8(x, _mm256_or_si256(firsts, upper_half));
        const __m256i second = _mm256_shuffle_epi8(x, _mm256_or_si256(seconds, upper_half));
        store256(out[j / 2], _mm256_add_epi8(first, _mm256_sign_epi8(second, negate_last)));
    }
}

/* The indices for x = s[k] and y = s[k - 1]: a table's entry, found at 3x + y + 4. */
ALWAYS_INLINE __m256i lookup_indices(__m256i x, __m256i y)
{
    const __m256i entries = BYTES_TWICE(6, 4, 7, 5, 8, 1, 3, 0, 2, 0, 0, 0, 0, 0, 0, 0);
    const __m256i pair = _mm256_add_epi8(_mm256_add_epi8(x, x), _mm256_add_epi8(x, y));
    return _mm256_shuffle_epi8(entries, _mm256_add_epi8(pair, _mm256_set1_epi8(4)));
}

/*
 * Adds to 32 * rows outputs, from i on, the terms of 32 * columns coefficients of a, from j on.
 * `indices` points at that of s[i - j]. Tables 32 coefficients apart are used together, so that
 * each window of indices is loaded once and serves a whole diagonal.
 */
ALWAYS_INLINE void lookup_tile(__m256i *sums, ptrdiff_t rows, ptrdiff_t columns,
                               const uint8_t *terms, const uint8_t *indices)
{
#pragma GCC unroll 1
    for (int step = 0; step < 16; step++, terms += sizeof(lookup_terms), indices -= 2) {
        __m256i tables[LOOKUP_MAX_COLUMNS];
        UNROLL
        for (ptrdiff_t column = 0; column < columns; column++) {
            tables[column] = _mm256_sign_epi8(
                broadcast32(terms + 16 * sizeof(lookup_terms) * column), LOOKUP_SIGNS);
        }
        UNROLL
        for (ptrdiff_t d = 1 - columns; d < rows; d++) {
            const __m256i window = pin(load256(indices + 32 * d));
            UNROLL
            for (ptrdiff_t column = 0; column < columns; column++) {
                if (d + column >= 0 && d + column < rows)
                    sums[d + column] = pin(_mm256_add_epi8(
                        sums[d + column], _mm256_shuffle_epi8(tables[column], window)));
            }
        }
    }
}

#endif
