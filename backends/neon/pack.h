/* Eight values of `bits` bits make `bits` bytes: the runs of backends/common/pack_runs.h. */
#ifndef TRELLIS_NEON_PACK_H
#define TRELLIS_NEON_PACK_H

#include "backends/neon/vector.h"

/* Joins neighbours three times: into 32 bits, into 64, and across the two words. */
ALWAYS_INLINE void pack_run(uint8_t *out, vec16 values, int bits)
{
    const uint8x16_t bytes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const int16_t up_16 = (int16_t)(16 - bits);
    const int32_t up_32 = 32 - 2 * bits;

    values &= (uint16_t)((1 << bits) - 1);
    const uint32x4_t pairs = vreinterpretq_u32_u16(vshlq_u16(
                                 values, (int16x8_t){up_16, 0, up_16, 0, up_16, 0, up_16, 0})) >>
                             up_16;
    vec64 words = vreinterpretq_u64_u32(vshlq_u32(pairs, (int32x4_t){up_32, 0, up_32, 0})) >> up_32;
    if (bits % 2 != 0)
        words = vshlq_u64(words, (int64x2_t){0, 4});
    /* The upper word starts at byte bits / 2. An index that is out of range looks up zero. */
    const uint8x16_t x = vreinterpretq_u8_u64(words);
    const uint8x16_t upper =
        (bytes + (uint8_t)(8 - bits / 2)) | vcltq_u8(bytes, vdupq_n_u8(bits / 2));
    vst1q_u8(out, (x & vcltq_u8(bytes, vdupq_n_u8(8))) | vqtbl1q_u8(x, upper));
}

/* A value starts some bits into a byte, and ends within the next two. */
ALWAYS_INLINE vec16 unpack_run(const uint8_t *in, int bits)
{
    const vec16 start = (vec16){0, 1, 2, 3, 4, 5, 6, 7} * (uint16_t)bits;
    const int16x8_t shift = (int16x8_t)(start & 7);
    const uint8x16_t x = vld1q_u8(in);
    const vec16 first = (vec16)vqtbl1q_u8(x, (uint8x16_t)((start >> 3) | 0xff00));
    const vec16 next = (vec16)vqtbl1q_u8(x, (uint8x16_t)((start >> 3) * 0x101 + 0x201));

    return (vshlq_u16(first, -shift) | vshlq_u16(next, 8 - shift)) & (uint16_t)((1 << bits) - 1);
}

#include "backends/common/pack_runs.h"

#endif
