/*
 * Inversion modulo (2, Phi) and (3, Phi), by the division steps of Bernstein and Yang ("Fast
 * constant-time gcd computation and modular inversion", 2019), bitsliced.
 *
 * Reverse the coefficients, so that Euclid's algorithm works from the constant term. Start from
 * f = Phi, g = a, v = 0, w = 1 and delta = 1, and take 2(n - 1) - 1 steps of
 *
 *     v = x v;   c = g(0) / f(0);   swap = delta > 0 and c != 0
 *     (f, g) = (swap ? g : f, (g - c f) / x)
 *     (v, w) = (swap ? w : v,  w - c v)
 *     delta  = 1 + (swap ? -delta : delta)
 *
 * Then f is a constant, and v / f is the inverse, reversed. The paper swaps first and eliminates
 * after, which changes g and w by the same unit and makes the elimination wait for the swap.
 *
 * Coefficient i lives in row i % ROWS, at position i / ROWS. Multiplying or dividing by x then
 * renames the rows and shifts only one of them.
 */
#ifndef TRELLIS_COMMON_NTRU_INVERT_H
#define TRELLIS_COMMON_NTRU_INVERT_H

#include "backends/contract/ntru.h"

#include "vector.h"

#define INVERT_ROWS ((NTRU_N + 64 * VEC64_LANES - 1) / (64 * VEC64_LANES))
#define INVERT_WORDS ((size_t)INVERT_ROWS * VEC64_LANES)
#define INVERT_STEPS (2 * (NTRU_N - 1) - 1)

/* A row of coefficients. The sign of a zero is arbitrary; modulo 2 no sign is used. */
struct trits {
    vec64 nonzero;
    vec64 negative;
};

struct invert_work {
    struct trits f[INVERT_ROWS], g[INVERT_ROWS], v[INVERT_ROWS], w[INVERT_ROWS];
    uint16_t reversed[64 * INVERT_WORDS];
};

/* a + c b, where c is the same in every position. */
ALWAYS_INLINE struct trits trits_add_multiple(struct trits a, struct trits c, struct trits b, int p)
{
    const vec64 term = b.nonzero & c.nonzero;
    if (p == 2)
        return (struct trits){a.nonzero ^ term, a.negative};
/* Two terms of the same sign sum to their negative, and two of opposite signs to zero. */
#ifdef VEC64_SELECTS_BITS /* in one instruction */
    const vec64 negative = b.negative ^ c.negative;
    const vec64 sign = negative ^ a.nonzero; /* of the sum, where there is a term */
    const vec64 cancel = (a.negative ^ negative) & a.nonzero;
    return (struct trits){vec64_select(term, ~cancel, a.nonzero),
                          vec64_select(term, sign, a.negative)};
#else
    const vec64 opposite = a.negative ^ b.negative ^ c.negative;
    return (struct trits){(a.nonzero ^ term) | (a.nonzero & ~opposite),
                          a.negative ^ (term & (opposite ^ a.nonzero))};
#endif
}

ALWAYS_INLINE struct trits trits_select(vec64 mask, struct trits a, struct trits b, int p)
{
    return (struct trits){vec64_select(mask, a.nonzero, b.nonzero),
                          p == 2 ? b.negative : vec64_select(mask, a.negative, b.negative)};
}

ALWAYS_INLINE struct trits trits_shift(vec64 (*shift)(vec64), struct trits a, int p)
{
    return (struct trits){shift(a.nonzero), p == 2 ? a.negative : shift(a.negative)};
}

/* Bit 63 - j of word k is bit `bit` of coefficient j * INVERT_WORDS + k. */
ALWAYS_INLINE void slice_plane(uint64_t *restrict words, const uint16_t *restrict c, int bit)
{
    memset(words, 0, INVERT_WORDS * sizeof *words);
    for (size_t j = 0; j < 64; j++) {
        for (size_t k = 0; k < INVERT_WORDS; k++)
            words[k] = words[k] << 1 | ((c[j * INVERT_WORDS + k] >> bit) & 1);
    }
}

/* Word k of a plane is lane k / ROWS of row k % ROWS. */
ALWAYS_INLINE void *plane_word(struct trits *rows, size_t k, int plane)
{
    struct trits *row = &rows[REMAINDER(k, INVERT_ROWS)];
    return (uint8_t *)(plane == 0 ? &row->nonzero : &row->negative) +
           (size_t)8 * QUOTIENT(k, INVERT_ROWS);
}

/* Bit 0 of a ternary coefficient says that it is not zero, and bit 1 that it is negative. */
ALWAYS_INLINE void slice(struct trits *rows, const uint16_t *c, int p)
{
    uint64_t words[INVERT_WORDS];

    for (int plane = 0; plane < p - 1; plane++) {
        slice_plane(words, c, plane);
        for (size_t k = 0; k < INVERT_WORDS; k++)
            memcpy(plane_word(rows, k, plane), &words[k], sizeof words[k]);
    }
}

ALWAYS_INLINE void unslice(uint16_t *restrict c, struct trits *rows, int p)
{
    uint64_t nonzero[INVERT_WORDS];
    uint64_t negative[INVERT_WORDS];

    for (size_t k = 0; k < INVERT_WORDS; k++) {
        memcpy(&nonzero[k], plane_word(rows, k, 0), sizeof nonzero[k]);
        memcpy(&negative[k], plane_word(rows, k, 1), sizeof negative[k]);
        negative[k] &= p == 2 ? 0 : nonzero[k];
    }
    for (size_t j = 0; j < 64; j++) {
        for (size_t k = 0; k < INVERT_WORDS; k++)
            c[j * INVERT_WORDS + k] =
                (uint16_t)((nonzero[k] << j >> 63) - 2 * (negative[k] << j >> 63));
    }
}

ALWAYS_INLINE void division_steps(struct invert_work *work, int p)
{
    struct trits *f = work->f;
    struct trits *g = work->g;
    struct trits *v = work->v;
    struct trits *w = work->w;
    vec64 minus_delta = ~(vec64){0};

    for (int step = 0; step < INVERT_STEPS; step++) {
        /* -g(0) / f(0), which is -g(0) f(0) since f(0) is 1 or -1 */
        const struct trits c = {vec64_mask_first(g[0].nonzero),
                                vec64_mask_first(~(g[0].negative ^ f[0].negative))};
        const vec64 swap = c.nonzero & vec64_mask_negative(minus_delta);
        minus_delta = (minus_delta ^ swap) + ~swap;

        const struct trits lowest = trits_add_multiple(g[0], c, f[0], p);
        f[0] = trits_select(swap, g[0], f[0], p);
        UNROLL
        for (int i = 1; i < INVERT_ROWS; i++) {
            g[i - 1] = trits_add_multiple(g[i], c, f[i], p);
            f[i] = trits_select(swap, g[i], f[i], p);
        }
        g[INVERT_ROWS - 1] = trits_shift(vec64_shift_down, lowest, p);

        struct trits shifted = trits_shift(vec64_shift_up, v[INVERT_ROWS - 1], p);
        UNROLL
        for (int i = 0; i < INVERT_ROWS; i++) {
            const struct trits next = v[i];
            v[i] = trits_select(swap, w[i], shifted, p);
            w[i] = trits_add_multiple(w[i], c, shifted, p);
            shifted = next;
        }
    }
}

ALWAYS_INLINE void invert_mod(struct ntru_poly *out, const struct ntru_poly *a,
                              struct invert_work *restrict work, int p)
{
    uint16_t *reversed = work->reversed;

    memset(work, 0, sizeof *work);
    for (size_t i = 0; i < NTRU_N; i++)
        reversed[i] = 1;
    slice(work->f, reversed, 2);
    for (size_t i = 0; i < NTRU_N - 1; i++)
        reversed[i] = a->c[NTRU_N - 2 - i];
    reversed[NTRU_N - 1] = 0;
    slice(work->g, reversed, p);
    work->w[0].nonzero = (vec64){UINT64_C(1) << 63};

    division_steps(work, p);

    const vec64 negate = vec64_mask_first(work->f[0].negative);
    for (size_t i = 0; i < INVERT_ROWS; i++)
        work->v[i].negative ^= negate;
    unslice(reversed, work->v, p);
    for (size_t i = 0; i < NTRU_N - 1; i++)
        out->c[i] = reversed[NTRU_N - 2 - i];
    out->c[NTRU_N - 1] = 0;
}

#endif
