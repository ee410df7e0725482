/* After a call through EVP, no secret is left in the stack that the call used. */
#include <ucontext.h>

#include "test/provider/watch.h"

/* These are static so that the test itself puts no secret on the stack that it searches. */
static struct {
    const struct fixture *f;
    EVP_PKEY *key;
    struct bytes ciphertext, secret;
    enum { GENERATE, ENCAPSULATE, DECAPSULATE, IMPORT, PLANT_A_LEAK } step;
    bool ok;
} job;

static void take_step(void)
{
    const struct fixture *f = job.f;

    job.key = NULL;
    if (job.step == GENERATE)
        job.key = generate(f->libctx, f->name, &f->seed);
    else if (job.step == IMPORT)
        job.key =
            import(f->libctx, f->name, EVP_PKEY_KEYPAIR, PARAMS(BYTES("priv", &f->private_key)));
    job.ok = job.key != NULL;
    if (job.step == ENCAPSULATE)
        job.ok = encapsulate(f->libctx, f->public_only, &f->ikme, &job.ciphertext, &job.secret);
    else if (job.step == DECAPSULATE)
        job.ok = decapsulate(f->libctx, f->pair, &f->ciphertext, &job.secret);
    else if (job.step == PLANT_A_LEAK)
        job.ok = bytes_equal(&f->secret, (struct bytes[]){f->secret});
}

static void the_stack_keeps_no_secret(void **state)
{
    static _Alignas(64) uint8_t stack[1 << 17];
    static ucontext_t caller, callee;

    job.f = *state;
    watch_fixture(job.f);
    for (job.step = GENERATE; job.step <= PLANT_A_LEAK; job.step++) {
        memset(stack, 0, sizeof stack);
        assert_int_equal(getcontext(&callee), 0);
        callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
        callee.uc_link = &caller;
        makecontext(&callee, take_step, 0);
        assert_int_equal(swapcontext(&caller, &callee), 0);
        assert_true(job.ok);
        assert_int_equal(watch_count_in(stack, sizeof stack) != 0, job.step == PLANT_A_LEAK);
        EVP_PKEY_free(job.key);
    }
    watch_end();
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_stack_keeps_no_secret)};

    return !watch_install() || RUN_ON_ROWS(tests, NULL);
}
