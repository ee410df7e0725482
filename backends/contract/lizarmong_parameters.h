/* LizarMong's parameters. The build sets LIZARMONG_N. */
#ifndef TRELLIS_CONTRACT_LIZARMONG_PARAMETERS_H
#define TRELLIS_CONTRACT_LIZARMONG_PARAMETERS_H

#if LIZARMONG_N != 512 && LIZARMONG_N != 1024
#error "LIZARMONG_N must be 512 or 1024"
#endif

/* The number of coefficients of s and of r that are not zero. */
#define LIZARMONG_WEIGHT 128

/* A sampler reads one block. */
#define LIZARMONG_BLOCK_BYTES 512

#endif
