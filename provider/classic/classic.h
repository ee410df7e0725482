/*
 * What an instance keeps for `bignum = on`, and whether it is safe to offer RSA and DH.
 *
 * Our key management for them only imports. If an ordinary fetch found it, key generation and
 * ffdhe would fail. A fetch takes the first of the best matches, so that cannot happen if the
 * default provider was loaded first, or if the default properties count against shadows. When
 * neither holds, we offer nothing.
 */
#ifndef TRELLIS_PROVIDER_CLASSIC_CLASSIC_H
#define TRELLIS_PROVIDER_CLASSIC_CLASSIC_H

#include <stdatomic.h>

#include <openssl/core_dispatch.h>

#include "bignum/context.h"

struct classic {
    struct bignum_context bignum;
    _Atomic uint64_t rsa_signatures, dh_derivations; /* those that succeeded */

    bool loading, default_is_first;
    atomic_bool shadows_are_demoted;
    OSSL_FUNC_provider_name_fn *provider_name;
    OSSL_FUNC_provider_deregister_child_cb_fn *stop_watching; /* NULL if not watching */
};

struct provider;

/*
 * Turns the setting on. The core tells a provider's watchers apart only by their order, and the
 * child library context has one too: call both of these before making and before freeing that.
 */
bool classic_start(struct provider *provider, const OSSL_DISPATCH *in);
void classic_stop(struct provider *provider);

bool classic_is_offered(const struct classic *classic);

#endif
