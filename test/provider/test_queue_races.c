/*
 * Threads, jobs and leavers in the queue at once. .ci/threads runs this under ThreadSanitizer,
 * which cannot follow OpenSSL's jumps between stacks. So this program stands in for the three calls
 * that the module makes about jobs, and a thread plays each job on its own stack.
 */
#include <poll.h>
#include <stdlib.h>

#include "test/provider/batching.h"
#include "test/provider/crowd.h"

#define KEM "lightsaber"
#define BUSY "batch = on\nbatch_max_size = 3\nbatch_wait_us = 2000\n"
#define EXPORTED __attribute__((visibility("default")))

enum { ROUNDS = 24 };

enum role { THREAD, JOB, LEAVER, LATE_LEAVER, ROLES };

struct async_job_st {
    ASYNC_WAIT_CTX *wait;
    enum role role;
    jmp_buf gone;
};

static _Thread_local ASYNC_JOB *current;

EXPORTED ASYNC_JOB *ASYNC_get_current_job(void)
{
    return current;
}

EXPORTED ASYNC_WAIT_CTX *ASYNC_get_wait_ctx(ASYNC_JOB *job)
{
    return job->wait;
}

/* A leaver is never resumed. A late one first waits for its batch, as HAProxy does. */
EXPORTED int ASYNC_pause_job(void)
{
    struct pollfd ready = {.events = POLLIN};
    size_t count;

    if (current->role != LEAVER && ASYNC_WAIT_CTX_get_all_fds(current->wait, &ready.fd, &count))
        (void)poll(&ready, 1, 1000);
    if (current->role != JOB)
        longjmp(current->gone, 1);
    return 1;
}

static bool exchange_or_leave(ASYNC_JOB *job, EVP_PKEY_CTX *ctx, EVP_PKEY *key)
{
    struct bytes ciphertext, sent, received;

    if (setjmp(job->gone) != 0)
        return true;
    current = job->role != THREAD ? job : NULL;
    return encapsulate_with(ctx, &ciphertext, &sent) &&
           decapsulate(server.ctx, key, &ciphertext, &received) && bytes_equal(&sent, &received);
}

static bool play_every_role(size_t number, void *key)
{
    bool ok = true;

    for (size_t round = 0; ok && round < ROUNDS; round++) {
        ASYNC_JOB job = {.wait = ASYNC_WAIT_CTX_new(), .role = (number + round) % ROLES};
        EVP_PKEY_CTX *ctx = start_encapsulation(server.ctx, key, NULL);

        ok = job.wait != NULL && ctx != NULL && exchange_or_leave(&job, ctx, key);
        current = NULL;
        ASYNC_WAIT_CTX_free(job.wait);
        EVP_PKEY_CTX_free(ctx);
    }
    return ok;
}

/* Crowds come until the counter has moved, and the unload follows the last of them at once. */
static void crowd_until(const char *lines, const char *name)
{
    enum { MOST_CROWDS = 2000 };

    server_open(lines);
    EVP_PKEY *key = generate(server.ctx, KEM, NULL);
    assert_non_null(key);
    for (int i = 0; counter(name) == 0 || counter("batch_abandoned") == 0; i++) {
        assert_true(i < MOST_CROWDS);
        assert_string_equal(text_param("gpu_problem"), "");
        run_crowd(play_every_role, key);
    }
    EVP_PKEY_free(key);
    server_close();
}

static void batches_on_the_cpu(void **state)
{
    (void)state;
    for (int load = 0; load < 3; load++)
        crowd_until(BUSY, "batch_runs");
}

static void batches_on_the_device(void **state)
{
    (void)state;
    crowd_until(BUSY "gpu = on\ngpu_min_size = 2\ngpu_timeout_ms = 600000", "gpu_runs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_on_the_cpu),
        cmocka_unit_test(batches_on_the_device),
    };

    setenv("TRELLIS_CUDA_MODULE", MODULE_DIR "/trellis-cuda-sim.so", 1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
