#include "provider/classic/signer.h"

#include <string.h>

#include <openssl/core_names.h>
#include <openssl/params.h>
#include <openssl/rsa.h>

#include "provider/classic/padding.h"
#include "provider/error.h"
#include "provider/memory.h"
#include "provider/provider.h"
#include "provider/random.h"

#define MAX_DIGEST_NAME 64

bool signer_fetch_digest(const struct signer *signer, const char *parameter, EVP_MD **digest)
{
    char name[MAX_DIGEST_NAME] = "";
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_string(parameter, name, sizeof name - 1),
                           OSSL_PARAM_END};

    if (!signer->twin.signature_get_ctx_params(signer->twin_ctx, params))
        return false;
    if (name[0] == '\0')
        return true;
    ERR_set_mark();
    *digest = EVP_MD_fetch(signer->provider->libctx, name, signer->query);
    if (*digest == NULL) /* the twin found it with properties that were set for it alone */
        *digest = EVP_MD_fetch(signer->provider->libctx, name, "-provider");
    ERR_pop_to_mark();
    if (*digest == NULL)
        RAISE(signer->provider, REASON_LIBCRYPTO, "RSA: cannot fetch the digest");
    return *digest != NULL;
}

/* The caller frees the digests, even after a failure. */
static bool read_padding(const struct signer *signer, struct padding *padding)
{
    OSSL_PARAM params[] = {
        OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_PAD_MODE, &padding->mode),
        OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_PSS_SALTLEN, &padding->salt_len),
        OSSL_PARAM_END,
    };

    return signer->twin.signature_get_ctx_params(signer->twin_ctx, params) &&
           signer_fetch_digest(signer, OSSL_SIGNATURE_PARAM_DIGEST, &padding->digest) &&
           (padding->mode != RSA_PKCS1_PSS_PADDING ||
            signer_fetch_digest(signer, OSSL_SIGNATURE_PARAM_MGF1_DIGEST, &padding->mask_hash));
}

/* block = block^d. `coins` is room for as many bytes again. */
static bool apply_key(const struct shadow *key, uint8_t *block, uint8_t *coins)
{
    const struct provider *provider = key->provider;

    if (!random_bytes(provider, coins, shadow_bytes(key)) ||
        !random_check(provider, coins, shadow_bytes(key)))
        return false;
    switch (rsa_private_apply(key->rsa.key, block, block, coins)) {
    case RSA_DONE:
        return true;
    case RSA_OUT_OF_MEMORY:
        RAISE(provider, REASON_OUT_OF_MEMORY, "for an RSA signature");
        return false;
    case RSA_INPUT_TOO_LARGE:
        RAISE(provider, REASON_BAD_ARGUMENT, "RSA: the padded input is not below the modulus");
        return false;
    default:
        RAISE(provider, REASON_WRONG_RESULT, "RSA: the key is damaged, or the machine is faulty");
        return false;
    }
}

int signer_sign(void *ctx, unsigned char *signature, size_t *signature_len, size_t room,
                const unsigned char *input, size_t len)
{
    const struct signer *signer = ctx;
    struct provider *provider = signer->provider;
    const struct shadow *key = signer->key;

    if (signature_len == NULL || (signature != NULL && input == NULL && len != 0)) {
        RAISE(provider, REASON_BAD_ARGUMENT, "RSA: a pointer is NULL");
        return 0;
    }
    if (key->rsa.key == NULL)
        return signer->twin.signature_sign(signer->twin_ctx, signature, signature_len, room, input,
                                           len);

    const size_t size = shadow_bytes(key);
    if (signature == NULL) {
        *signature_len = size;
        return 1;
    }
    if (room < size) {
        RAISE(provider, REASON_BUFFER_TOO_SMALL, "RSA: the signature needs %zu bytes, not %zu",
              size, room);
        return 0;
    }

    struct padding padding = {0};
    uint8_t *block = memory_new_aligned(provider, 2 * size);
    const bool ok =
        block != NULL && read_padding(signer, &padding) &&
        padding_encode(&padding, key, block, input != NULL ? input : (const uint8_t *)"", len) &&
        apply_key(key, block, block + size) && padding_finish(&padding, key, block);
    if (ok) {
        memcpy(signature, block, size);
        *signature_len = size;
        atomic_fetch_add_explicit(&provider->classic.rsa_signatures, 1, memory_order_relaxed);
    }
    memory_free_aligned(block, 2 * size);
    EVP_MD_free(padding.digest);
    EVP_MD_free(padding.mask_hash);
    return ok;
}
