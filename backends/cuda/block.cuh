/*
 * What the threads of a block do together. The includer defines THREADS.
 *
 * A polynomial is an array of 16-bit coefficients in shared memory. As on the CPU, no branch or
 * address depends on a secret; a secret address would show as a bank conflict.
 */
#ifndef TRELLIS_CUDA_BLOCK_CUH
#define TRELLIS_CUDA_BLOCK_CUH

#include "backends/cuda/set.cuh"

constexpr unsigned WARPS = THREADS / 32;

/* NOLINTBEGIN(bugprone-macro-parentheses): they declare their first argument */
/* Shares out the numbers below `count`, so that neighbouring threads touch neighbouring memory. */
#define FOR_EACH(i, count) for (unsigned i = thread_index(); (i) < (count); (i) += THREADS)

#define FOR_EACH_ITEM(item, count)                                                                 \
    for (unsigned item = block_index(); (item) < (count); (item) += block_count())
/* NOLINTEND(bugprone-macro-parentheses) */

/* 1 if x is not zero, else 0. */
DEVICE uint32_t is_nonzero(uint32_t x)
{
    return value_barrier((x | (0 - x)) >> 31);
}

/* condition ? a : b, for a condition of 0 or 1. */
DEVICE uint32_t select(uint32_t condition, uint32_t a, uint32_t b)
{
    return b ^ (value_barrier(0 - condition) & (a ^ b));
}

struct SumRoom {
    uint32_t of_warp[WARPS];
};

/* The sum of x over the block, for every thread. It is a barrier too. */
DEVICE uint32_t block_sum(uint32_t x, SumRoom &room)
{
    x = warp_sum(x);
    if (thread_index() % 32 == 0)
        room.of_warp[thread_index() / 32] = x;
    block_barrier();
    uint32_t sum = 0;
    UNROLL
    for (unsigned warp = 0; warp < WARPS; warp++)
        sum += room.of_warp[warp];
    block_barrier();
    return sum;
}

/* 1 if x is not zero in some thread. It is a barrier too. */
DEVICE uint32_t block_any(uint32_t x, SumRoom &room)
{
    return is_nonzero(block_sum(is_nonzero(x), room));
}

DEVICE uint32_t byte_at(const uint32_t *words, unsigned i)
{
    return reinterpret_cast<const uint8_t *>(words)[i];
}

/* The BITS bits from `position` on of a string that is packed least significant bit first. */
template <unsigned BITS> DEVICE uint32_t bits_at(const uint32_t *words, unsigned position)
{
    const uint32_t x =
        funnel_right(words[position / 32], words[(position + BITS - 1) / 32], position % 32);
    return x & (0xffffffffU >> (32 - BITS));
}

/* Word w of the string that packs BITS bits of each of `count` values, from bit LOW of each on. */
template <unsigned BITS, unsigned LOW = 0>
DEVICE uint32_t packed_word(const uint16_t *values, unsigned count, unsigned w)
{
    const unsigned first = 32 * w / BITS;
    uint64_t bits = 0;
    UNROLL
    for (unsigned i = 0; i < (32 + BITS - 1) / BITS + (32 % BITS != 0); i++) {
        if (first + i < count)
            bits |= uint64_t((values[first + i] >> LOW) & ((1U << BITS) - 1)) << (BITS * i);
    }
    return uint32_t(bits >> (32 * w - BITS * first));
}

/* The last step of a kernel. */
template <class Shared> DEVICE void wipe_shared(Shared &shared)
{
    static_assert(sizeof shared % 4 == 0, "whole words");
    block_barrier();
    FOR_EACH (i, sizeof shared / 4)
        reinterpret_cast<volatile uint32_t *>(&shared)[i] = 0;
}

#endif
