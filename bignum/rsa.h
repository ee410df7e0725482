/* RSA's private-key operation: blinded, by the Chinese remainder theorem, and checked. */
#ifndef TRELLIS_BIGNUM_RSA_H
#define TRELLIS_BIGNUM_RSA_H

#include "bignum/context.h"

#define RSA_MAX_BITS 16384
#define RSA_MAX_PRIMES 5

/* Blinding fails if a prime divides the random factor, which this makes negligible. */
#define RSA_MIN_PRIME_BITS 128

/* A number in LIMBS_FOR_BITS(bits) limbs. `bits` is public. */
struct number {
    const limb *limbs;
    size_t bits;
};

/* A private key, as RFC 8017 has it. For n, e and the primes, `bits` is the exact length. */
struct rsa_numbers {
    struct number n, e;
    size_t prime_count;
    struct number primes[RSA_MAX_PRIMES];
    struct number exponents[RSA_MAX_PRIMES];
    struct number coefficients[RSA_MAX_PRIMES - 1]; /* 1/q mod p; 1/(pq) mod the third; ... */
};

enum rsa_result {
    RSA_DONE,
    RSA_OUT_OF_MEMORY,
    RSA_UNSUITABLE_KEY,  /* outside the limits above, or its numbers do not fit together */
    RSA_INPUT_TOO_LARGE, /* not below n */
    RSA_WRONG_RESULT,    /* a fault in the machine, or a factor that is not prime */
};

/* Does not change once made, so threads and forked processes may share it. */
struct rsa_private;

/* Copies the numbers. Sets *key to NULL unless the result is RSA_DONE. */
enum rsa_result rsa_private_new(struct rsa_private **key, const struct bignum_context *context,
                                const struct rsa_numbers *numbers);

/* Takes NULL. */
void rsa_private_free(struct rsa_private *key);

/*
 * out = in^d mod n. `out`, `in` and `coins` each have as many bytes as n, and the first two are
 * big-endian and may be the same. `coins` are fresh secret random bytes; `in` is public.
 * Writes `out` only after it has seen that out^e = in.
 */
enum rsa_result rsa_private_apply(const struct rsa_private *key, uint8_t *out, const uint8_t *in,
                                  const uint8_t *coins);

#endif
