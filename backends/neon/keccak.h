#ifndef TRELLIS_NEON_KECCAK_H
#define TRELLIS_NEON_KECCAK_H

#include "backends/contract/keccak.h"

static inline const struct keccak *backend_keccak(void)
{
    return &keccak_neon;
}

#endif
