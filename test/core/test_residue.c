/*
 * An operation leaves nothing of its secrets on the stack. Each runs twice on a stack of its own,
 * with the same addresses and different secrets, and the two stacks must come out the same.
 */
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "test/core/support.h"

#define STACK_BYTES 32768
#define STACK_LIMIT 8192
#define PAINT 0x5c

static _Alignas(64) uint8_t stack[STACK_BYTES];
static struct exchange x;
static enum kem_op op;
static void *scratch;

static void operate(void)
{
    static struct kem_keygen keygen;
    static struct kem_recover recover;
    static struct kem_expand expand;
    static struct kem_encaps encaps;
    static struct kem_decaps decaps;
    static struct hash_job jobs[2];

    keygen = (struct kem_keygen){x.seed, x.public_key, x.private_key, x.expanded, false};
    recover = (struct kem_recover){x.private_key, x.public_key, false};
    expand = (struct kem_expand){x.private_key, x.expanded, false};
    encaps = (struct kem_encaps){x.public_key, x.coins, x.ciphertext, x.sent, false};
    decaps = (struct kem_decaps){x.expanded, x.ciphertext, x.received};
    jobs[0] = hash_job(SHAKE256, x.private_key, x.kem->private_key_bytes, x.seed, 32);
    jobs[1] = hash_job(SHAKE256, x.sent, 32, x.coins, 32);
    if (op == KEM_KEYGEN)
        kem_keygen(x.kem, &keygen, 1, scratch);
    else if (op == KEM_RECOVER)
        kem_recover(x.kem, &recover, 1, scratch);
    else if (op == KEM_EXPAND)
        kem_expand(x.kem, &expand, 1, scratch);
    else if (op == KEM_ENCAPS)
        kem_encaps(x.kem, &encaps, 1, scratch);
    else if (op == KEM_DECAPS)
        kem_decaps(x.kem, &decaps, 1, scratch);
    else
        kem_hash(x.kem->backend, jobs, COUNT_OF(jobs));
}

/* `start` is taken once, so that both runs begin with the same registers. */
static void run_with_new_secrets(const ucontext_t *start)
{
    static ucontext_t caller;
    static ucontext_t callee;

    random_fill(x.seed, x.kem->seed_bytes);
    random_fill(x.coins, x.kem->coins_bytes);
    assert_true(exchange_keygen(&x) && exchange_encaps(&x));
    memset(stack, PAINT, sizeof stack);
    callee = *start;
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    callee.uc_link = &caller;
    makecontext(&callee, operate, 0);
    assert_int_equal(swapcontext(&caller, &callee), 0);
}

static void the_stack_is_small_and_keeps_no_secret(void **state)
{
    static uint8_t first[STACK_BYTES];
    static ucontext_t start;

    x = exchange_new(*state);
    assert_int_equal(getcontext(&start), 0);
    for (op = 0; op <= KEM_OPS; op++) { /* the last is kem_hash */
        scratch = scratch_new(x.kem, op % KEM_OPS, 1);
        run_with_new_secrets(&start);
        memcpy(first, stack, sizeof stack);
        run_with_new_secrets(&start);
        free(scratch);

        size_t untouched = 0;
        while (stack[untouched] == PAINT)
            untouched++;
        assert_in_range(STACK_BYTES - untouched, 1, STACK_LIMIT);
        assert_memory_equal(first, stack, sizeof stack);
    }
    exchange_free(&x);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_stack_is_small_and_keeps_no_secret)};
    return run_for_each_kem("", tests, COUNT_OF(tests));
}
