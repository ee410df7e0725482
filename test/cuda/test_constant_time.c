/*
 * The kernels' source has no branch or address that depends on a secret: Valgrind watches them on
 * the simulator. This says nothing of what nvcc makes of that source.
 */
#include <valgrind/memcheck.h>

#include "test/cuda/slot.h"

static void assert_secret_and_publish(const uint8_t *data, size_t len)
{
    uint8_t undefined_bits = 0;
    assert_int_equal(VALGRIND_GET_VBITS(data, &undefined_bits, 1), 1);
    assert_int_not_equal(undefined_bits, 0);
    VALGRIND_MAKE_MEM_DEFINED(data, len);
}

static void an_exchange(void **state)
{
    const struct kem *kem = *state;
    const unsigned errors = VALGRIND_COUNT_ERRORS;
    struct exchange x = exchange_started(kem);
    uint8_t ok;

    VALGRIND_MAKE_MEM_UNDEFINED(x.seed, kem->seed_bytes);
    VALGRIND_MAKE_MEM_UNDEFINED(x.private_key, kem->private_key_bytes);
    slot_run(CUDA_ENCAPS_SEEDED, &x, &ok, 1);
    slot_run(CUDA_DECAPS, &x, &ok, 1);
    assert_secret_and_publish(x.sent, kem->secret_bytes);
    assert_secret_and_publish(x.received, kem->secret_bytes);
    assert_memory_equal(x.sent, x.received, kem->secret_bytes);
    exchange_free(&x);
    assert_int_equal(VALGRIND_COUNT_ERRORS, errors);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_exchange)};
    return run_for_each_set(tests, COUNT_OF(tests));
}
