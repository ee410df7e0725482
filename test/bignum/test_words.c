/* Each set of word kernels against GMP, at every length that takes a different way through it. */
#include <stdlib.h>
#include <string.h>

#include "test/bignum/numbers.h"

#define ALL_LENGTHS_TO 128
#define GUARD_LIMBS 16
#define CANARY 0x5aa5c33c0ff09669U

/* GMP's limbs may be narrower than ours, so the expected values are computed as integers. */
static mpz_t x, y, expected;

/* n limbs of rubbish between canaries, since sanitizers do not see into assembly. */
static limb *guarded_new(size_t n)
{
    limb *start = allocate((n + 2 * GUARD_LIMBS) * sizeof(limb));
    for (size_t i = 0; i < n + 2 * GUARD_LIMBS; i++)
        start[i] = CANARY;
    return start + GUARD_LIMBS;
}

static limb *guarded_copy(const mpz_t value, size_t n)
{
    limb *a = guarded_new(n), *limbs = number_limbs(value, n);
    memcpy(a, limbs, n * sizeof *a);
    free(limbs);
    return a;
}

static void guarded_free(limb *a, size_t n)
{
    limb *start = a - GUARD_LIMBS;
    for (size_t i = 0; i < GUARD_LIMBS; i++)
        assert_true(start[i] == CANARY && a[n + i] == CANARY);
    free(start);
}

static void expect_and_free(limb *a, size_t n, const mpz_t value)
{
    limb *limbs = number_limbs(value, n);
    if (memcmp(a, limbs, n * sizeof *a) != 0)
        fail_msg("a number of %zu limbs is wrong", n);
    free(limbs);
    guarded_free(a, n);
}

/* Checks x^2, x * y and x * x. */
static void check_products(const struct word_kernels *words, size_t n)
{
    limb *a = guarded_copy(x, n), *b = guarded_copy(y, n), *scratch = guarded_new(WORDS_SCRATCH(n));
    limb *square = guarded_new(2 * n), *product = guarded_new(2 * n), *same = guarded_new(2 * n);

    words->square(square, a, n, scratch);
    words->multiply(product, a, b, n, scratch);
    words->multiply(same, a, a, n, scratch);

    mpz_mul(expected, x, x);
    expect_and_free(square, 2 * n, expected);
    expect_and_free(same, 2 * n, expected);
    mpz_mul(expected, x, y);
    expect_and_free(product, 2 * n, expected);
    expect_and_free(a, n, x);
    expect_and_free(b, n, y);
    guarded_free(scratch, WORDS_SCRATCH(n));
}

/* -1/m mod 2^64, by Newton's iteration. */
static limb negated_inverse(limb m)
{
    limb inverse = m;
    while (inverse * m != 1)
        inverse *= 2 - inverse * m;
    return 0 - inverse;
}

/* Checks x / R mod y: the result is below y, and times R it differs from x by a multiple of y. */
static void check_reduction(const struct word_kernels *words, size_t n)
{
    limb *t = guarded_copy(x, 2 * n), *m = guarded_copy(y, n);
    limb *r = guarded_new(n), *scratch = guarded_new(WORDS_SCRATCH(n));

    words->reduce(r, t, m, negated_inverse(m[0]), n, scratch);

    mpz_import(expected, n, -1, sizeof *r, 0, 0, r);
    assert_true(mpz_cmp(expected, y) < 0);
    mpz_mul_2exp(expected, expected, LIMB_BITS * n);
    if (!mpz_congruent_p(expected, x, y))
        fail_msg("a reduction of %zu limbs is wrong", n);
    expect_and_free(m, n, y);
    guarded_free(t, 2 * n);
    guarded_free(r, n);
    guarded_free(scratch, WORDS_SCRATCH(n));
}

static void products_of_length(const struct word_kernels *words, size_t n)
{
    for (enum shape first = 0; first < SHAPE_COUNT; first++) {
        for (enum shape second = 0; second < SHAPE_COUNT; second++) {
            number_make(x, LIMB_BITS * n, first);
            number_make(y, LIMB_BITS * n, second);
            check_products(words, n);
        }
        /* Short operands, and with them both signs of Karatsuba's differences. */
        number_make(x, 1 + random_below(LIMB_BITS * n), first);
        check_products(words, n);
    }
    mpz_set_ui(x, 0);
    check_products(words, n);
}

static void reductions_of_length(const struct word_kernels *words, size_t n)
{
    for (enum shape modulus = 0; modulus < SHAPE_COUNT; modulus++) {
        for (size_t spare_bits = 0; spare_bits < LIMB_BITS; spare_bits += LIMB_BITS - 1) {
            number_make(y, LIMB_BITS * n - spare_bits, modulus);
            mpz_setbit(y, 0);
            for (enum shape shape = 0; shape < SHAPE_COUNT; shape++) {
                number_make(x, number_bits(y) + LIMB_BITS * n - 1, shape);
                check_reduction(words, n);
            }

            mpz_mul_2exp(x, y, LIMB_BITS * n); /* the largest input */
            mpz_sub_ui(x, x, 1);
            check_reduction(words, n);
            mpz_set(x, y); /* comes to exactly m before the last subtraction */
            check_reduction(words, n);
            mpz_set_ui(x, 0);
            check_reduction(words, n);
        }
    }
}

static void for_each_length(void **state, void (*check)(const struct word_kernels *, size_t))
{
    static const size_t longer[] = {129, 131, 192, 255, 256, 257, 260};
    const struct bignum_context *context = *state;
    const struct word_kernels *words = bignum_path_words(context->path);

    for (size_t n = 1; n <= ALL_LENGTHS_TO; n++)
        check(words, n);
    for (size_t i = 0; i < COUNT_OF(longer); i++)
        check(words, longer[i]);
}

static void squares_and_products(void **state)
{
    for_each_length(state, products_of_length);
}

static void reductions(void **state)
{
    for_each_length(state, reductions_of_length);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(squares_and_products),
        cmocka_unit_test(reductions),
    };
    mpz_inits(x, y, expected, NULL);
    int status = run_on_each_path(tests, COUNT_OF(tests));
    mpz_clears(x, y, expected, NULL);
    return status;
}
