/* Encoding and decoding of XE5. All data is secret, and no buffers overlap. */
#ifndef TRELLIS_CONTRACT_XE5_H
#define TRELLIS_CONTRACT_XE5_H

#include <stddef.h>
#include <stdint.h>

#include "backends/contract/xe5_parameters.h"

static const struct xe5_group xe5_groups[XE5_GROUPS] = {XE5_GROUP_LIST};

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
