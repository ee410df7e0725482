/* Full TLS 1.3 handshakes between a client and a server in memory. */
#ifndef TRELLIS_BENCH_HANDSHAKE_H
#define TRELLIS_BENCH_HANDSHAKE_H

#include <stdbool.h>

#include <openssl/types.h>

struct endpoints;

/* Both ends offer only `group`. Complains and returns NULL if that cannot be. */
struct endpoints *endpoints_new(const char *group);
void endpoints_free(struct endpoints *endpoints);

/* One handshake, with checks of its result. Complains if it fails. Threads may share `endpoints`.
 */
bool handshake(const struct endpoints *endpoints);

/* For endpoints of the caller's own. These leave the reason for a failure in the error queue. */

/* A throw-away key on `curve`, and a certificate that it signs itself. */
bool handshake_give_certificate(SSL_CTX *server, const char *curve);
bool handshake_converse(SSL *client, SSL *server);

#endif
