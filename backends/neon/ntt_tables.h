/*
 * The constants of backends/neon/ntt.h, worked out by the compiler from the prime and a root.
 *
 * With w of order 128, node k of the transform's tree (1 is the root, 2k and 2k + 1 its children)
 * splits x^(2m) - z^2 into x^m - z and x^m + z, where z = w^(the six bits of k, reversed). Each z
 * becomes an enumerator that is named after those bits, such as NTT_Z000101 for node 5.
 *
 * There is no table of inverses: 1 / z is minus the z of the node's mirror image in its layer.
 */
#ifndef TRELLIS_NEON_NTT_TABLES_H
#define TRELLIS_NEON_NTT_TABLES_H

#include <stdint.h>

/* 80^4 + 1. It is 1 modulo 2^16, and its square root of -1, 6400, fits a 16-bit multiplier. */
#define NTT_P 40960001

/* 1 / p modulo 2^32: the inverse of 1 + 2^16 a is 1 - 2^16 a. */
#define NTT_P_INVERSE (2 - NTT_P)

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): these macros build names */

#define NTT_TIMES(a, b) ((int32_t)((int64_t)(a) * (b) % NTT_P))

/*
 * NTT_BITSn(z, w) appends n more bits to the name z. A one multiplies its value by w, and the bit
 * after it stands for the square of w, whose name has one more S.
 */
#define NTT_BITS1(z, w) z##0 = (z), z##1 = NTT_TIMES(z, w)
#define NTT_BITS2(z, w) NTT_BITS1(z, w), NTT_BITS1(z##0, w##S), NTT_BITS1(z##1, w##S)
#define NTT_BITS3(z, w) NTT_BITS1(z, w), NTT_BITS2(z##0, w##S), NTT_BITS2(z##1, w##S)
#define NTT_BITS4(z, w) NTT_BITS1(z, w), NTT_BITS3(z##0, w##S), NTT_BITS3(z##1, w##S)
#define NTT_BITS5(z, w) NTT_BITS1(z, w), NTT_BITS4(z##0, w##S), NTT_BITS4(z##1, w##S)
#define NTT_BITS6(z, w) NTT_BITS1(z, w), NTT_BITS5(z##0, w##S), NTT_BITS5(z##1, w##S)
#define NTT_SQUARE(w) w##S = NTT_TIMES(w, w)

enum {
    NTT_W = 1812711, NTT_SQUARE(NTT_W), NTT_SQUARE(NTT_WS), NTT_SQUARE(NTT_WSS),
    NTT_SQUARE(NTT_WSSS), NTT_SQUARE(NTT_WSSSS),
    NTT_Z = 1, NTT_BITS6(NTT_Z, NTT_W),
    NTT_I = NTT_Z000001
};
_Static_assert(NTT_I == 6400 && NTT_I * NTT_I == NTT_P - 1, "w has order 128");

/* 2^31 z / p to the nearest integer, for 0 <= z < p. */
#define NTT_QUOTIENT(z) ((int32_t)((((int64_t)(z) << 31) + NTT_P / 2) / NTT_P))

/* Eight factors, each as it is and as Barrett's method wants it. */
struct ntt_factors {
    _Alignas(16) int32_t value[8];
    int32_t quotient[8];
};

#define NTT_FACTORS(a, b, c, d, e, f, g, h)                                                        \
    {{a, b, c, d, e, f, g, h},                                                                     \
     {NTT_QUOTIENT(a), NTT_QUOTIENT(b), NTT_QUOTIENT(c), NTT_QUOTIENT(d),                          \
      NTT_QUOTIENT(e), NTT_QUOTIENT(f), NTT_QUOTIENT(g), NTT_QUOTIENT(h)}}

/* Three layers, numbered as a tree of their own from entry 1. Entry 0 is the factor 1. */
#define NTT_SUBTREE(bits)                                                                          \
    NTT_FACTORS(1, NTT_Z00##bits, NTT_Z0##bits##0, NTT_Z0##bits##1,                                \
                NTT_Z##bits##00, NTT_Z##bits##01, NTT_Z##bits##10, NTT_Z##bits##11)

/* The z of the eight rings x^4 - z in which a subtree ends. */
#define NTT_LEAVES(bits)                                                                           \
    NTT_FACTORS(NTT_Z##bits##00, NTT_P - NTT_Z##bits##00, NTT_Z##bits##01, NTT_P - NTT_Z##bits##01,\
                NTT_Z##bits##10, NTT_P - NTT_Z##bits##10, NTT_Z##bits##11, NTT_P - NTT_Z##bits##11)

#define NTT_NODES_8_TO_15(f) f(1000), f(1001), f(1010), f(1011), f(1100), f(1101), f(1110), f(1111)

static const struct ntt_factors ntt_top = NTT_SUBTREE(0001);
static const struct ntt_factors ntt_bottom[8] = {NTT_NODES_8_TO_15(NTT_SUBTREE)};
static const struct ntt_factors ntt_leaves[8] = {NTT_NODES_8_TO_15(NTT_LEAVES)};

/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
