/* Full TLS 1.3 handshakes between a client and a server in memory. */
#ifndef TRELLIS_BENCH_HANDSHAKE_H
#define TRELLIS_BENCH_HANDSHAKE_H

#include <stdbool.h>

struct endpoints;

/* Both ends offer only `group`. Complains and returns NULL if that cannot be. */
struct endpoints *endpoints_new(const char *group);
void endpoints_free(struct endpoints *endpoints);

/* One handshake, with checks of its result. Complains if it fails. Threads may share `endpoints`.
 */
bool handshake(const struct endpoints *endpoints);

#endif
