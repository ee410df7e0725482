#ifndef TRELLIS_AVX2_PREFIX_SUM_H
#define TRELLIS_AVX2_PREFIX_SUM_H

#include "backends/avx2/vector.h"
#include "backends/contract/prefix_sum.h"

static inline void prefix_sum(uint16_t *x, size_t count)
{
    const __m256i last_of_half = _mm256_set1_epi16(0x0f0e);
    __m256i carry = _mm256_setzero_si256();
    const size_t whole = count & ~(size_t)15;

    for (size_t i = 0; i < whole; i += 16) {
        __m256i sums = load256(x + i);
        sums = _mm256_add_epi16(sums, _mm256_slli_si256(sums, 2));
        sums = _mm256_add_epi16(sums, _mm256_slli_si256(sums, 4));
        sums = _mm256_add_epi16(sums, _mm256_slli_si256(sums, 8));
        const __m256i totals = _mm256_shuffle_epi8(sums, last_of_half);
        const __m256i swapped = _mm256_permute2x128_si256(totals, totals, 1);
        sums = _mm256_add_epi16(sums, _mm256_blend_epi32(_mm256_setzero_si256(), swapped, 0xf0));
        store256(x + i, _mm256_add_epi16(sums, carry));
        carry = _mm256_add_epi16(carry, _mm256_add_epi16(totals, swapped));
    }
    uint16_t sum = (uint16_t)_mm256_extract_epi16(carry, 0);
    for (size_t i = whole; i < count; i++)
        x[i] = sum = (uint16_t)(sum + x[i]);
}

#endif
