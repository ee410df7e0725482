/*
 * Sums of products by columns, in portable C. Column k of a * b is the sum of a[i] * b[k - i].
 * Two limbs hold it, and a third catches their carries, so that none has to travel further.
 * Columns are summed in blocks of two, which share their loads.
 */
#ifndef TRELLIS_BIGNUM_WORDS_COLUMNS_H
#define TRELLIS_BIGNUM_WORDS_COLUMNS_H

#include "bignum/limbs.h"

struct product {
    limb low, high;
};

struct column {
    limb low, high, catcher;
};

#ifdef __SIZEOF_INT128__

static inline struct product product_of(limb a, limb b)
{
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;
    return (struct product){(limb)product, (limb)(product >> LIMB_BITS)};
}

/* *sum += x. Returns the carry. A comparison of single registers needs no branch. */
static inline limb accumulate(limb *sum, limb x)
{
    *sum += x;
    return *sum < x;
}

#else

static inline struct product product_of(limb a, limb b)
{
    uint32_t a0 = (uint32_t)a, a1 = (uint32_t)(a >> 32), b0 = (uint32_t)b, b1 = (uint32_t)(b >> 32);
    limb low = (limb)a0 * b0;
    limb inner = (limb)a0 * b1 + (low >> 32);
    limb middle = (limb)a1 * b0 + (uint32_t)inner;
    return (struct product){middle << 32 | (uint32_t)low,
                            (limb)a1 * b1 + (inner >> 32) + (middle >> 32)};
}

/* *sum += x. Returns the carry, from the top bits: compilers compare register pairs by branches. */
static inline limb accumulate(limb *sum, limb x)
{
    limb before = *sum;
    *sum += x;
    return ((before & x) | ((before | x) & ~*sum)) >> (LIMB_BITS - 1);
}

#endif

/* Needs x.high < 2^64 - 1, which is true of every product. */
static inline void column_add(struct column *c, struct product x)
{
    x.high += accumulate(&c->low, x.low);
    c->catcher += accumulate(&c->high, x.high);
}

/* Returns the limb of the result that a finished column gives, and adds the rest to the next. */
static inline limb column_finish(struct column c, struct column *next)
{
    column_add(next, (struct product){c.high, c.catcher});
    return c.low;
}

/* The lowest i for which column k of an n-limb product has a term. */
static inline size_t column_start(size_t k, size_t n)
{
    return k < n ? 0 : k - n + 1;
}

#endif
