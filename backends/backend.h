/* The CPU back ends, and which of them this machine can run. */
#ifndef TRELLIS_BACKENDS_BACKEND_H
#define TRELLIS_BACKENDS_BACKEND_H

#include <stdbool.h>

/* A later one is faster, where a machine has both. */
enum backend {
    BACKEND_PORTABLE,
    BACKEND_AVX2,
    BACKEND_NEON,
    BACKEND_COUNT,
};

const char *backend_name(enum backend backend);

/* Looks a back end up by its name, whether or not it is available. */
bool backend_from_name(const char *name, enum backend *backend);

/* Whether the back end is in this build, and the CPU and operating system can run it. */
bool backend_available(enum backend backend);

/* The fastest available back end. */
enum backend backend_best(void);

#endif
