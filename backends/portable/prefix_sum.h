#ifndef TRELLIS_PORTABLE_PREFIX_SUM_H
#define TRELLIS_PORTABLE_PREFIX_SUM_H

#include "backends/contract/prefix_sum.h"

static inline void prefix_sum(uint16_t *x, size_t count)
{
    uint16_t sum = 0;
    for (size_t i = 0; i < count; i++)
        x[i] = sum = (uint16_t)(sum + x[i]);
}

#endif
