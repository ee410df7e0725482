/* Modular exponentiation. Time and addresses depend on lengths alone, unless a function says so. */
#ifndef TRELLIS_BIGNUM_POWER_H
#define TRELLIS_BIGNUM_POWER_H

#include "bignum/ring.h"

/*
 * result[limbs] = base[base_limbs] ^ exponent mod m, for any base. The exponent has
 * LIMBS_FOR_BITS(exponent_bits) limbs and is below 2^exponent_bits. Either length may be 0, and
 * 0^0 = 1. The result may overlap the base. Fails only if memory runs out. Wipes what it used.
 */
bool bignum_power(const struct modulus *m, limb *result, const limb *base, size_t base_limbs,
                  const limb *exponent, size_t exponent_bits);

/*
 * The two below work in place, on values that are below their moduli. They fail only if memory
 * runs out, and leave the stack for the caller to wipe.
 */

/* In each way, value = value ^ exponent. Every exponent is as bignum_power() has it. */
bool ring_power(const struct ring *ring, limb *const values[], const limb *const exponents[],
                size_t exponent_bits);

/* The same in a ring of one way, for a public exponent of exactly `exponent_bits` >= 1 bits. */
bool ring_power_public(const struct ring *ring, limb *value, const limb *exponent,
                       size_t exponent_bits);

#endif
