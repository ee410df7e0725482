/* The vectors of bytes that backends/common/xe5_rows.h works on. */
#ifndef TRELLIS_NEON_XE5_H
#define TRELLIS_NEON_XE5_H

#include <stddef.h>

#include "backends/neon/vector.h"

#define VEC8_LANES ((size_t)16)

typedef uint8x16_t vec8;

#define vec8_min vminq_u8
#define vec8_max vmaxq_u8
#define vec8_shuffle vqtbl1q_u8
#define vec8_load_16 vld1q_u8
#define vec8_spread spread_half_word
#define vec8_gather gather_half_word

ALWAYS_INLINE vec8 vec8_abs(vec8 x)
{
    return vreinterpretq_u8_s8(vabsq_s8(vreinterpretq_s8_u8(x)));
}

ALWAYS_INLINE vec8 vec8_negate_if_top(vec8 x, vec8 top)
{
    return vbslq_u8(vcltzq_s8(vreinterpretq_s8_u8(top)), -x, x);
}

ALWAYS_INLINE vec8 vec8_if_equal(vec8 a, vec8 b, vec8 then, vec8 otherwise)
{
    return vbslq_u8(vceqq_u8(a, b), then, otherwise);
}

ALWAYS_INLINE vec8 vec8_sign_of_sum(vec8 first, const vec8 *rest, size_t count)
{
    int16x8_t low = vmovl_s8(vget_low_s8(vreinterpretq_s8_u8(first)));
    int16x8_t high = vmovl_high_s8(vreinterpretq_s8_u8(first));

    UNROLL
    for (size_t i = 0; i < count; i++) {
        low = vaddw_s8(low, vget_low_s8(vreinterpretq_s8_u8(rest[i])));
        high = vaddw_high_s8(high, vreinterpretq_s8_u8(rest[i]));
    }
    return vuzp2q_u8(vreinterpretq_u8_s16(low), vreinterpretq_u8_s16(high));
}

#include "backends/common/xe5_rows.h"

#endif
