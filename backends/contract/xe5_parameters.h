/*
 * XE5, the error-correcting code of LizarMong. A block has 256 payload bits, 234 parity bits and 22
 * zero bits. The parity checks form ten groups, and each payload bit j takes part in one check of
 * each: number j / 16 of group 0, and number j % length of the others. Two payload bits share at
 * most one check.
 */
#ifndef TRELLIS_CONTRACT_XE5_PARAMETERS_H
#define TRELLIS_CONTRACT_XE5_PARAMETERS_H

#include <stddef.h>
#include <stdint.h>

#define XE5_PAYLOAD_BITS ((size_t)256)
#define XE5_PARITY_BITS 234
#define XE5_BLOCK_BITS ((size_t)512)
#define XE5_GROUPS 10

struct xe5_group {
    uint8_t length; /* the number of checks */
    uint8_t offset; /* of the first one's parity bit, after the payload */
};

/* clang-format off */
#define XE5_GROUP_LIST                                                                             \
    {16, 0}, {16, 16}, {17, 32}, {19, 49}, {21, 68},                                               \
    {23, 89}, {25, 112}, {29, 137}, {31, 166}, {37, 197}
/* clang-format on */

#endif
