/* Eight values of `bits` bits make `bits` bytes, so each half of a vector packs on its own. */
#ifndef TRELLIS_AVX2_PACK_H
#define TRELLIS_AVX2_PACK_H

#include "backends/avx2/vector.h"

/* A shuffle index: byte `from` if it lies in [low, high), else a zero. */
#define PACK_PICK(from, low, high) (char)((from) >= (low) && (from) < (high) ? (from) : -1)
#define PACK_EACH_BYTE(f)                                                                          \
    BYTES_TWICE(f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12),   \
                f(13), f(14), f(15))
#define PACK_EACH_VALUE(f)                                                                         \
    _mm256_setr_epi16(f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(0), f(1), f(2), f(3),      \
                      f(4), f(5), f(6), f(7))

/* Joins neighbours three times: into 32 bits, into 64, and across the two words of a half. */
ALWAYS_INLINE void pack_run(uint8_t *out, vec16 values, int bits)
{
    __m256i x = _mm256_and_si256((__m256i)values, _mm256_set1_epi16((short)((1 << bits) - 1)));
    x = _mm256_madd_epi16(x, _mm256_set1_epi32(1 | 1 << (16 + bits)));
    x = _mm256_sllv_epi32(x, _mm256_set1_epi64x(32 - 2 * bits));
    x = _mm256_srli_epi64(x, 32 - 2 * bits);
    if (bits % 2 != 0)
        x = _mm256_sllv_epi64(x, _mm256_setr_epi64x(0, 4, 0, 4));
#define LOW_WORD(i) PACK_PICK(i, 0, 8)
#define HIGH_WORD(i) PACK_PICK((i) + 8 - bits / 2, 8, 16)
    x = _mm256_or_si256(_mm256_shuffle_epi8(x, PACK_EACH_BYTE(LOW_WORD)),
                        _mm256_shuffle_epi8(x, PACK_EACH_BYTE(HIGH_WORD)));
#undef LOW_WORD
#undef HIGH_WORD
    _mm_storeu_si128((__m128i *)out, _mm256_castsi256_si128(x));
    _mm_storeu_si128((__m128i *)(out + bits), _mm256_extracti128_si256(x, 1));
}

/*
 * A value starts s bits into some byte, and ends within the next two. Multiplying by 2^(8 - s)
 * shifts both parts into place: the first byte by the high product, the other two by the low.
 */
ALWAYS_INLINE vec16 unpack_run(const uint8_t *in, int bits)
{
#define FIRST_BYTE(i) (short)(((i)*bits / 8) << 8 | 0x80)
#define NEXT_BYTES(i) (short)(((i)*bits / 8 + 1) * 0x101 + 0x100)
#define FACTOR(i) (short)(256 >> ((i)*bits % 8))
    const __m256i x = load_halves(in, in + bits);
    const __m256i first = _mm256_shuffle_epi8(x, PACK_EACH_VALUE(FIRST_BYTE));
    const __m256i next = _mm256_shuffle_epi8(x, PACK_EACH_VALUE(NEXT_BYTES));
    const __m256i factor = PACK_EACH_VALUE(FACTOR);
#undef FIRST_BYTE
#undef NEXT_BYTES
#undef FACTOR
    return (vec16)_mm256_and_si256(
        _mm256_or_si256(_mm256_mulhi_epu16(first, factor), _mm256_mullo_epi16(next, factor)),
        _mm256_set1_epi16((short)((1 << bits) - 1)));
}

#include "backends/common/pack_runs.h"

#endif
