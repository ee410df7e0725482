/* The context of an RSA signature operation, and the making of one signature. */
#ifndef TRELLIS_PROVIDER_CLASSIC_SIGNER_H
#define TRELLIS_PROVIDER_CLASSIC_SIGNER_H

#include <openssl/evp.h>

#include "provider/classic/shadow.h"

struct signer {
    struct provider *provider;
    struct twin twin;
    void *twin_ctx;
    char *query;        /* the application's, for digests; may be NULL */
    struct shadow *key; /* NULL until the first initialisation */
    EVP_MD_CTX *hash;   /* only for a message that we will sign: the twin hashes the others */
};

/* Fetches the digest that the twin has under `parameter`. Leaves `*digest` NULL if it has none. */
bool signer_fetch_digest(const struct signer *signer, const char *parameter, EVP_MD **digest);

/* Pads as the twin's parameters say. Leaves a key that does not suit bignum/ to the twin. */
OSSL_FUNC_signature_sign_fn signer_sign;

#endif
