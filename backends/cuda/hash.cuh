/* SHA-3 and SHAKE of one field of every record into another, in a kernel of their own. */
#ifndef TRELLIS_CUDA_HASH_CUH
#define TRELLIS_CUDA_HASH_CUH

#include "backends/cuda/set.cuh"
#include "backends/hash.h"

/* Both columns are aligned to eight bytes, and are read and written in whole words. */
void hash_columns(const Batch &batch, enum hash hash, Column<uint64_t> out, unsigned out_len,
                  Column<uint64_t> in, unsigned in_len);

template <class Out, class In>
void hash(const Batch &batch, enum hash hash, Column<Out> out, Column<In> in)
{
    static_assert(alignof(Out) >= 8 && alignof(In) >= 8, "whole words");
    hash_columns(batch, hash, {out.first, out.stride}, Out::length, {in.first, in.stride},
                 In::length);
}

using Seed = Bytes<CUDA_SEED_BYTES>;

/* Where an encapsulation's coins are: in the input, or in `room` once a seed is expanded there. */
template <class Coins> Column<Coins> coins_from(const Batch &, Column<Coins> given, Column<Coins>)
{
    return given;
}

/* Its own type, since coins can have the length of a seed. */
struct SeedArgument : Seed {
};

template <class Coins>
Column<Coins> coins_from(const Batch &batch, Column<SeedArgument> seeds, Column<Coins> room)
{
    hash(batch, SHAKE256, room, seeds);
    return room;
}

#endif
