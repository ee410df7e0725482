/* The two halves of fuzz_backends. Each starts its seeds with its own number. */
#ifndef TRELLIS_TEST_FUZZ_BACKENDS_H
#define TRELLIS_TEST_FUZZ_BACKENDS_H

#include "test/fuzz/fuzz.h"

enum half { HALF_KEMS, HALF_BIGNUM, HALVES };

void kems_set_up(void);
void kems_write_seeds(void);
void kems_run(struct input *input);

void bignum_write_seeds(void);
void bignum_run(struct input *input);

#endif
