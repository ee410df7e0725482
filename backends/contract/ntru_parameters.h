/* NTRU's parameters. The build sets NTRU_N. */
#ifndef TRELLIS_CONTRACT_NTRU_PARAMETERS_H
#define TRELLIS_CONTRACT_NTRU_PARAMETERS_H

#include <stddef.h>

#if NTRU_N == 509 || NTRU_N == 677
#define NTRU_Q_BITS 11
#elif NTRU_N == 821 || NTRU_N == 1229
#define NTRU_Q_BITS 12
#elif NTRU_N == 701
#define NTRU_Q_BITS 13
#elif NTRU_N == 1373
#define NTRU_Q_BITS 14
#else
#error "NTRU_N is not the degree of a parameter set"
#endif

#define NTRU_HRSS (NTRU_N == 701 || NTRU_N == 1373)

#define NTRU_TRIT_BYTES ((size_t)(NTRU_N - 1 + 4) / 5)
#define NTRU_SORT_INPUT_BYTES ((size_t)30 * (NTRU_N - 1) / 8)

#endif
