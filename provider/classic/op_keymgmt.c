/* Key management for shadows: it imports, and neither generates, decodes nor exports. */
#include <openssl/core_names.h>
#include <openssl/params.h>

#include "provider/classic/shadow.h"
#include "provider/operations.h"

static OSSL_FUNC_keymgmt_free_fn free_key;
static OSSL_FUNC_keymgmt_has_fn has;
static OSSL_FUNC_keymgmt_validate_fn validate;
static OSSL_FUNC_keymgmt_import_fn import_key;
static OSSL_FUNC_keymgmt_import_types_fn rsa_types, dh_types;
static OSSL_FUNC_keymgmt_get_params_fn get_params;
static OSSL_FUNC_keymgmt_query_operation_name_fn rsa_operation, dh_operation;

static void free_key(void *keydata)
{
    shadow_free(keydata);
}

static int has(const void *keydata, int selection)
{
    const struct shadow *key = keydata;

    if (key == NULL || key->twin_key == NULL)
        return 0;
    if ((selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) && key->rsa.key == NULL &&
        key->dh.prime == NULL)
        return 0;
    return key->twin.keymgmt_has(key->twin_key, selection & ~OSSL_KEYMGMT_SELECT_PRIVATE_KEY);
}

/* For a DH peer that was imported here directly. The twin has no private part to pass a check. */
static int validate(const void *keydata, int selection, int check_type)
{
    const struct shadow *key = keydata;

    return key->twin_key != NULL &&
           key->twin.keymgmt_validate(key->twin_key, selection, check_type);
}

static int import_key(void *keydata, int selection, const OSSL_PARAM params[])
{
    return keydata != NULL && shadow_import(keydata, selection, params);
}

static const OSSL_PARAM *rsa_types(int selection)
{
    static const OSSL_PARAM types[] = {
        OSSL_PARAM_BN(OSSL_PKEY_PARAM_RSA_N, NULL, 0),
        OSSL_PARAM_BN(OSSL_PKEY_PARAM_RSA_E, NULL, 0),
        OSSL_PARAM_BN(OSSL_PKEY_PARAM_RSA_FACTOR1, NULL, 0),
        OSSL_PARAM_BN(OSSL_PKEY_PARAM_RSA_FACTOR2, NULL, 0),
        OSSL_PARAM_BN(OSSL_PKEY_PARAM_RSA_EXPONENT1, NULL, 0),
        OSSL_PARAM_BN(OSSL_PKEY_PARAM_RSA_EXPONENT2, NULL, 0),
        OSSL_PARAM_BN(OSSL_PKEY_PARAM_RSA_COEFFICIENT1, NULL, 0),
        OSSL_PARAM_END,
    };
    return selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY ? types : NULL;
}

static const OSSL_PARAM *dh_types(int selection)
{
    static const OSSL_PARAM types[] = {
        OSSL_PARAM_BN(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0),
        OSSL_PARAM_BN(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0),
        OSSL_PARAM_BN(OSSL_PKEY_PARAM_FFC_P, NULL, 0),
        OSSL_PARAM_BN(OSSL_PKEY_PARAM_FFC_Q, NULL, 0),
        OSSL_PARAM_BN(OSSL_PKEY_PARAM_FFC_G, NULL, 0),
        OSSL_PARAM_END,
    };
    return selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY ? types : types + 1;
}

static const OSSL_PARAM *gettable_params(const struct provider *provider, enum key_type type)
{
    struct twin twin;
    const OSSL_PARAM *list =
        twin_open(&twin, provider, type) ? twin.keymgmt_gettable_params(twin.provctx) : NULL;

    twin_close(&twin);
    return list;
}

static int get_params(void *keydata, OSSL_PARAM params[])
{
    const struct shadow *key = keydata;

    return key->twin_key != NULL && key->twin.keymgmt_get_params(key->twin_key, params);
}

static const char *rsa_operation(int operation)
{
    (void)operation;
    return "RSA";
}

static const char *dh_operation(int operation)
{
    (void)operation;
    return "DH";
}

#define DEFINE_KEYMGMT(name, type, family)                                                         \
    static void *new_##name(void *provctx)                                                         \
    {                                                                                              \
        return shadow_new(provctx, type);                                                          \
    }                                                                                              \
    static const OSSL_PARAM *gettable_##name(void *provctx)                                        \
    {                                                                                              \
        return gettable_params(provctx, type);                                                     \
    }                                                                                              \
    const OSSL_DISPATCH shadow_##name##_functions[] = {                                            \
        DISPATCH(KEYMGMT_NEW, new_##name),                                                         \
        DISPATCH(KEYMGMT_FREE, free_key),                                                          \
        DISPATCH(KEYMGMT_HAS, has),                                                                \
        DISPATCH(KEYMGMT_VALIDATE, validate),                                                      \
        DISPATCH(KEYMGMT_IMPORT_TYPES, family##_types),                                            \
        DISPATCH(KEYMGMT_IMPORT, import_key),                                                      \
        DISPATCH(KEYMGMT_GETTABLE_PARAMS, gettable_##name),                                        \
        DISPATCH(KEYMGMT_GET_PARAMS, get_params),                                                  \
        DISPATCH(KEYMGMT_QUERY_OPERATION_NAME, family##_operation),                                \
        DISPATCH_END,                                                                              \
    };

DEFINE_KEYMGMT(rsa, KEY_RSA, rsa)
DEFINE_KEYMGMT(rsa_pss, KEY_RSA_PSS, rsa)
DEFINE_KEYMGMT(dh, KEY_DH, dh)
DEFINE_KEYMGMT(dhx, KEY_DHX, dh)
