/* The Keccak-f[1600] permutation of FIPS 202, on one state or on several side by side. */
#ifndef TRELLIS_CONTRACT_KECCAK_H
#define TRELLIS_CONTRACT_KECCAK_H

#include <stddef.h>
#include <stdint.h>

#define KECCAK_WORDS 25
#define KECCAK_MAX_LANES 4

/* Independent states, one to a vector lane. Word x + 5y is what FIPS 202 calls lane (x, y). */
struct keccak_states {
    _Alignas(32) uint64_t word[KECCAK_WORDS][KECCAK_MAX_LANES];
};

/* The states are secret. */
struct keccak {
    size_t lanes;
    /* Permutes one state and leaves the others alone. */
    void (*permute_one)(struct keccak_states *states, size_t lane);
    /* Permutes the first `lanes` states, for less than two calls of permute_one. NULL if 1. */
    void (*permute_all)(struct keccak_states *states);
};

/* A back end's keccak.h defines backend_keccak(), which returns one of these. */
extern const struct keccak keccak_portable, keccak_avx2, keccak_neon;

#endif
