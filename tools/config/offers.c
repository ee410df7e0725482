#include "tools/config/offers.h"

#include <stdio.h>
#include <string.h>

#include <openssl/core_names.h>
#include <openssl/params.h>
#include <openssl/provider.h>

#include "tools/command.h"
#include "tools/config/spelling.h"
#include "tools/groups.h"

struct gathering {
    struct offers *offers;
    const OSSL_PROVIDER *provider;
};

const char *provider_text(const OSSL_PROVIDER *provider, const char *name)
{
    char *text = NULL;
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr(name, &text, 0), OSSL_PARAM_END};

    return OSSL_PROVIDER_get_params(provider, params) && text != NULL ? text : "";
}

bool provider_is_ours(const OSSL_PROVIDER *provider)
{
    return strcmp(provider_text(provider, OSSL_PROV_PARAM_NAME), "Trellis") == 0;
}

static bool copy_text(char *to, size_t size, const OSSL_PARAM params[], const char *name)
{
    const char *text;

    return OSSL_PARAM_get_utf8_string_ptr(OSSL_PARAM_locate_const(params, name), &text) &&
           (size_t)snprintf(to, size, "%s", text) < size;
}

static bool copy_number(unsigned *to, const OSSL_PARAM params[], const char *name)
{
    return OSSL_PARAM_get_uint(OSSL_PARAM_locate_const(params, name), to);
}

static int take_group(const OSSL_PARAM params[], void *argument)
{
    const struct gathering *from = argument;
    struct offers *offers = from->offers;
    struct offer offer = {.provider = from->provider};

    if (offers->count < MAX_OFFERS &&
        copy_text(offer.name, sizeof offer.name, params, OSSL_CAPABILITY_TLS_GROUP_NAME) &&
        copy_text(offer.alias, sizeof offer.alias, params,
                  OSSL_CAPABILITY_TLS_GROUP_NAME_INTERNAL) &&
        copy_number(&offer.code_point, params, OSSL_CAPABILITY_TLS_GROUP_ID) &&
        copy_number(&offer.security_bits, params, OSSL_CAPABILITY_TLS_GROUP_SECURITY_BITS)) {
        /* With `bignum = on` the provider repeats OpenSSL's ffdhe groups, which are not ours. */
        offer.ours = provider_is_ours(from->provider) && group_find(offer.name) != NULL;
        offers->at[offers->count++] = offer;
    }
    return 1;
}

static int take_provider(OSSL_PROVIDER *provider, void *argument)
{
    struct gathering from = {argument, provider};

    if (provider_is_ours(provider))
        from.offers->trellis = provider;
    OSSL_PROVIDER_get_capabilities(provider, "TLS-GROUP", take_group, &from);
    return 1;
}

struct offers *offers_new(OSSL_LIB_CTX *context)
{
    struct offers *offers = allocate(1, sizeof *offers);

    OSSL_PROVIDER_do_all(context, take_provider, offers);
    return offers;
}

const struct offer *offers_find(const struct offers *offers, const char *name)
{
    for (size_t i = 0; i < offers->count; i++) {
        if (strcmp(name, offers->at[i].name) == 0 || strcmp(name, offers->at[i].alias) == 0)
            return &offers->at[i];
    }
    return NULL;
}

const struct offer *offers_at_code_point(const struct offers *offers, unsigned code_point)
{
    for (size_t i = 0; i < offers->count; i++) {
        if (offers->at[i].code_point == code_point)
            return &offers->at[i];
    }
    return NULL;
}

const struct offer *offers_rival(const struct offers *offers, const struct offer *offer)
{
    for (size_t i = 0; i < offers->count; i++) {
        const struct offer *other = &offers->at[i];
        if (other->code_point == offer->code_point && other->provider != offer->provider)
            return other;
    }
    return NULL;
}

const char *offers_nearest(const struct offers *offers, const char *name)
{
    struct guess guess = {.typed = name};

    for (size_t i = 0; i < GROUP_COUNT; i++)
        guess_consider(&guess, groups[i].name);
    for (size_t i = 0; i < offers->count; i++) {
        guess_consider(&guess, offers->at[i].alias);
        guess_consider(&guess, offers->at[i].name);
    }
    return guess.nearest;
}
