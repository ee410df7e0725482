/* What an instance keeps for `bignum = on`. */
#ifndef TRELLIS_PROVIDER_CLASSIC_CLASSIC_H
#define TRELLIS_PROVIDER_CLASSIC_CLASSIC_H

#include <stdatomic.h>

#include <openssl/core.h>

#include "bignum/context.h"

struct classic {
    bool on;
    struct bignum_context bignum;
    _Atomic uint64_t rsa_signatures, dh_derivations; /* those that bignum/ has completed */
};

struct provider;

void classic_turn_on(struct classic *classic, enum backend backend);

/*
 * Announces the default provider's ffdhe groups as ours too. libssl keeps a group only from the
 * provider whose key management it fetches for it, which may be either: see shadow.h.
 */
bool classic_announce_groups(const struct provider *provider, OSSL_CALLBACK *callback,
                             void *argument);

#endif
