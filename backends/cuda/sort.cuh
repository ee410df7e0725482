/* The bitonic network of backends/avx2/sort.h, with a thread for each comparison of a stage. */
#ifndef TRELLIS_CUDA_SORT_CUH
#define TRELLIS_CUDA_SORT_CUH

#include "backends/cuda/block.cuh"

/* Compares each word that has the bit `distance` in its index with the one at index ^ pattern. */
template <unsigned COUNT>
DEVICE void sort_stage(int32_t *words, unsigned distance, unsigned pattern)
{
    for (unsigned pair = thread_index();; pair += THREADS) {
        const unsigned high = 2 * pair - (pair & (distance - 1)) + distance;
        if (high >= COUNT)
            break;
        const int32_t a = words[high ^ pattern];
        const int32_t b = words[high];
        words[high ^ pattern] = smaller(a, b);
        words[high] = larger(a, b);
    }
    block_barrier();
}

/* Sorts upward. It starts and ends with a barrier. */
template <unsigned COUNT> DEVICE void block_sort(int32_t *words)
{
    block_barrier();
    NO_UNROLL
    for (unsigned run = 1; run < COUNT; run *= 2) {
        sort_stage<COUNT>(words, run, 2 * run - 1);
        NO_UNROLL
        for (unsigned distance = run / 2; distance > 0; distance /= 2)
            sort_stage<COUNT>(words, distance, distance);
    }
}

#endif
