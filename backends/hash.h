/* The functions of FIPS 202 that the schemes use. */
#ifndef TRELLIS_BACKENDS_HASH_H
#define TRELLIS_BACKENDS_HASH_H

enum hash { SHAKE128, SHAKE256, SHA3_256, SHA3_512 };

#endif
