#include "provider/classic/classic.h"

#include <string.h>

#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/params.h>
#include <openssl/provider.h>

#include "provider/classic/twin.h"
#include "provider/memory.h"

/* A full secure heap must not stop a server that could sign before the setting was on. */
static void *allocate(size_t bytes)
{
    void *memory = NULL;

    if (CRYPTO_secure_malloc_initialized()) {
        ERR_set_mark();
        memory = OPENSSL_secure_malloc(bytes);
        ERR_pop_to_mark();
    }
    return memory != NULL ? memory : MEMORY_IF_ANY(bytes);
}

static void release(void *memory)
{
    OPENSSL_secure_free(memory); /* takes memory from either heap */
}

void classic_turn_on(struct classic *classic, enum backend backend)
{
    classic->on = true;
    classic->bignum = (struct bignum_context){
        .path = bignum_path_for(backend), .allocate = allocate, .release = release};
}

struct listener {
    OSSL_CALLBACK *callback;
    void *argument;
};

static int pass_on_if_dh(const OSSL_PARAM group[], void *argument)
{
    const struct listener *listener = argument;
    const OSSL_PARAM *param = OSSL_PARAM_locate_const(group, OSSL_CAPABILITY_TLS_GROUP_ALG);
    const char *key_type = NULL;

    return param == NULL || !OSSL_PARAM_get_utf8_string_ptr(param, &key_type) ||
           strcmp(key_type, "DH") != 0 || listener->callback(group, listener->argument);
}

bool classic_announce_groups(const struct provider *provider, OSSL_CALLBACK *callback,
                             void *argument)
{
    struct listener listener = {callback, argument};
    struct twin twin;

    if (!twin_open(&twin, provider, KEY_DH))
        return true; /* there are none to announce */
    const bool ok = OSSL_PROVIDER_get_capabilities(EVP_KEYMGMT_get0_provider(twin.reference),
                                                   "TLS-GROUP", pass_on_if_dh, &listener);
    twin_close(&twin);
    return ok;
}
