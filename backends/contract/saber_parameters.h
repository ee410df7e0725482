/* SABER's parameters. The build sets SABER_RANK. */
#ifndef TRELLIS_CONTRACT_SABER_PARAMETERS_H
#define TRELLIS_CONTRACT_SABER_PARAMETERS_H

#define SABER_N 256
#define SABER_Q_BITS 13
#define SABER_P_BITS 10

#if SABER_RANK == 2
#define SABER_MU 10
#define SABER_T_BITS 3
#elif SABER_RANK == 3
#define SABER_MU 8
#define SABER_T_BITS 4
#elif SABER_RANK == 4
#define SABER_MU 6
#define SABER_T_BITS 6
#else
#error "SABER_RANK must be 2, 3 or 4"
#endif

#endif
