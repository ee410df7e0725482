/*
 * Runs under Valgrind, with every secret marked as uninitialised. Memcheck then reports each branch
 * and address that depends on one, up to the places where the core says ct_publish.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <valgrind/memcheck.h>

#include "test/core/support.h"

#define BATCH 5

static void classify(const void *data, size_t len)
{
    VALGRIND_MAKE_MEM_UNDEFINED(data, len);
}

/* Checks that the marking came through, or the test would be looking at nothing. */
static void assert_secret_and_publish(const uint8_t *data, size_t len)
{
    uint8_t undefined_bits = 0;
    assert_int_equal(VALGRIND_GET_VBITS(data, &undefined_bits, 1), 1);
    assert_int_not_equal(undefined_bits, 0);
    VALGRIND_MAKE_MEM_DEFINED(data, len);
}

static void single_operations(void **state)
{
    const struct kem *kem = *state;
    const unsigned errors = VALGRIND_COUNT_ERRORS;
    struct exchange x = exchange_new(kem);

    classify(x.seed, kem->seed_bytes);
    classify(x.coins, kem->coins_bytes);
    assert_true(exchange_keygen(&x));
    assert_true(exchange_encaps(&x));
    assert_secret_and_publish(x.sent, kem->secret_bytes);
    classify(x.private_key, kem->private_key_bytes);
    assert_true(exchange_recover(&x));
    assert_true(exchange_expand(&x));
    for (int damaged = 0; damaged < 2; damaged++) {
        x.ciphertext[0] ^= (uint8_t)damaged;
        classify(x.expanded, kem->expanded_bytes);
        exchange_decaps(&x);
        assert_secret_and_publish(x.received, kem->secret_bytes);
        assert_int_equal(memcmp(x.sent, x.received, kem->secret_bytes) != 0, damaged);
    }
    exchange_free(&x);
    assert_int_equal(VALGRIND_COUNT_ERRORS, errors);
}

/* A batch of keys shares its inversions, which is code that one key does not reach. */
static void a_batch_of_keys(void **state)
{
    const struct kem *kem = *state;
    const unsigned errors = VALGRIND_COUNT_ERRORS;
    struct exchange x[BATCH];
    struct kem_keygen items[BATCH];
    void *scratch = scratch_new(kem, KEM_KEYGEN, BATCH);

    for (size_t i = 0; i < BATCH; i++) {
        x[i] = exchange_new(kem);
        classify(x[i].seed, kem->seed_bytes);
        items[i] = (struct kem_keygen){x[i].seed, x[i].public_key, x[i].private_key, NULL, false};
    }
    kem_keygen(kem, items, BATCH, scratch);
    scratch_free(scratch, kem, KEM_KEYGEN, BATCH);
    for (size_t i = 0; i < BATCH; i++) {
        assert_true(items[i].ok);
        assert_secret_and_publish(x[i].private_key, kem->private_key_bytes);
        exchange_free(&x[i]);
    }
    assert_int_equal(VALGRIND_COUNT_ERRORS, errors);
}

static void a_planted_leak_is_caught(void **state)
{
    static volatile uint8_t table[256];
    const unsigned errors = VALGRIND_COUNT_ERRORS;
    volatile uint8_t secret = 7;

    (void)state;
    puts("Valgrind should report one error here:");
    classify((const void *)&secret, 1);
    table[secret] = 1;
    assert_int_equal(table[7], 1);
    assert_int_equal(VALGRIND_COUNT_ERRORS, errors + 1);
}

int main(void)
{
    const struct CMUnitTest control[] = {cmocka_unit_test(a_planted_leak_is_caught)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(single_operations),
        cmocka_unit_test(a_batch_of_keys),
    };
    return cmocka_run_group_tests(control, NULL, NULL) |
           run_for_each_kem("", tests, COUNT_OF(tests));
}
