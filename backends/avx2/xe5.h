/* The vectors of bytes that backends/common/xe5_rows.h works on. */
#ifndef TRELLIS_AVX2_XE5_H
#define TRELLIS_AVX2_XE5_H

#include <stddef.h>

#include "backends/avx2/vector.h"

#define VEC8_LANES ((size_t)32)

typedef uint8_t vec8 __attribute__((vector_size(32)));

#define vec8_min(a, b) ((vec8)_mm256_min_epu8((__m256i)(a), (__m256i)(b)))
#define vec8_max(a, b) ((vec8)_mm256_max_epu8((__m256i)(a), (__m256i)(b)))
#define vec8_shuffle(x, index) ((vec8)_mm256_shuffle_epi8((__m256i)(x), (__m256i)(index)))
#define vec8_load_16(in) ((vec8)load_halves(in, in))
#define vec8_spread(bits) ((vec8)spread_word(bits))
#define vec8_abs(x) ((vec8)_mm256_abs_epi8((__m256i)(x)))
#define vec8_gather(bits, x) gather_word(bits, (__m256i)(x))

ALWAYS_INLINE vec8 vec8_negate_if_top(vec8 x, vec8 top)
{
    return (vec8)_mm256_sign_epi8((__m256i)x, (__m256i)(top | 1));
}

ALWAYS_INLINE vec8 vec8_if_equal(vec8 a, vec8 b, vec8 then, vec8 otherwise)
{
    return (vec8)_mm256_blendv_epi8((__m256i)otherwise, (__m256i)then,
                                    _mm256_cmpeq_epi8((__m256i)a, (__m256i)b));
}

ALWAYS_INLINE vec8 vec8_sign_of_sum(vec8 first, const vec8 *rest, size_t count)
{
    const __m256i ones = _mm256_set1_epi8(1);
    __m256i low = _mm256_unpacklo_epi8((__m256i)first, _mm256_setzero_si256());
    __m256i high = _mm256_unpackhi_epi8((__m256i)first, _mm256_setzero_si256());

    UNROLL
    for (size_t i = 0; i < count; i += 2) {
        const __m256i a = (__m256i)rest[i];
        const __m256i b = (__m256i)rest[i + 1];
        low = _mm256_add_epi16(low, _mm256_maddubs_epi16(ones, _mm256_unpacklo_epi8(a, b)));
        high = _mm256_add_epi16(high, _mm256_maddubs_epi16(ones, _mm256_unpackhi_epi8(a, b)));
    }
    return (vec8)_mm256_packs_epi16(low, high);
}

#include "backends/common/xe5_rows.h"

#endif
