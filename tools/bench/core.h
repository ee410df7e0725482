/* A contender that calls the KEM core, with its seeds and coins drawn before the clock starts. */
#ifndef TRELLIS_BENCH_CORE_H
#define TRELLIS_BENCH_CORE_H

#include "provider/kem/kem.h"
#include "tools/bench/trial.h"

/* If the table was compiled with probes, the contender times the parts of each operation too. */
struct contender *core_add(struct trial *trial, const struct kem *kem, const char *implementation);

#endif
