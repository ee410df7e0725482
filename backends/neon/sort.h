/* The rows of backends/common/bitonic_sort.h: four words each. */
#ifndef TRELLIS_NEON_SORT_H
#define TRELLIS_NEON_SORT_H

#include <stddef.h>

#include "backends/neon/vector.h"

#define SORT_LANES ((size_t)4)

typedef int32x4_t sort_row;

ALWAYS_INLINE void sort_pair(sort_row *low, sort_row *high)
{
    const sort_row smaller = vminq_s32(*low, *high);
    *high = vmaxq_s32(*low, *high);
    *low = smaller;
}

ALWAYS_INLINE sort_row sort_reverse(sort_row x)
{
    const uint8x16_t reverse = {12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3};
    return vreinterpretq_s32_u8(vqtbl1q_u8(vreinterpretq_u8_s32(x), reverse));
}

ALWAYS_INLINE void sort_transpose(sort_row x[SORT_LANES])
{
    const sort_row y[4] = {vzip1q_s32(x[0], x[2]), vzip1q_s32(x[1], x[3]), vzip2q_s32(x[0], x[2]),
                           vzip2q_s32(x[1], x[3])};
    x[0] = vzip1q_s32(y[0], y[1]);
    x[1] = vzip2q_s32(y[0], y[1]);
    x[2] = vzip1q_s32(y[2], y[3]);
    x[3] = vzip2q_s32(y[2], y[3]);
}

#include "backends/common/bitonic_sort.h"

#endif
