/* RSA signatures, as provider-signature(7) has them. We sign, and the twin does all the rest. */
#include <string.h>

#include <openssl/core_names.h>
#include <openssl/params.h>
#include <openssl/rsa.h>

#include "provider/classic/padding.h"
#include "provider/error.h"
#include "provider/memory.h"
#include "provider/operations.h"
#include "provider/provider.h"
#include "provider/random.h"

#define MAX_DIGEST_NAME 64

struct signer {
    struct provider *provider;
    struct twin twin;
    void *twin_ctx;
    char *query;        /* the application's, for digests; may be NULL */
    struct shadow *key; /* NULL until the first initialisation */
    EVP_MD_CTX *hash;   /* only for a message that we will sign: the twin hashes the others */
};

static OSSL_FUNC_signature_newctx_fn new_signer;
static OSSL_FUNC_signature_freectx_fn free_signer;
static OSSL_FUNC_signature_dupctx_fn dup_signer;
static OSSL_FUNC_signature_sign_init_fn sign_init, verify_init, recover_init;
static OSSL_FUNC_signature_sign_fn sign;
static OSSL_FUNC_signature_verify_fn verify;
static OSSL_FUNC_signature_verify_recover_fn recover;
static OSSL_FUNC_signature_digest_sign_init_fn digest_sign_init, digest_verify_init;
static OSSL_FUNC_signature_digest_sign_update_fn digest_sign_update, digest_verify_update;
static OSSL_FUNC_signature_digest_sign_final_fn digest_sign_final;
static OSSL_FUNC_signature_digest_verify_final_fn digest_verify_final;
static OSSL_FUNC_signature_gettable_ctx_params_fn gettable_params, settable_params;
static OSSL_FUNC_signature_get_ctx_params_fn get_params, get_hash_params;
static OSSL_FUNC_signature_set_ctx_params_fn set_params, set_hash_params;
static OSSL_FUNC_signature_gettable_ctx_md_params_fn gettable_hash_params, settable_hash_params;

static void free_signer(void *ctx)
{
    struct signer *signer = ctx;

    if (signer == NULL)
        return;
    if (signer->twin_ctx != NULL)
        signer->twin.signature_freectx(signer->twin_ctx);
    twin_close(&signer->twin);
    shadow_free(signer->key);
    EVP_MD_CTX_free(signer->hash);
    OPENSSL_free(signer->query);
    OPENSSL_free(signer);
}

static struct signer *allocate(struct provider *provider, const char *query)
{
    struct signer *signer = memory_new(provider, sizeof *signer);

    if (signer == NULL)
        return NULL;
    signer->provider = provider;
    if (query == NULL)
        return signer;
    signer->query = memory_new(provider, strlen(query) + 1);
    if (signer->query == NULL) {
        free_signer(signer);
        return NULL;
    }
    memcpy(signer->query, query, strlen(query) + 1);
    return signer;
}

static void *new_signer(void *provctx, const char *query)
{
    /* We have no digests, so a query for us alone cannot be meant for them. */
    const bool only_us = query != NULL && strcmp(query, PROVIDER_PROPERTIES) == 0;
    struct signer *signer = allocate(provctx, only_us ? NULL : query);

    if (signer != NULL && twin_require(&signer->twin, provctx, KEY_RSA)) {
        signer->twin_ctx = signer->twin.signature_newctx(signer->twin.provctx, signer->query);
        if (signer->twin_ctx != NULL)
            return signer;
    }
    free_signer(signer);
    return NULL;
}

static void *dup_signer(void *ctx)
{
    const struct signer *signer = ctx;
    struct signer *copy = allocate(signer->provider, signer->query);

    if (copy != NULL && twin_copy(&copy->twin, &signer->twin)) {
        shadow_hold(&copy->key, signer->key);
        copy->twin_ctx = signer->twin.signature_dupctx(signer->twin_ctx);
        copy->hash = signer->hash != NULL ? EVP_MD_CTX_new() : NULL;
        if (copy->twin_ctx != NULL &&
            (signer->hash == NULL ||
             (copy->hash != NULL && EVP_MD_CTX_copy_ex(copy->hash, signer->hash))))
            return copy;
    }
    free_signer(copy);
    return NULL;
}

/* The first step of every initialisation. A NULL key keeps the one before. */
static bool start(struct signer *signer, struct shadow *key)
{
    EVP_MD_CTX_free(signer->hash);
    signer->hash = NULL;
    if (key != NULL)
        shadow_hold(&signer->key, key);
    if (signer->key != NULL)
        return true;
    RAISE(signer->provider, REASON_MISSING_KEY, "RSA: there is no key");
    return false;
}

static int sign_init(void *ctx, void *key, const OSSL_PARAM params[])
{
    struct signer *s = ctx;

    return start(s, key) && s->twin.signature_sign_init(s->twin_ctx, s->key->twin_key, params);
}

static int verify_init(void *ctx, void *key, const OSSL_PARAM params[])
{
    struct signer *s = ctx;

    return start(s, key) && s->twin.signature_verify_init(s->twin_ctx, s->key->twin_key, params);
}

static int recover_init(void *ctx, void *key, const OSSL_PARAM params[])
{
    struct signer *s = ctx;

    return start(s, key) &&
           s->twin.signature_verify_recover_init(s->twin_ctx, s->key->twin_key, params);
}

/* Fetches the digest that the twin has under `parameter`. Leaves `*digest` NULL if it has none. */
static bool fetch_digest(const struct signer *signer, const char *parameter, EVP_MD **digest)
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
           fetch_digest(signer, OSSL_SIGNATURE_PARAM_DIGEST, &padding->digest) &&
           (padding->mode != RSA_PKCS1_PSS_PADDING ||
            fetch_digest(signer, OSSL_SIGNATURE_PARAM_MGF1_DIGEST, &padding->mask_hash));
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

static int sign(void *ctx, unsigned char *signature, size_t *signature_len, size_t room,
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

static int verify(void *ctx, const unsigned char *signature, size_t signature_len,
                  const unsigned char *input, size_t len)
{
    const struct signer *s = ctx;

    return s->twin.signature_verify(s->twin_ctx, signature, signature_len, input, len);
}

static int recover(void *ctx, unsigned char *out, size_t *len, size_t room,
                   const unsigned char *signature, size_t signature_len)
{
    const struct signer *s = ctx;

    return s->twin.signature_verify_recover(s->twin_ctx, out, len, room, signature, signature_len);
}

static int digest_sign_init(void *ctx, const char *name, void *key, const OSSL_PARAM params[])
{
    struct signer *s = ctx;
    EVP_MD *digest = NULL;

    if (!start(s, key) ||
        !s->twin.signature_digest_sign_init(s->twin_ctx, name, s->key->twin_key, params))
        return 0;
    if (s->key->rsa.key == NULL)
        return 1;
    if (!fetch_digest(s, OSSL_SIGNATURE_PARAM_DIGEST, &digest))
        return 0;
    s->hash = EVP_MD_CTX_new();
    if (s->hash == NULL || !EVP_DigestInit_ex2(s->hash, digest, params)) {
        RAISE(s->provider, REASON_LIBCRYPTO, "RSA: cannot start the digest");
        EVP_MD_CTX_free(s->hash);
        s->hash = NULL;
    }
    EVP_MD_free(digest);
    return s->hash != NULL;
}

static int digest_sign_update(void *ctx, const unsigned char *data, size_t len)
{
    const struct signer *s = ctx;

    return s->hash != NULL ? EVP_DigestUpdate(s->hash, data, len)
                           : s->twin.signature_digest_sign_update(s->twin_ctx, data, len);
}

static int digest_sign_final(void *ctx, unsigned char *signature, size_t *signature_len,
                             size_t room)
{
    const struct signer *s = ctx;
    uint8_t digest[EVP_MAX_MD_SIZE];
    unsigned int len = 0;
    size_t size;

    if (s->hash == NULL)
        return s->twin.signature_digest_sign_final(s->twin_ctx, signature, signature_len, room);
    /* Asked for the length, the twin takes the message as ended and lets the digest change. */
    return s->twin.signature_digest_sign_final(s->twin_ctx, NULL, &size, 0) &&
           (signature == NULL || EVP_DigestFinal_ex(s->hash, digest, &len)) &&
           sign(ctx, signature, signature_len, room, digest, len);
}

static int digest_verify_init(void *ctx, const char *name, void *key, const OSSL_PARAM params[])
{
    struct signer *s = ctx;

    return start(s, key) &&
           s->twin.signature_digest_verify_init(s->twin_ctx, name, s->key->twin_key, params);
}

static int digest_verify_update(void *ctx, const unsigned char *data, size_t len)
{
    const struct signer *s = ctx;

    return s->twin.signature_digest_verify_update(s->twin_ctx, data, len);
}

static int digest_verify_final(void *ctx, const unsigned char *signature, size_t len)
{
    const struct signer *s = ctx;

    return s->twin.signature_digest_verify_final(s->twin_ctx, signature, len);
}

/* OpenSSL also asks for the lists with no context. The default provider's are static. */
static const OSSL_PARAM *list_params(const struct signer *signer, void *provctx, bool settable)
{
    void *twin_ctx = signer != NULL ? signer->twin_ctx : NULL;
    struct twin twin;

    if (!(signer != NULL ? twin_copy(&twin, &signer->twin) : twin_open(&twin, provctx, KEY_RSA)))
        return NULL;
    const OSSL_PARAM *list = settable ? twin.signature_settable_ctx_params(twin_ctx, twin.provctx)
                                      : twin.signature_gettable_ctx_params(twin_ctx, twin.provctx);
    twin_close(&twin);
    return list;
}

static const OSSL_PARAM *gettable_params(void *ctx, void *provctx)
{
    return list_params(ctx, provctx, false);
}

static const OSSL_PARAM *settable_params(void *ctx, void *provctx)
{
    return list_params(ctx, provctx, true);
}

static int get_params(void *ctx, OSSL_PARAM params[])
{
    const struct signer *s = ctx;

    return s->twin.signature_get_ctx_params(s->twin_ctx, params);
}

static int set_params(void *ctx, const OSSL_PARAM params[])
{
    const struct signer *s = ctx;

    return s->twin.signature_set_ctx_params(s->twin_ctx, params);
}

static const OSSL_PARAM *gettable_hash_params(void *ctx)
{
    const struct signer *s = ctx;

    return s->twin.signature_gettable_ctx_md_params(s->twin_ctx);
}

static const OSSL_PARAM *settable_hash_params(void *ctx)
{
    const struct signer *s = ctx;

    return s->twin.signature_settable_ctx_md_params(s->twin_ctx);
}

static int get_hash_params(void *ctx, OSSL_PARAM params[])
{
    const struct signer *s = ctx;

    return s->hash != NULL ? EVP_MD_CTX_get_params(s->hash, params)
                           : s->twin.signature_get_ctx_md_params(s->twin_ctx, params);
}

static int set_hash_params(void *ctx, const OSSL_PARAM params[])
{
    const struct signer *s = ctx;

    return s->hash != NULL ? EVP_MD_CTX_set_params(s->hash, params)
                           : s->twin.signature_set_ctx_md_params(s->twin_ctx, params);
}

static const OSSL_DISPATCH functions[] = {
    DISPATCH(SIGNATURE_NEWCTX, new_signer),
    DISPATCH(SIGNATURE_FREECTX, free_signer),
    DISPATCH(SIGNATURE_DUPCTX, dup_signer),
    DISPATCH(SIGNATURE_SIGN_INIT, sign_init),
    DISPATCH(SIGNATURE_SIGN, sign),
    DISPATCH(SIGNATURE_VERIFY_INIT, verify_init),
    DISPATCH(SIGNATURE_VERIFY, verify),
    DISPATCH(SIGNATURE_VERIFY_RECOVER_INIT, recover_init),
    DISPATCH(SIGNATURE_VERIFY_RECOVER, recover),
    DISPATCH(SIGNATURE_DIGEST_SIGN_INIT, digest_sign_init),
    DISPATCH(SIGNATURE_DIGEST_SIGN_UPDATE, digest_sign_update),
    DISPATCH(SIGNATURE_DIGEST_SIGN_FINAL, digest_sign_final),
    DISPATCH(SIGNATURE_DIGEST_VERIFY_INIT, digest_verify_init),
    DISPATCH(SIGNATURE_DIGEST_VERIFY_UPDATE, digest_verify_update),
    DISPATCH(SIGNATURE_DIGEST_VERIFY_FINAL, digest_verify_final),
    DISPATCH(SIGNATURE_GETTABLE_CTX_PARAMS, gettable_params),
    DISPATCH(SIGNATURE_GET_CTX_PARAMS, get_params),
    DISPATCH(SIGNATURE_SETTABLE_CTX_PARAMS, settable_params),
    DISPATCH(SIGNATURE_SET_CTX_PARAMS, set_params),
    DISPATCH(SIGNATURE_GETTABLE_CTX_MD_PARAMS, gettable_hash_params),
    DISPATCH(SIGNATURE_GET_CTX_MD_PARAMS, get_hash_params),
    DISPATCH(SIGNATURE_SETTABLE_CTX_MD_PARAMS, settable_hash_params),
    DISPATCH(SIGNATURE_SET_CTX_MD_PARAMS, set_hash_params),
    DISPATCH_END,
};

const OSSL_ALGORITHM signature_algorithms[] = {
    {NAMES_RSA, ROUTED_PROPERTIES, functions, "Trellis RSA signatures"},
    {NULL, NULL, NULL, NULL},
};
