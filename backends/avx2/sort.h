/*
 * A bitonic sorting network on rows of eight words.
 *
 * Two sorted runs merge by comparing each word with its mirror image about their boundary, and then
 * at half the distance, a quarter, and so on down to one. Every comparison puts the smaller word
 * first, so a length that is no power of two can be padded in thought with infinities, which never
 * move, and their comparisons left out.
 *
 * Distances of a row or more compare whole rows. For the rest a block of eight rows is transposed,
 * which turns them into distances between rows as well.
 */
#ifndef TRELLIS_AVX2_SORT_H
#define TRELLIS_AVX2_SORT_H

#include <stddef.h>

#include "backends/avx2/vector.h"

#define SORT_BLOCK_ROWS ((size_t)8)

ALWAYS_INLINE void sort_pair(__m256i *low, __m256i *high)
{
    const __m256i smaller = _mm256_min_epi32(*low, *high);
    *high = _mm256_max_epi32(*low, *high);
    *low = smaller;
}

ALWAYS_INLINE void sort_mirrored(__m256i *low, __m256i *high)
{
    const __m256i reverse = _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0);
    __m256i mirror = _mm256_permutevar8x32_epi32(*high, reverse);
    sort_pair(low, &mirror);
    *high = _mm256_permutevar8x32_epi32(mirror, reverse);
}

/* Compares each row of a block with the row whose number differs in the bits `pattern`. */
ALWAYS_INLINE void sort_stage(__m256i x[SORT_BLOCK_ROWS], size_t pattern)
{
    UNROLL
    for (size_t i = 0; i < SORT_BLOCK_ROWS; i++) {
        if (i < (i ^ pattern))
            sort_pair(&x[i], &x[i ^ pattern]);
    }
}

ALWAYS_INLINE void sort_transpose(__m256i x[SORT_BLOCK_ROWS])
{
    __m256i y[SORT_BLOCK_ROWS];
    __m256i z[SORT_BLOCK_ROWS];

    UNROLL
    for (size_t i = 0; i < SORT_BLOCK_ROWS; i += 2) {
        y[i] = _mm256_unpacklo_epi32(x[i], x[i + 1]);
        y[i + 1] = _mm256_unpackhi_epi32(x[i], x[i + 1]);
    }
    UNROLL
    for (size_t i = 0; i < SORT_BLOCK_ROWS; i += 2) {
        const size_t from = i / 4 * 4 + i / 2 % 2;
        z[i] = _mm256_unpacklo_epi64(y[from], y[from + 2]);
        z[i + 1] = _mm256_unpackhi_epi64(y[from], y[from + 2]);
    }
    UNROLL
    for (size_t i = 0; i < 4; i++) {
        x[i] = _mm256_inserti128_si256(z[i], _mm256_castsi256_si128(z[i + 4]), 1);
        x[i + 4] = _mm256_permute2x128_si256(z[i], z[i + 4], 0x31);
    }
}

/* The stages of a merge from a distance of `rows` rows (0, 1, 2 or 4) down to one word. */
ALWAYS_INLINE void sort_finish(__m256i x[SORT_BLOCK_ROWS], size_t rows)
{
    UNROLL
    for (size_t distance = rows; distance > 0; distance /= 2)
        sort_stage(x, distance);
    sort_transpose(x);
    UNROLL
    for (size_t distance = 4; distance > 0; distance /= 2)
        sort_stage(x, distance);
    sort_transpose(x);
}

/* Sorts a block. The order of the input does not matter, so its columns make the first runs. */
ALWAYS_INLINE void sort_block(__m256i x[SORT_BLOCK_ROWS])
{
    UNROLL
    for (size_t run = 2; run <= SORT_BLOCK_ROWS; run *= 2) {
        sort_stage(x, run - 1);
        UNROLL
        for (size_t distance = run / 4; distance > 0; distance /= 2)
            sort_stage(x, distance);
    }
    sort_transpose(x);
    UNROLL
    for (size_t run = 2; run <= SORT_BLOCK_ROWS; run *= 2) {
        UNROLL
        for (size_t i = 0; i < SORT_BLOCK_ROWS; i++) {
            if (i < (i ^ (run - 1)))
                sort_mirrored(&x[i], &x[i ^ (run - 1)]);
        }
        sort_finish(x, run / 4);
    }
}

/* `x` is aligned, and has room to pad `count` to a multiple of 64. */
static inline void sort_words(int32_t *x, size_t count)
{
    __m256i *row = (__m256i *)x;
    const size_t rows = ROUND_UP(count, 64) / 8;
    __m256i block[SORT_BLOCK_ROWS];

    for (size_t i = count; i < 8 * rows; i++)
        x[i] = INT32_MAX;
    for (size_t start = 0; start < rows; start += SORT_BLOCK_ROWS) {
        UNROLL
        for (size_t i = 0; i < SORT_BLOCK_ROWS; i++)
            block[i] = row[start + i];
        sort_block(block);
        UNROLL
        for (size_t i = 0; i < SORT_BLOCK_ROWS; i++)
            row[start + i] = block[i];
    }
    for (size_t run = SORT_BLOCK_ROWS; run < rows; run *= 2) {
        /* A last run with no partner is in order already. */
        const size_t end = rows % (2 * run) <= run ? rows - rows % (2 * run) : rows;
        for (size_t i = run; i < end; i = (i + 1) | run)
            sort_mirrored(&row[i ^ (2 * run - 1)], &row[i]);
        for (size_t distance = run / 2; distance >= SORT_BLOCK_ROWS; distance /= 2) {
            for (size_t i = distance; i < end; i = (i + 1) | distance)
                sort_pair(&row[i - distance], &row[i]);
        }
        for (size_t start = 0; start < end; start += SORT_BLOCK_ROWS) {
            UNROLL
            for (size_t i = 0; i < SORT_BLOCK_ROWS; i++)
                block[i] = row[start + i];
            sort_finish(block, 4);
            UNROLL
            for (size_t i = 0; i < SORT_BLOCK_ROWS; i++)
                row[start + i] = block[i];
        }
    }
}

#endif
