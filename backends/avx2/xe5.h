/*
 * XE5 with a byte for each bit. Write the payload in rows as long as a group, and that group's
 * checks are the columns, so one vector works on all of them; the longest group takes two. Lanes
 * beyond the end of a row hold rubbish, and rows are stored in order so that the next one covers
 * it. Only group 0 runs along its rows, which are the halves of a vector.
 */
#ifndef TRELLIS_AVX2_XE5_H
#define TRELLIS_AVX2_XE5_H

#include "backends/avx2/vector.h"
#include "backends/contract/xe5.h"

#define XE5_PADDED (XE5_PAYLOAD_BITS + 64)

struct xe5_work {
    _Alignas(32) uint8_t bits[XE5_PADDED]; /* of the payload, on top of each byte; then zeros */
    uint8_t reliability[XE5_PADDED];       /* of the payload; then the greatest possible */
    uint8_t parity[XE5_PADDED];            /* when encoding */
    int8_t votes[XE5_GROUPS][XE5_PADDED];  /* when decoding */
};

static inline void spread_bits(uint8_t *out, const uint8_t *bits, size_t count)
{
    for (size_t i = 0; i < count; i += 32)
        store256(out + i, spread_word(bits + i / 8));
}

static inline void xe5_pad(uint8_t *row, char value)
{
    store256(row + XE5_PAYLOAD_BITS, _mm256_set1_epi8(value));
    store256(row + XE5_PAYLOAD_BITS + 32, _mm256_set1_epi8(value));
}

/* The parities of the payload in 32 columns, starting with `first`. */
ALWAYS_INLINE __m256i xe5_fold(const struct xe5_work *work, size_t first, size_t length)
{
    __m256i parity = _mm256_setzero_si256();
    UNROLL
    for (size_t j = first; j < XE5_PAYLOAD_BITS; j += length)
        parity = _mm256_xor_si256(parity, load256(work->bits + j));
    return parity;
}

NEVER_INLINE void xe5_encode(uint8_t *block, const uint8_t *payload, struct xe5_work *work)
{
    spread_bits(work->bits, payload, XE5_PAYLOAD_BITS);
    xe5_pad(work->bits, 0);
    memcpy(block, payload, XE5_PAYLOAD_BITS / 8);

    /* Group 0 straight from the packed bits: the parity of each 16 gathers in its top bit. */
    __m256i rows = load256(payload);
    UNROLL
    for (int shift = 8; shift > 0; shift /= 2)
        rows = _mm256_xor_si256(rows, _mm256_slli_epi16(rows, shift));
    _mm_storeu_si128((__m128i *)work->parity, _mm_packs_epi16(_mm256_castsi256_si128(rows),
                                                              _mm256_extracti128_si256(rows, 1)));
    UNROLL
    for (size_t group = 1; group < XE5_GROUPS; group++) {
        UNROLL
        for (size_t first = 0; first < xe5_groups[group].length; first += 32) {
            store256(work->parity + xe5_groups[group].offset + first,
                     xe5_fold(work, first, xe5_groups[group].length));
        }
    }
    store256(work->parity + XE5_PARITY_BITS, _mm256_setzero_si256());
    for (size_t i = 0; i < XE5_PAYLOAD_BITS; i += 32)
        gather_word(block + (XE5_PAYLOAD_BITS + i) / 8, load256(work->parity + i));
}

/* 2x + 1 and 255 - 2x, in bytes, are each other's negatives. */
ALWAYS_INLINE __m256i xe5_reliability(__m256i received)
{
    return _mm256_abs_epi8(
        _mm256_or_si256(_mm256_add_epi8(received, received), _mm256_set1_epi8(1)));
}

/* The weight, negated where the top bit of `parity` is set. */
ALWAYS_INLINE __m256i xe5_signed(__m256i weight, __m256i parity)
{
    return _mm256_sign_epi8(weight, _mm256_or_si256(parity, _mm256_set1_epi8(1)));
}

/* Group 0. After each exchange a lane knows the least of twice as many lanes, with and without it.
 */
ALWAYS_INLINE void xe5_vote_along_rows(struct xe5_work *work, const uint8_t *parity_bits)
{
    const __m256i lanes = BYTES_TWICE(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const __m256i all_parity_bits = load_halves(parity_bits, parity_bits);
    __m256i check = _mm256_setr_epi64x(0, 0, 0x0101010101010101, 0x0101010101010101);

    for (size_t j = 0; j < XE5_PAYLOAD_BITS; j += 32) {
        const __m256i parity_bit = _mm256_shuffle_epi8(all_parity_bits, check);
        __m256i others = xe5_reliability(parity_bit);
        __m256i least = load256(work->reliability + j);
        __m256i parity = load256(work->bits + j);
        UNROLL
        for (int distance = 1; distance < 16; distance *= 2) {
            const __m256i exchange = _mm256_xor_si256(lanes, _mm256_set1_epi8((char)distance));
            const __m256i across = _mm256_shuffle_epi8(least, exchange);
            others = _mm256_min_epu8(others, across);
            least = _mm256_min_epu8(least, across);
            parity = _mm256_xor_si256(parity, _mm256_shuffle_epi8(parity, exchange));
        }
        store256(work->votes[0] + j, xe5_signed(others, _mm256_xor_si256(parity, parity_bit)));
        check = _mm256_add_epi8(check, _mm256_set1_epi8(2));
    }
}

/* The least among a member's others is the least of all, or the second if the member is that one.
 */
ALWAYS_INLINE void xe5_vote_down_columns(struct xe5_work *work, const uint8_t *parity_bits,
                                         size_t group)
{
    const size_t length = xe5_groups[group].length;
    const size_t parts = (length + 31) / 32;
    __m256i least[2];
    __m256i if_least[2];
    __m256i otherwise[2];

    UNROLL
    for (size_t part = 0; part < parts; part++) {
        /* The last part of the last group would read beyond the block, so it takes half a vector.
         */
        const uint8_t *from = parity_bits + xe5_groups[group].offset + 32 * part;
        const __m256i parity_bit = part == 0 ? load256(from) : load_halves(from, from);
        const __m256i parity = _mm256_xor_si256(parity_bit, xe5_fold(work, 32 * part, length));
        __m256i second = _mm256_set1_epi8(127);
        least[part] = xe5_reliability(parity_bit);
        UNROLL
        for (size_t j = 32 * part; j < XE5_PAYLOAD_BITS; j += length) {
            const __m256i member = load256(work->reliability + j);
            second = _mm256_min_epu8(second, _mm256_max_epu8(least[part], member));
            least[part] = _mm256_min_epu8(least[part], member);
        }
        if_least[part] = xe5_signed(second, parity);
        otherwise[part] = xe5_signed(least[part], parity);
    }
    for (size_t row = 0; row < XE5_PAYLOAD_BITS; row += length) {
        UNROLL
        for (size_t part = 0; part < parts; part++) {
            const size_t j = row + 32 * part;
            const __m256i is_least = _mm256_cmpeq_epi8(load256(work->reliability + j), least[part]);
            store256(work->votes[group] + j,
                     _mm256_blendv_epi8(otherwise[part], if_least[part], is_least));
        }
    }
}

NEVER_INLINE void xe5_decode(uint8_t *payload, const uint8_t *received, struct xe5_work *work)
{
    for (size_t j = 0; j < XE5_PAYLOAD_BITS; j += 32) {
        store256(work->bits + j, load256(received + j));
        store256(work->reliability + j, xe5_reliability(load256(received + j)));
    }
    xe5_pad(work->bits, 0);
    xe5_pad(work->reliability, 127);

    xe5_vote_along_rows(work, received + XE5_PAYLOAD_BITS);
    UNROLL
    for (size_t group = 1; group < XE5_GROUPS; group++)
        xe5_vote_down_columns(work, received + XE5_PAYLOAD_BITS, group);

    /* Scores reach 11 * 127, so they are summed in 16 bits, two groups at a time. */
    const __m256i ones = _mm256_set1_epi8(1);
    for (size_t j = 0; j < XE5_PAYLOAD_BITS; j += 32) {
        const __m256i own = load256(work->reliability + j);
        __m256i low = _mm256_unpacklo_epi8(own, _mm256_setzero_si256());
        __m256i high = _mm256_unpackhi_epi8(own, _mm256_setzero_si256());
        UNROLL
        for (size_t group = 0; group < XE5_GROUPS; group += 2) {
            const __m256i a = load256(work->votes[group] + j);
            const __m256i b = load256(work->votes[group + 1] + j);
            low = _mm256_add_epi16(low, _mm256_maddubs_epi16(ones, _mm256_unpacklo_epi8(a, b)));
            high = _mm256_add_epi16(high, _mm256_maddubs_epi16(ones, _mm256_unpackhi_epi8(a, b)));
        }
        gather_word(payload + j / 8,
                    _mm256_xor_si256(load256(received + j), _mm256_packs_epi16(low, high)));
    }
}

#endif
