/*
 * The shadow of an RSA or DH key: the copy that OpenSSL exports to us from the provider that owns
 * the key, before an operation, and keeps with the key. It does not change after its import.
 */
#ifndef TRELLIS_PROVIDER_CLASSIC_SHADOW_H
#define TRELLIS_PROVIDER_CLASSIC_SHADOW_H

#include <stdatomic.h>

#include "bignum/modulus.h"
#include "bignum/rsa.h"
#include "provider/classic/twin.h"

struct shadow {
    const struct provider *provider;
    enum key_type type;
    atomic_size_t references; /* an operation can outlast OpenSSL's cache of shadows */
    struct twin twin;
    void *twin_key;        /* the public part alone; NULL until the import */
    struct number modulus; /* n or p, with its exact length */
    struct {
        struct rsa_private *key;
        int min_salt_len; /* above 0 only for a restricted RSA-PSS key */
    } rsa;
    struct {
        struct number public_value, private_value; /* either may have no limbs */
        struct modulus *prime;                     /* only with a private value */
    } dh;
};

struct shadow *shadow_new(const struct provider *provider, enum key_type type);

/*
 * Refuses, with no error, a key that is not for us. OpenSSL then leaves the operation with the
 * key's own provider. Once an import has succeeded, there is no such way back.
 */
bool shadow_import(struct shadow *key, int selection, const OSSL_PARAM params[]);

/* Makes `*holder` a reference to `key`, and drops the one that it was. Either may be NULL. */
void shadow_hold(struct shadow **holder, struct shadow *key);

/* Drops a reference. Takes NULL. */
void shadow_free(struct shadow *key);

/* The length of the modulus, and so of a signature or a padded secret. */
static inline size_t shadow_bytes(const struct shadow *key)
{
    return (key->modulus.bits + 7) / 8;
}

#endif
