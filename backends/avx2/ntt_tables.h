/*
 * The constants of backends/avx2/ntt.h, worked out by the compiler from two primes and a root of
 * unity for each.
 *
 * With w of order 256, node k of the transform's tree (1 is the root, 2k and 2k + 1 its children)
 * splits x^(2m) - z^2 into x^m - z and x^m + z, where z = w^(the seven bits of k, reversed).
 */
#ifndef TRELLIS_AVX2_NTT_TABLES_H
#define TRELLIS_AVX2_NTT_TABLES_H

#include <stdint.h>

#define NTT_PRIMES 2

/* For a prime P: its inverse modulo 2^16, 2^16 modulo it, and the squares of w and of 1 / w. */
#define NTT_SQUARES(P, W, value)                                                                   \
    W##1 = (value), W##2 = W##1 * W##1 % (P), W##4 = W##2 * W##2 % (P), W##8 = W##4 * W##4 % (P),  \
    W##16 = W##8 * W##8 % (P), W##32 = W##16 * W##16 % (P), W##64 = W##32 * W##32 % (P)
#define NTT_FIELD(P, prime, w, w_inverse)                                                          \
    enum {                                                                                         \
        P = (prime),                                                                               \
        P##_INVERSE = 65538 - (prime), /* 1 / (1 + 256a) = 1 - 256a */                             \
        P##_RADIX = 65536 % (prime),                                                               \
        NTT_SQUARES(P, P##_FORWARD, w),                                                            \
        NTT_SQUARES(P, P##_BACKWARD, w_inverse),                                                   \
    };                                                                                             \
    _Static_assert(P##_FORWARD64 * P##_FORWARD64 % (P) == (P)-1, "w has order 256");               \
    _Static_assert((w) * (w_inverse) % (P) == 1, "w_inverse")

NTT_FIELD(NTT_P0, 7681, 198, 1125);
NTT_FIELD(NTT_P1, 7937, 71, 2124);

/* 1 / NTT_P0 modulo NTT_P1. */
#define NTT_P0_INVERSE_MOD_P1 31
_Static_assert(NTT_P0 *NTT_P0_INVERSE_MOD_P1 % NTT_P1 == 1, "CRT");

/* z * 2^16 modulo P for node k, from the squares W. */
#define NTT_BIT(k, bit, square) ((k) & (bit) ? (int64_t)(square) : 1)
#define NTT_NODE(P, W, k)                                                                          \
    (P##_RADIX * NTT_BIT(k, 64, W##1) * NTT_BIT(k, 32, W##2) * NTT_BIT(k, 16, W##4) %              \
     (P)*NTT_BIT(k, 8, W##8) * NTT_BIT(k, 4, W##16) * NTT_BIT(k, 2, W##32) %                       \
     (P)*NTT_BIT(k, 1, W##64))

/*
 * A vector of factors for Montgomery multiplication: each centred, and again times 1 / P modulo
 * 2^16. Neighbouring 16-bit lanes always share a factor, so the entries are pairs.
 */
struct ntt_factors {
    _Alignas(32) uint32_t value[8];
    uint32_t quotient[8];
};

#define NTT_CENTRE(P, x) (uint32_t)(((x) + (P) / 2) % (P) - (P) / 2)
#define NTT_VALUE(P, x) ((NTT_CENTRE(P, x) & 0xffff) * 0x10001U)
#define NTT_QUOTIENT(P, x) ((NTT_CENTRE(P, x) * P##_INVERSE & 0xffff) * 0x10001U)

/* The same x in all lanes. */
#define NTT_EIGHT(x)                                                                               \
    {                                                                                              \
        x, x, x, x, x, x, x, x                                                                     \
    }
#define NTT_CONSTANT(P, x)                                                                         \
    {                                                                                              \
        NTT_EIGHT(NTT_VALUE(P, x)), NTT_EIGHT(NTT_QUOTIENT(P, x))                                  \
    }

/* The `count` nodes from count * k on, spread evenly over the lanes. */
#define NTT_LANE(form, P, W, k, count, i) form(P, NTT_NODE(P, W, (count) * (k) + (i) * (count) / 8))
#define NTT_LANES(...)                                                                             \
    {                                                                                              \
        NTT_LANE(__VA_ARGS__, 0), NTT_LANE(__VA_ARGS__, 1), NTT_LANE(__VA_ARGS__, 2),              \
            NTT_LANE(__VA_ARGS__, 3), NTT_LANE(__VA_ARGS__, 4), NTT_LANE(__VA_ARGS__, 5),          \
            NTT_LANE(__VA_ARGS__, 6), NTT_LANE(__VA_ARGS__, 7)                                     \
    }
#define NTT_FACTORS(...)                                                                           \
    {                                                                                              \
        NTT_LANES(NTT_VALUE, __VA_ARGS__), NTT_LANES(NTT_QUOTIENT, __VA_ARGS__)                    \
    }

/* Vectors `first` to `first` + 7. */
#define NTT_ROW(P, W, first, count)                                                                \
    NTT_FACTORS(P, W, (first), count), NTT_FACTORS(P, W, (first) + 1, count),                      \
        NTT_FACTORS(P, W, (first) + 2, count), NTT_FACTORS(P, W, (first) + 3, count),              \
        NTT_FACTORS(P, W, (first) + 4, count), NTT_FACTORS(P, W, (first) + 5, count),              \
        NTT_FACTORS(P, W, (first) + 6, count), NTT_FACTORS(P, W, (first) + 7, count)

struct ntt_tree {
    struct ntt_factors across[16];   /* layers 1 to 4, by node: one factor for a whole vector */
    struct ntt_factors within[3][8]; /* layers 5 to 7, by pair of vectors: 2, 4 and 8 factors */
};

#define NTT_TREE(P, W)                                                                             \
    {                                                                                              \
        {NTT_ROW(P, W, 0, 1), NTT_ROW(P, W, 8, 1)},                                                \
        {                                                                                          \
            {NTT_ROW(P, W, 8, 2)}, {NTT_ROW(P, W, 8, 4)},                                          \
            {                                                                                      \
                NTT_ROW(P, W, 8, 8)                                                                \
            }                                                                                      \
        }                                                                                          \
    }

struct ntt_field {
    struct ntt_tree forward;
    struct ntt_tree backward;
    struct ntt_factors scale; /* 2^16 / 128: undoes a reduction and seven doublings */
    int16_t prime;
    int16_t inverse;
};

#define NTT_TABLES(P)                                                                              \
    {                                                                                              \
        NTT_TREE(P, P##_FORWARD), NTT_TREE(P, P##_BACKWARD), NTT_CONSTANT(P, P##_RADIX * 512), P,  \
            (int16_t)(P##_INVERSE - 65536)                                                         \
    }

static const struct ntt_field ntt_fields[NTT_PRIMES] = {NTT_TABLES(NTT_P0), NTT_TABLES(NTT_P1)};

static const struct ntt_factors ntt_crt_factor =
    NTT_CONSTANT(NTT_P1, NTT_P1_RADIX *NTT_P0_INVERSE_MOD_P1);

#endif
