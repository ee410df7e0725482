#ifndef TRELLIS_CONTRACT_PREFIX_SUM_H
#define TRELLIS_CONTRACT_PREFIX_SUM_H

#include <stddef.h>
#include <stdint.h>

/* Replaces x[i] by x[0] + ... + x[i], modulo 2^16. The values are secret. */
static inline void prefix_sum(uint16_t *x, size_t count);

#endif
