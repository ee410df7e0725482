/* SHA-3 and SHAKE (FIPS 202) on a list of jobs, spread over a back end's Keccak lanes. */
#ifndef TRELLIS_BACKENDS_SPONGE_H
#define TRELLIS_BACKENDS_SPONGE_H

#include <stdbool.h>

#include "backends/contract/keccak.h"
#include "backends/hash.h"

/* Input and output are secret; their lengths are public. They may overlap within one job. */
struct hash_job {
    uint8_t *out;
    size_t out_len;
    const uint8_t *in;
    size_t in_len;
    enum hash hash;
    bool chained;
};

static inline struct hash_job hash_job(enum hash hash, uint8_t *out, size_t out_len,
                                       const uint8_t *in, size_t in_len)
{
    return (struct hash_job){out, out_len, in, in_len, hash, false};
}

/* Makes a job wait for the one before it in the list, so that it may read that chain's outputs. */
static inline struct hash_job chained(struct hash_job job)
{
    job.chained = true;
    return job;
}

/* Runs the jobs. Chains start in the order of the list, so put the longest first. */
void sponge_run(const struct keccak *keccak, const struct hash_job *jobs, size_t count);

#endif
