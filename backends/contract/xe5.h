/*
 * XE5, the error-correcting code of LizarMong. A block has 256 payload bits, 234 parity bits and 22
 * zero bits. The parity checks form ten groups, and each payload bit j takes part in one check of
 * each: number j / 16 of group 0, and number j % length of the others. Two payload bits share at
 * most one check. All data is secret, and no buffers overlap.
 */
#ifndef TRELLIS_CONTRACT_XE5_H
#define TRELLIS_CONTRACT_XE5_H

#include <stddef.h>
#include <stdint.h>

#define XE5_PAYLOAD_BITS ((size_t)256)
#define XE5_BLOCK_BITS ((size_t)512)
#define XE5_GROUPS 10

static const struct {
    uint8_t length; /* the number of checks */
    uint8_t offset; /* of the first one's parity bit, after the payload */
} xe5_groups[XE5_GROUPS] = {{16, 0},  {16, 16},  {17, 32},  {19, 49},  {21, 68},
                            {23, 89}, {25, 112}, {29, 137}, {31, 166}, {37, 197}};

struct xe5_work; /* scratch space */

/* Spreads `count` bits, a multiple of 32, into bytes: 0xff for a one. */
static inline void spread_bits(uint8_t *out, const uint8_t *bits, size_t count);

/* 32 bytes of payload to a block of 64. */
static void xe5_encode(uint8_t *block, const uint8_t *payload, struct xe5_work *work);

/*
 * Decodes with soft decisions, in one pass. Each of the 512 received bytes has its bit on top; with
 * x its other seven bits, its reliability is min(2x + 1, 255 - 2x). A payload bit starts with its
 * own reliability as its score. Each of its checks adds, if it holds, or subtracts, if it fails,
 * the least reliability among its other members, the parity bit included. A negative score inverts
 * the bit.
 */
static void xe5_decode(uint8_t *payload, const uint8_t *received, struct xe5_work *work);

#endif
