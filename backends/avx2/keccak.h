#ifndef TRELLIS_AVX2_KECCAK_H
#define TRELLIS_AVX2_KECCAK_H

#include "backends/contract/keccak.h"

static inline const struct keccak *backend_keccak(void)
{
    return &keccak_avx2;
}

#endif
