/* The TLS groups that the providers of a library context offer, as libssl learns them. */
#ifndef TRELLIS_CONFIG_OFFERS_H
#define TRELLIS_CONFIG_OFFERS_H

#include <stdbool.h>
#include <stddef.h>

#include <openssl/types.h>

#define MAX_OFFERS 1024

struct offer {
    char name[64], alias[64]; /* a list may use either */
    const OSSL_PROVIDER *provider;
    unsigned code_point, security_bits;
    bool ours;
};

struct offers {
    struct offer at[MAX_OFFERS];
    size_t count;
    const OSSL_PROVIDER *trellis; /* under whatever name it was loaded, or NULL */
};

/* For free(). The pointers to providers last as long as the context. */
struct offers *offers_new(OSSL_LIB_CTX *context);

/* These give NULL if there is none. Case counts in a name. */
const struct offer *offers_find(const struct offers *offers, const char *name);
const struct offer *offers_at_code_point(const struct offers *offers, unsigned code_point);

/* Another provider's group at the same code point, or NULL. */
const struct offer *offers_rival(const struct offers *offers, const struct offer *offer);

/* The group that `name` is a slip for, among these and all of ours; or NULL. */
const char *offers_nearest(const struct offers *offers, const char *name);

/* A provider's text parameter, or "" if it has none of that name. */
const char *provider_text(const OSSL_PROVIDER *provider, const char *name);

bool provider_is_ours(const OSSL_PROVIDER *provider);

#endif
