/*
 * One round of Keccak-f[1600], for any word type that has C's bitwise operators. Define these and
 * include the file, once for each type:
 *
 *   KECCAK_ROUND         the name of the function to define
 *   KECCAK_WORD          the type
 *   KECCAK_ROTATE(x, n)  x rotated left by a constant from 1 to 63
 */
#include "backends/bytes.h"
#include "backends/contract/keccak.h"

#ifndef KECCAK_ROUNDS
#define KECCAK_ROUNDS 24

static const uint64_t keccak_iota[KECCAK_ROUNDS] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

static const int keccak_rho[KECCAK_WORDS] = {
    0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14,
};
#endif

ALWAYS_INLINE void KECCAK_ROUND(KECCAK_WORD *restrict out, const KECCAK_WORD *restrict in,
                                uint64_t iota)
{
    KECCAK_WORD parity[5];
    KECCAK_WORD theta[5];

    UNROLL
    for (int x = 0; x < 5; x++)
        parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
    UNROLL
    for (int x = 0; x < 5; x++)
        theta[x] = parity[(x + 4) % 5] ^ KECCAK_ROTATE(parity[(x + 1) % 5], 1);

    UNROLL
    for (int y = 0; y < 5; y++) {
        KECCAK_WORD row[5];
        UNROLL
        for (int x = 0; x < 5; x++) {
            const int column = (x + 3 * y) % 5; /* pi brings (x + 3y, x) to (x, y) */
            const int rho = keccak_rho[column + 5 * x];
            const KECCAK_WORD word = in[column + 5 * x] ^ theta[column];
            row[x] = rho == 0 ? word : KECCAK_ROTATE(word, rho);
        }
        UNROLL
        for (int x = 0; x < 5; x++)
            out[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
    }
    out[0] ^= iota;
}

#undef KECCAK_ROUND
#undef KECCAK_WORD
#undef KECCAK_ROTATE
