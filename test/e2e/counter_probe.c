/*
 * Preloaded into a stock server, this logs the provider's counters after each completed handshake.
 * It asks through OSSL_PROVIDER_get_params, as any application could.
 */
#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <openssl/params.h>
#include <openssl/provider.h>
#include <openssl/ssl.h>

static int log_counters(OSSL_PROVIDER *provider, void *unused)
{
    uint64_t signatures = 0;
    uint64_t derivations = 0;
    OSSL_PARAM params[] = {OSSL_PARAM_uint64("rsa_signatures", &signatures),
                           OSSL_PARAM_uint64("dh_derivations", &derivations), OSSL_PARAM_END};

    (void)unused;
    if (strcmp(OSSL_PROVIDER_get0_name(provider), "trellis") == 0 &&
        OSSL_PROVIDER_get_params(provider, params))
        fprintf(stderr, "probe: %" PRIu64 " RSA, %" PRIu64 " DH\n", signatures, derivations);
    return 1;
}

__attribute__((visibility("default"))) int SSL_do_handshake(SSL *s)
{
    int (*original)(SSL *);
    const void *symbol = dlsym(RTLD_NEXT, "SSL_do_handshake");

    memcpy(&original, &symbol, sizeof original);
    const int result = original(s);
    if (result == 1)
        OSSL_PROVIDER_do_all(NULL, log_counters, NULL);
    return result;
}
