/* The encodings that turn a digest into the number that RSA signs: RFC 8017, 9, and ANSI X9.31. */
#ifndef TRELLIS_PROVIDER_CLASSIC_PADDING_H
#define TRELLIS_PROVIDER_CLASSIC_PADDING_H

#include <openssl/evp.h>

#include "provider/classic/shadow.h"

struct padding {
    int mode;          /* RSA_PKCS1_PADDING and the like */
    EVP_MD *digest;    /* what made the input, or NULL if that is to be signed as it is */
    EVP_MD *mask_hash; /* for PSS */
    int salt_len;      /* for PSS: a number of bytes, or RSA_PSS_SALTLEN_DIGEST and the like */
};

/* Fills `block`, which is as long as the key's modulus. */
bool padding_encode(const struct padding *padding, const struct shadow *key, uint8_t *block,
                    const uint8_t *input, size_t len);

/* Turns block^d into the signature. Only X9.31 has anything to do. */
bool padding_finish(const struct padding *padding, const struct shadow *key, uint8_t *block);

#endif
