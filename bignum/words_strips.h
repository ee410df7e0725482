/*
 * What an instruction set supplies in assembly, and words_strips.c makes into word kernels.
 *
 * A strip is the product of a long number and a factor of `width` limbs. It is summed a row at a
 * time: one limb of the long number times the factor. The `width` unfinished columns stay in a
 * window of registers, and each row loads one limb of the sum so far and stores one.
 *
 * A first strip takes r[n] as zero, whatever it holds, and has the width that leaves a multiple of
 * STRIP_WIDTH to the next ones.
 */
#ifndef TRELLIS_BIGNUM_WORDS_STRIPS_H
#define TRELLIS_BIGNUM_WORDS_STRIPS_H

#include "bignum/limbs.h"

#define STRIP_WIDTH 8
#define EACH_STRIP_WIDTH(X) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8)

/* r[n + width] = r[n] + a[n] * b[width] */
typedef void multiply_strip(limb *r, const limb *a, size_t n, const limb *b);

/*
 * r[n + width] = r[n] + the sum of a[i] * a[j] * 2^(64(i + j)) over i < width and i < j < n.
 * Needs n >= width.
 */
typedef void square_strip(limb *r, const limb *a, size_t n);

/*
 * t[n + width] += q[width] * m[n] + carry * 2^(64n), for the q that clears the low `width` limbs,
 * and is left in their place. Returns the carry. Needs n >= width.
 */
typedef limb reduce_strip(limb *t, const limb *m, size_t n, limb m_inverse, limb carry);

#define DECLARE_STRIPS(width)                                                                      \
    multiply_strip words_multiply_first_##width;                                                   \
    square_strip words_square_first_##width;                                                       \
    reduce_strip words_reduce_##width;
EACH_STRIP_WIDTH(DECLARE_STRIPS)

multiply_strip words_multiply_next_1, words_multiply_next_8;
square_strip words_square_next_8;

/* r[2n] = 2r + the sum of a[i]^2 * 2^(128i), which has to fit. */
void words_double_and_add_squares(limb *r, const limb *a, size_t n);

/* These three are those of limbs.h at the speed of the carry flag. `carry` and `bit` are 0 or 1. */
limb words_add(limb *r, const limb *a, const limb *b, size_t n, limb carry);
limb words_subtract(limb *r, const limb *a, const limb *b, size_t n);
void words_select(limb *r, const limb *a, const limb *b, size_t n, limb bit);

#endif
