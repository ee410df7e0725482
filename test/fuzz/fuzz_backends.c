/* The back ends against each other. The input's first byte picks the KEMs or the big numbers. */
#include "test/fuzz/backends.h"

void target_set_up(void)
{
    kems_set_up();
}

void target_write_seeds(void)
{
    kems_write_seeds();
    bignum_write_seeds();
}

void target_run(struct input *input)
{
    if (take_byte(input) % HALVES == HALF_KEMS)
        kems_run(input);
    else
        bignum_run(input);
}
