#include "backends/backend.h"

#include <string.h>

static const char *const names[BACKEND_COUNT] = {
    [BACKEND_PORTABLE] = "portable",
    [BACKEND_AVX2] = "avx2",
    [BACKEND_NEON] = "neon",
};

/*
 * The extensions that cmake/backends.cmake turns on for the AVX2 objects. The compiler's run time
 * reads CPUID once, at load, and reports AVX2 only if the operating system saves its registers.
 */
static bool have_avx2(void)
{
#ifdef TRELLIS_HAVE_AVX2
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("pclmul");
#else
    return false;
#endif
}

const char *backend_name(enum backend backend)
{
    return names[backend];
}

bool backend_from_name(const char *name, enum backend *backend)
{
    for (enum backend b = 0; b < BACKEND_COUNT; b++) {
        if (strcmp(name, names[b]) == 0) {
            *backend = b;
            return true;
        }
    }
    return false;
}

bool backend_available(enum backend backend)
{
#ifdef TRELLIS_HAVE_NEON
    if (backend == BACKEND_NEON) /* every AArch64 Linux machine has it */
        return true;
#endif
    return backend == BACKEND_PORTABLE || (backend == BACKEND_AVX2 && have_avx2());
}

enum backend backend_best(void)
{
    enum backend best = BACKEND_COUNT - 1;
    while (!backend_available(best))
        best--;
    return best;
}
