#include "provider/classic/classic.h"

#include <string.h>

#include <openssl/crypto.h>

#include "provider/error.h"
#include "provider/provider.h"

/* A full secure heap must not stop a server that could sign before the setting was on. */
static void *allocate(size_t bytes)
{
    void *memory = NULL;

    if (CRYPTO_secure_malloc_initialized()) {
        ERR_set_mark();
        memory = OPENSSL_secure_malloc(bytes);
        ERR_pop_to_mark();
    }
    return memory != NULL ? memory : OPENSSL_malloc(bytes);
}

static void release(void *memory)
{
    OPENSSL_secure_free(memory); /* takes memory from either heap */
}

/* While we load, the core calls this for each provider that is active already. */
static int on_provider_added(const OSSL_CORE_HANDLE *handle, void *argument)
{
    struct classic *classic = argument;

    if (classic->loading && strcmp(classic->provider_name(handle), "default") == 0)
        classic->default_is_first = true;
    return 1;
}

static int on_provider_removed(const OSSL_CORE_HANDLE *handle, void *argument)
{
    (void)handle;
    (void)argument;
    return 1;
}

/* The core writes the properties out afresh, in lower case and with no spaces. */
static int on_default_properties(const char *properties, void *argument)
{
    struct classic *classic = argument;

    atomic_store(&classic->shadows_are_demoted,
                 properties != NULL && strstr(properties, "trellis.role!=shadow") != NULL);
    return 1;
}

bool classic_start(struct provider *provider, const OSSL_DISPATCH *in)
{
    struct classic *classic = &provider->classic;
    OSSL_FUNC_provider_register_child_cb_fn *watch = NULL;
    OSSL_FUNC_provider_deregister_child_cb_fn *stop_watching = NULL;

    for (; in->function_id != 0; in++) {
        if (in->function_id == OSSL_FUNC_PROVIDER_REGISTER_CHILD_CB)
            watch = OSSL_FUNC_provider_register_child_cb(in);
        else if (in->function_id == OSSL_FUNC_PROVIDER_DEREGISTER_CHILD_CB)
            stop_watching = OSSL_FUNC_provider_deregister_child_cb(in);
        else if (in->function_id == OSSL_FUNC_PROVIDER_NAME)
            classic->provider_name = OSSL_FUNC_provider_name(in);
    }
    classic->loading = true;
    if (watch == NULL || stop_watching == NULL || classic->provider_name == NULL ||
        !watch(provider->core.handle, on_provider_added, on_provider_removed, on_default_properties,
               classic)) {
        RAISE(provider, REASON_LIBCRYPTO, "cannot follow the default properties");
        return false;
    }
    classic->stop_watching = stop_watching;
    classic->loading = false;
    classic->bignum = (struct bignum_context){
        .path = bignum_path_for(provider->backend), .allocate = allocate, .release = release};
    return true;
}

void classic_stop(struct provider *provider)
{
    if (provider->classic.stop_watching != NULL)
        provider->classic.stop_watching(provider->core.handle);
}

bool classic_is_offered(const struct classic *classic)
{
    return classic->default_is_first || atomic_load(&classic->shadows_are_demoted);
}
