/*
 * Packing by runs of one vector. The includer defines pack_run and unpack_run, which touch 16 bytes
 * for every eight values. Runs go straight to and from the caller's buffer while there is room for
 * that; the last few go through a padded copy.
 */
#ifndef TRELLIS_COMMON_PACK_RUNS_H
#define TRELLIS_COMMON_PACK_RUNS_H

#include "backends/contract/pack.h"

#define RUN_BYTES(bits) ((size_t)VEC16_LANES / 8 * (bits))

/* Fewer bytes than a run touches are left after the direct ones, and that is at most 30. */
#define PACK_TAIL_BYTES 64

ALWAYS_INLINE size_t direct_runs(size_t count, unsigned bits)
{
    const size_t bytes = count * bits / 8;
    const size_t touched = RUN_BYTES(bits) - bits + 16;
    return bytes < touched ? 0 : (bytes - touched) / RUN_BYTES(bits) + 1;
}

ALWAYS_INLINE void pack_bits(uint8_t *out, const uint16_t *in, size_t count, unsigned bits)
{
    const size_t direct = direct_runs(count, bits);
    const size_t left = count - VEC16_LANES * direct;
    uint8_t tail[PACK_TAIL_BYTES];

    for (size_t run = 0; run < direct; run++, in += VEC16_LANES, out += RUN_BYTES(bits))
        pack_run(out, vec16_load(in), (int)bits);
    for (size_t run = 0; run < left / VEC16_LANES; run++, in += VEC16_LANES)
        pack_run(tail + RUN_BYTES(bits) * run, vec16_load(in), (int)bits);
    if (left % VEC16_LANES != 0) {
        uint16_t values[VEC16_LANES] = {0};
        memcpy(values, in, left % VEC16_LANES * sizeof *in);
        pack_run(tail + RUN_BYTES(bits) * (left / VEC16_LANES), vec16_load(values), (int)bits);
    }
    memcpy(out, tail, PACKED_BYTES(left, bits));
}

ALWAYS_INLINE void unpack_bits(uint16_t *out, const uint8_t *in, size_t count, unsigned bits)
{
    const size_t direct = direct_runs(count, bits);
    const size_t left = count - VEC16_LANES * direct;
    uint8_t tail[PACK_TAIL_BYTES] = {0};

    /* The copy comes first, so that it has left the store buffer before it is read as vectors. */
    memcpy(tail, in + RUN_BYTES(bits) * direct, PACKED_BYTES(left, bits));
    for (size_t run = 0; run < direct; run++, out += VEC16_LANES, in += RUN_BYTES(bits))
        vec16_store(out, unpack_run(in, (int)bits));
    for (size_t run = 0; run < left / VEC16_LANES; run++, out += VEC16_LANES)
        vec16_store(out, unpack_run(tail + RUN_BYTES(bits) * run, (int)bits));
    if (left % VEC16_LANES != 0) {
        const vec16 values = unpack_run(tail + RUN_BYTES(bits) * (left / VEC16_LANES), (int)bits);
        memcpy(out, &values, left % VEC16_LANES * sizeof *out);
    }
}

#endif
