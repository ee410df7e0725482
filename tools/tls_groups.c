#include "tools/tls_groups.h"

#include <strings.h>

#include <openssl/core_names.h>
#include <openssl/params.h>
#include <openssl/prov_ssl.h>
#include <openssl/provider.h>

#include "tools/groups.h"

/* As a limit, 0 is none, and -1 rules out every version. */
static bool serves_tls13(const OSSL_PARAM *params)
{
    int least, most;

    return OSSL_PARAM_get_int(OSSL_PARAM_locate_const(params, OSSL_CAPABILITY_TLS_GROUP_MIN_TLS),
                              &least) &&
           OSSL_PARAM_get_int(OSSL_PARAM_locate_const(params, OSSL_CAPABILITY_TLS_GROUP_MAX_TLS),
                              &most) &&
           least >= 0 && least <= TLS1_3_VERSION && (most == 0 || most >= TLS1_3_VERSION);
}

static int add_group(const OSSL_PARAM *params, void *argument)
{
    struct tls_groups *list = argument;
    struct tls_group group;
    char *name = group.name;

    if (list->count < MAX_TLS_GROUPS && serves_tls13(params) &&
        OSSL_PARAM_get_utf8_string(OSSL_PARAM_locate_const(params, OSSL_CAPABILITY_TLS_GROUP_NAME),
                                   &name, sizeof group.name) &&
        OSSL_PARAM_get_uint(OSSL_PARAM_locate_const(params, OSSL_CAPABILITY_TLS_GROUP_ID),
                            &group.code_point)) {
        group.ours = group_find(name) != NULL;
        list->at[list->count++] = group;
    }
    return 1;
}

/* A provider that has no groups fails the request, which is no reason to stop. */
static int ask_provider(OSSL_PROVIDER *provider, void *list)
{
    OSSL_PROVIDER_get_capabilities(provider, "TLS-GROUP", add_group, list);
    return 1;
}

void tls_groups_collect(struct tls_groups *list)
{
    list->count = 0;
    OSSL_PROVIDER_do_all(NULL, ask_provider, list);
}

const struct tls_group *tls_groups_find(const struct tls_groups *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcasecmp(name, list->at[i].name) == 0)
            return &list->at[i];
    }
    return NULL;
}
