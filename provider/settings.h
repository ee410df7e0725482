/* The provider's section of openssl.cnf, and the environment: see docs/configuration.md. */
#ifndef TRELLIS_PROVIDER_SETTINGS_H
#define TRELLIS_PROVIDER_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

#include "backends/backend.h"
#include "provider/algorithm.h"

struct settings {
    enum backend backend;                  /* an available one */
    uint16_t code_points[ALGORITHM_COUNT]; /* distinct, or CODE_POINT_OFF */
    uint16_t key_pool;                     /* 0 for none */
};

/* Fails on the first bad setting, with an error that names it. Uses only `provider->core`. */
bool settings_read(struct settings *settings, const struct provider *provider);

#endif
