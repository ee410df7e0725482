/* The arithmetic of backends/contract/ntru.h, for a back end that brings only vectors and a base
 * product. */
#ifndef TRELLIS_COMMON_NTRU_ARITHMETIC_H
#define TRELLIS_COMMON_NTRU_ARITHMETIC_H

#include "backends/common/ntru_invert.h"
#include "backends/common/ntru_multiply.h"

struct ntru_work {
    union {
        struct multiply_work multiply;
        struct invert_work invert;
    };
};

static void ntru_multiply(struct ntru_poly *out, const struct ntru_poly *a,
                          const struct ntru_poly *b, struct ntru_work *work)
{
    multiply_cyclic(out, a, b, &work->multiply);
}

static void ntru_multiply_ternary(struct ntru_poly *out, const struct ntru_poly *a,
                                  const struct ntru_poly *s, struct ntru_work *work)
{
    ntru_multiply(out, a, s, work);
}

NEVER_INLINE void ntru_invert_mod_2(struct ntru_poly *out, const struct ntru_poly *a,
                                    struct ntru_work *work)
{
    invert_mod(out, a, &work->invert, 2);
}

NEVER_INLINE void ntru_invert_mod_3(struct ntru_poly *out, const struct ntru_poly *a,
                                    struct ntru_work *work)
{
    invert_mod(out, a, &work->invert, 3);
}

#endif
