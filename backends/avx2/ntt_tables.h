/*
 * The constants of backends/avx2/ntt.h, worked out by the compiler from two primes and a root of
 * unity for each.
 *
 * With w of order 256, node k of the transform's tree (1 is the root, 2k and 2k + 1 its children)
 * splits x^(2m) - z^2 into x^m - z and x^m + z, where z = w^(the seven bits of k, reversed). Each
 * z becomes an enumerator that is named after those bits, such as NTT_P0_FORWARD0000101 for node 5.
 */
#ifndef TRELLIS_AVX2_NTT_TABLES_H
#define TRELLIS_AVX2_NTT_TABLES_H

#include <stdint.h>

#define NTT_PRIMES 2

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): these macros build names */

/* The representative of x modulo P that is nearest to zero. */
#define NTT_CENTRE(P, x) (((x) % (P) + (P) + (P) / 2) % (P) - (P) / 2)

/*
 * NTT_BITSn(P, z, w) appends n more bits to the name z. A one multiplies its value by w, and the
 * bit after it stands for the square of w.
 */
#define NTT_BITS1(P, z, w) z##0 = (z), z##1 = NTT_CENTRE(P, (z) * (w))
#define NTT_BITS2(P, z, w) NTT_BITS1(P, z, w), NTT_BITS1(P, z##0, w##S), NTT_BITS1(P, z##1, w##S)
#define NTT_BITS3(P, z, w) NTT_BITS1(P, z, w), NTT_BITS2(P, z##0, w##S), NTT_BITS2(P, z##1, w##S)
#define NTT_BITS4(P, z, w) NTT_BITS1(P, z, w), NTT_BITS3(P, z##0, w##S), NTT_BITS3(P, z##1, w##S)
#define NTT_BITS5(P, z, w) NTT_BITS1(P, z, w), NTT_BITS4(P, z##0, w##S), NTT_BITS4(P, z##1, w##S)
#define NTT_BITS6(P, z, w) NTT_BITS1(P, z, w), NTT_BITS5(P, z##0, w##S), NTT_BITS5(P, z##1, w##S)
#define NTT_BITS7(P, z, w) NTT_BITS1(P, z, w), NTT_BITS6(P, z##0, w##S), NTT_BITS6(P, z##1, w##S)

/* Each S squares. */
#define NTT_SQUARE(P, w) w##S = (w) * (w) % (P)
#define NTT_SQUARES(P, w) NTT_SQUARE(P, w), NTT_SQUARE(P, w##S), NTT_SQUARE(P, w##SS)

/* The nodes for the root w, times 2^16 as Montgomery multiplication wants them. */
#define NTT_NODES(P, z, w)                                                                         \
    enum {                                                                                         \
        z##_W = (w), NTT_SQUARES(P, z##_W), NTT_SQUARES(P, z##_WSSS),                              \
        z = NTT_CENTRE(P, 65536), NTT_BITS7(P, z, z##_W)                                           \
    };                                                                                             \
    _Static_assert(z##_WSSSSSS * z##_WSSSSSS % (P) == (P) - 1, "w has order 256")

enum { NTT_P0 = 7681, NTT_P1 = 7937 };
NTT_NODES(NTT_P0, NTT_P0_FORWARD, 198);
NTT_NODES(NTT_P1, NTT_P1_FORWARD, 71);
NTT_NODES(NTT_P0, NTT_P0_BACKWARD, 1125);
NTT_NODES(NTT_P1, NTT_P1_BACKWARD, 2124);
_Static_assert(NTT_P0_FORWARD_W * NTT_P0_BACKWARD_W % NTT_P0 == 1, "inverse roots");
_Static_assert(NTT_P1_FORWARD_W * NTT_P1_BACKWARD_W % NTT_P1 == 1, "inverse roots");

#define NTT_P0_INVERSE_MOD_P1 31
_Static_assert(NTT_P0 * NTT_P0_INVERSE_MOD_P1 % NTT_P1 == 1, "the inverse for the CRT");

/* 1 / P modulo 2^16: the inverse of 1 + 256a is 1 - 256a. */
#define NTT_INVERSE(P) (2 - (P))

/*
 * A vector of factors: each as it is, and again times 1 / P modulo 2^16. Neighbouring 16-bit lanes
 * always share a factor, so the entries are pairs.
 */
struct ntt_factors {
    _Alignas(32) uint32_t value[8];
    uint32_t quotient[8];
};

#define NTT_PAIR(m, z) ((uint16_t)((m) * (z)) * 0x10001U)
#define NTT_PAIRS(m, a, b, c, d, e, f, g, h)                                                       \
    {NTT_PAIR(m, a), NTT_PAIR(m, b), NTT_PAIR(m, c), NTT_PAIR(m, d),                               \
     NTT_PAIR(m, e), NTT_PAIR(m, f), NTT_PAIR(m, g), NTT_PAIR(m, h)}
#define NTT_FACTORS(P, ...) {NTT_PAIRS(1, __VA_ARGS__), NTT_PAIRS(NTT_INVERSE(P), __VA_ARGS__)}

/* One node in all lanes, or its 2, 4 or 8 descendants spread over them. */
#define NTT_ONE(P, z) NTT_FACTORS(P, z, z, z, z, z, z, z, z)
#define NTT_TWO(P, z) NTT_FACTORS(P, z##0, z##0, z##0, z##0, z##1, z##1, z##1, z##1)
#define NTT_FOUR(P, z) NTT_FACTORS(P, z##00, z##00, z##01, z##01, z##10, z##10, z##11, z##11)
#define NTT_EIGHT(P, z)                                                                            \
    NTT_FACTORS(P, z##000, z##001, z##010, z##011, z##100, z##101, z##110, z##111)

/* Eight vectors, for the next three bits. */
#define NTT_ROW(vector, P, z)                                                                      \
    vector(P, z##000), vector(P, z##001), vector(P, z##010), vector(P, z##011),                    \
    vector(P, z##100), vector(P, z##101), vector(P, z##110), vector(P, z##111)

struct ntt_tree {
    struct ntt_factors across[16];   /* layers 1 to 4, by node */
    struct ntt_factors within[3][8]; /* layers 5 to 7, by pair of vectors */
};

#define NTT_TREE(P, z)                                                                             \
    {{NTT_ROW(NTT_ONE, P, z##0000), NTT_ROW(NTT_ONE, P, z##0001)},                                 \
     {{NTT_ROW(NTT_TWO, P, z##001)}, {NTT_ROW(NTT_FOUR, P, z##01)}, {NTT_ROW(NTT_EIGHT, P, z##1)}}}

struct ntt_field {
    struct ntt_tree forward;
    struct ntt_tree backward;
    struct ntt_factors scale; /* 2^16 / 128: undoes a reduction and seven doublings */
    int16_t prime;
    int16_t inverse;
};

#define NTT_FIELD(P)                                                                               \
    {NTT_TREE(P, P##_FORWARD), NTT_TREE(P, P##_BACKWARD),                                          \
     NTT_ONE(P, NTT_CENTRE(P, 512 * 65536)), P, NTT_INVERSE(P)}

static const struct ntt_field ntt_fields[NTT_PRIMES] = {NTT_FIELD(NTT_P0), NTT_FIELD(NTT_P1)};

static const struct ntt_factors ntt_crt_factor =
    NTT_ONE(NTT_P1, NTT_CENTRE(NTT_P1, NTT_P0_INVERSE_MOD_P1 * 65536));

/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
