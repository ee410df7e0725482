#ifndef TRELLIS_PORTABLE_KECCAK_H
#define TRELLIS_PORTABLE_KECCAK_H

#include "backends/contract/keccak.h"

static inline const struct keccak *backend_keccak(void)
{
    return &keccak_portable;
}

#endif
