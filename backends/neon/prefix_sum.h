#ifndef TRELLIS_NEON_PREFIX_SUM_H
#define TRELLIS_NEON_PREFIX_SUM_H

#include "backends/contract/prefix_sum.h"
#include "backends/neon/vector.h"

static inline void prefix_sum(uint16_t *x, size_t count)
{
    const vec16 zero = vdupq_n_u16(0);
    const size_t whole = count & ~(size_t)7;
    vec16 carry = zero;

    for (size_t i = 0; i < whole; i += 8) {
        vec16 sums = vld1q_u16(x + i);
        sums += vextq_u16(zero, sums, 7);
        sums += vextq_u16(zero, sums, 6);
        sums += vextq_u16(zero, sums, 4) + carry;
        vst1q_u16(x + i, sums);
        carry = vdupq_laneq_u16(sums, 7);
    }
    uint16_t sum = vgetq_lane_u16(carry, 0);
    for (size_t i = whole; i < count; i++)
        x[i] = sum = (uint16_t)(sum + x[i]);
}

#endif
