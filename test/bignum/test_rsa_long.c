/*
 * A key long enough for nested Karatsuba, whose carries stay behind in the scratch space. Few keys
 * leave one where it could matter: this one does for about one input in six.
 */
#include "test/bignum/numbers.h"

#define PRIME_BITS 2048
#define KEY_BYTES (2 * PRIME_BITS / 8)

static void signatures_do_not_depend_on_old_scratch(void **state)
{
    static const struct {
        unsigned long base, offset;
    } primes[] = {{23, 472}, {21, 5946}};
    uint8_t in[KEY_BYTES], out[KEY_BYTES], coins[KEY_BYTES];
    struct rsa_private *ours;
    struct test_key key;

    test_key_make(&key, (const size_t[]){128, 128, 0}, "10001");
    for (size_t i = 0; i < COUNT_OF(primes); i++) {
        mpz_ui_pow_ui(key.primes[i], primes[i].base, PRIME_BITS);
        mpz_fdiv_r_2exp(key.primes[i], key.primes[i], PRIME_BITS);
        mpz_setbit(key.primes[i], PRIME_BITS - 1);
        mpz_setbit(key.primes[i], PRIME_BITS - 2);
        mpz_add_ui(key.primes[i], key.primes[i], primes[i].offset);
    }
    test_key_complete(&key);
    assert_int_equal(rsa_private_new(&ours, *state, &key.numbers), RSA_DONE);
    for (int i = 0; i < 12; i++) {
        random_fill(in, sizeof in);
        random_fill(coins, sizeof coins);
        in[0] = 0;
        assert_int_equal(rsa_private_apply(ours, out, in, coins), RSA_DONE);
    }
    rsa_private_free(ours);
    test_key_free(&key);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(signatures_do_not_depend_on_old_scratch)};
    return run_on_each_path(tests, COUNT_OF(tests));
}
