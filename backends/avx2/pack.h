/*
 * Eight values of `bits` bits make `bits` bytes, so each half of a vector packs on its own. Whole
 * vectors go straight to and from the caller's buffer while there is room; the last few go through
 * a padded copy.
 */
#ifndef TRELLIS_AVX2_PACK_H
#define TRELLIS_AVX2_PACK_H

#include "backends/avx2/vector.h"
#include "backends/contract/pack.h"

/* How many runs of 16 values can be read or written as two full halves within the packed bytes. */
ALWAYS_INLINE size_t direct_runs(size_t count, unsigned bits)
{
    const size_t bytes = count * bits / 8;
    return bytes < bits + 16 ? 0 : (bytes - bits - 16) / (2 * bits) + 1;
}

/* At most bits + 16 bytes are left after the direct runs, and a run touches as many again. */
#define PACK_TAIL_BYTES 64

/* A shuffle index: byte `from` if it lies in [low, high), else a zero. */
#define PACK_PICK(from, low, high) (char)((from) >= (low) && (from) < (high) ? (from) : -1)
#define PACK_EACH_BYTE(f)                                                                          \
    BYTES_TWICE(f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12),   \
                f(13), f(14), f(15))
#define PACK_EACH_VALUE(f)                                                                         \
    _mm256_setr_epi16(f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(0), f(1), f(2), f(3),      \
                      f(4), f(5), f(6), f(7))

/* Joins neighbours three times: into 32 bits, into 64, and across the two words of a half. */
ALWAYS_INLINE void pack_run(uint8_t *out, __m256i x, int bits)
{
    x = _mm256_and_si256(x, _mm256_set1_epi16((short)((1 << bits) - 1)));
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
ALWAYS_INLINE __m256i unpack_run(const uint8_t *in, int bits)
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
    return _mm256_and_si256(
        _mm256_or_si256(_mm256_mulhi_epu16(first, factor), _mm256_mullo_epi16(next, factor)),
        _mm256_set1_epi16((short)((1 << bits) - 1)));
}

ALWAYS_INLINE void pack_bits(uint8_t *out, const uint16_t *in, size_t count, unsigned bits)
{
    const size_t direct = direct_runs(count, bits);
    const size_t left = count - 16 * direct;
    uint8_t tail[PACK_TAIL_BYTES];

    for (size_t run = 0; run < direct; run++, in += 16, out += 2 * bits)
        pack_run(out, load256(in), (int)bits);
    for (size_t run = 0; run < left / 16; run++, in += 16)
        pack_run(tail + 2 * bits * run, load256(in), (int)bits);
    if (left % 16 != 0) {
        uint16_t values[16] = {0};
        memcpy(values, in, left % 16 * sizeof *in);
        pack_run(tail + 2 * bits * (left / 16), load256(values), (int)bits);
    }
    memcpy(out, tail, PACKED_BYTES(left, bits));
}

ALWAYS_INLINE void unpack_bits(uint16_t *out, const uint8_t *in, size_t count, unsigned bits)
{
    const size_t direct = direct_runs(count, bits);
    const size_t left = count - 16 * direct;
    uint8_t tail[PACK_TAIL_BYTES] = {0};

    /* The copy comes first, so that it has left the store buffer before it is read as vectors. */
    memcpy(tail, in + 2 * bits * direct, PACKED_BYTES(left, bits));
    for (size_t run = 0; run < direct; run++, out += 16, in += 2 * bits)
        store256(out, unpack_run(in, (int)bits));
    for (size_t run = 0; run < left / 16; run++, out += 16)
        store256(out, unpack_run(tail + 2 * bits * run, (int)bits));
    if (left % 16 != 0) {
        const __m256i values = unpack_run(tail + 2 * bits * (left / 16), (int)bits);
        memcpy(out, &values, left % 16 * sizeof *out);
    }
}

#endif
