#include "bignum/path.h"

#ifdef TRELLIS_HAVE_AVX2
#include <cpuid.h>
#include <stdatomic.h>

/* Clang's __builtin_cpu_supports does not know ADX. CPUID is slow in a virtual machine. */
static bool have_adx(void)
{
    static atomic_uint known; /* the feature bits, and the lowest bit always */
    unsigned features = atomic_load_explicit(&known, memory_order_relaxed);

    if (features == 0) {
        unsigned eax, ecx, edx;
        __get_cpuid_count(7, 0, &eax, &features, &ecx, &edx);
        atomic_store_explicit(&known, features | 1, memory_order_relaxed);
    }
    return (features & bit_ADX) != 0 && (features & bit_BMI2) != 0;
}
#else
static bool have_adx(void)
{
    return false;
}
#endif

const char *bignum_path_name(enum bignum_path path)
{
    static const char *const names[BIGNUM_PATH_COUNT] = {
        [BIGNUM_PORTABLE] = "portable",
        [BIGNUM_ADX] = "adx",
        [BIGNUM_AVX2] = "avx2",
        [BIGNUM_AARCH64] = "aarch64",
    };
    return names[path];
}

bool bignum_path_available(enum bignum_path path)
{
    switch (path) {
    case BIGNUM_ADX:
        return have_adx();
    case BIGNUM_AVX2:
        return backend_available(BACKEND_AVX2);
    case BIGNUM_AARCH64:
        return backend_available(BACKEND_NEON);
    default:
        return path == BIGNUM_PORTABLE;
    }
}

enum bignum_path bignum_path_for(enum backend backend)
{
    enum bignum_path path = backend == BACKEND_PORTABLE ? BIGNUM_PORTABLE : BIGNUM_PATH_COUNT - 1;
    while (!bignum_path_available(path))
        path--;
    return path;
}

const struct word_kernels *bignum_path_words(enum bignum_path path)
{
#if defined(TRELLIS_HAVE_AVX2)
    if (path == BIGNUM_ADX || (path == BIGNUM_AVX2 && have_adx()))
        return &words_adx;
#elif defined(TRELLIS_HAVE_NEON)
    if (path == BIGNUM_AARCH64)
        return &words_aarch64;
#endif
    (void)path;
    return &words_portable;
}
