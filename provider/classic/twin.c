#include "provider/classic/twin.h"

#include <string.h>

#include <openssl/evp.h>
#include <openssl/provider.h>

#include "provider/error.h"
#include "provider/provider.h"

/* The table of the algorithm whose first name is `name`, or NULL. The tables are static. */
static const OSSL_DISPATCH *find_table(const OSSL_PROVIDER *owner, int operation, const char *name)
{
    const size_t len = strlen(name);
    int no_cache;
    const OSSL_ALGORITHM *all = OSSL_PROVIDER_query_operation(owner, operation, &no_cache);
    const OSSL_DISPATCH *table = NULL;

    for (const OSSL_ALGORITHM *a = all; a != NULL && a->algorithm_names != NULL; a++) {
        if (strncmp(a->algorithm_names, name, len) == 0 &&
            (a->algorithm_names[len] == ':' || a->algorithm_names[len] == '\0')) {
            table = a->implementation;
            break;
        }
    }
    OSSL_PROVIDER_unquery_operation(owner, operation, all);
    return table;
}

#define TAKE(id, name)                                                                             \
    case OSSL_FUNC_##id:                                                                           \
        twin->name = OSSL_FUNC_##name(table);                                                      \
        break;
#define PRESENT(id, name) &&twin->name != NULL

#define NONE(X)

/* Defines a function that fills in the members of both lists, and fails if `list` has a gap. */
#define DEFINE_READER(function, list, optional)                                                    \
    static bool function(struct twin *twin, const OSSL_DISPATCH *table)                            \
    {                                                                                              \
        for (; table != NULL && table->function_id != 0; table++) {                                \
            switch (table->function_id) {                                                          \
                list(TAKE) optional(TAKE)                                                          \
            }                                                                                      \
        }                                                                                          \
        return table != NULL list(PRESENT);                                                        \
    }

DEFINE_READER(read_keymgmt, TWIN_KEYMGMT, TWIN_KEYMGMT_OPTIONAL)
DEFINE_READER(read_signature, TWIN_SIGNATURE, NONE)
DEFINE_READER(read_keyexch, TWIN_KEYEXCH, NONE)

bool twin_open(struct twin *twin, const struct provider *provider, enum key_type type)
{
    static const char *const names[] = {
        [KEY_RSA] = "RSA", [KEY_RSA_PSS] = "RSA-PSS", [KEY_DH] = "DH", [KEY_DHX] = "DHX"};

    ERR_set_mark();
    *twin = (struct twin){.reference =
                              EVP_KEYMGMT_fetch(provider->libctx, names[type], "provider=default")};
    ERR_pop_to_mark();
    if (twin->reference == NULL)
        return false;

    const OSSL_PROVIDER *owner = EVP_KEYMGMT_get0_provider(twin->reference);
    twin->provctx = OSSL_PROVIDER_get0_provider_ctx(owner);
    if (read_keymgmt(twin, find_table(owner, OSSL_OP_KEYMGMT, names[type])) &&
        (key_type_is_rsa(type) ? read_signature(twin, find_table(owner, OSSL_OP_SIGNATURE, "RSA"))
                               : read_keyexch(twin, find_table(owner, OSSL_OP_KEYEXCH, "DH"))))
        return true;
    twin_close(twin);
    return false;
}

bool twin_require(struct twin *twin, const struct provider *provider, enum key_type type)
{
    if (twin_open(twin, provider, type))
        return true;
    RAISE(provider, REASON_LIBCRYPTO, "no RSA or DH to build on: is the default provider active?");
    return false;
}

void *twin_made(const struct provider *provider, void *object)
{
    if (object == NULL)
        RAISE(provider, REASON_LIBCRYPTO, "the default provider cannot make a key or a context");
    return object;
}

bool twin_copy(struct twin *copy, const struct twin *twin)
{
    if (!EVP_KEYMGMT_up_ref(twin->reference))
        return false;
    *copy = *twin;
    return true;
}

void twin_close(struct twin *twin)
{
    EVP_KEYMGMT_free(twin->reference);
    twin->reference = NULL;
}
