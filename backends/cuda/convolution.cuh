/*
 * Polynomial products on the integer tensor cores, with different operands for every item. The
 * includer defines N, and WRAP_SIGN as the value of x^N.
 *
 * A product is a matrix times a vector, and tensor cores want two matrices. So write the output's
 * index as r + 16c, and the small operand's as r + k - 16:
 *
 *     out[r + 16c] = sum over k of  small[r + k - 16] dense[16c + 16 - k]
 *
 * The first factor depends on (r, k) and the second on (k, c). `small` is zero outside 0..N-1, and
 * `dense` continues as the ring wraps round. A warp makes 16 x 8 outputs at a time. Neither matrix
 * is ever stored: their fragments are words of two short arrays, and a warp's loads have no
 * conflicts.
 *
 * The cores multiply bytes, so a dense operand of more than eight bits comes as two planes. Sums
 * have 32 bits and never overflow: they are below 2^15 (N + 47).
 */
#ifndef TRELLIS_CUDA_CONVOLUTION_CUH
#define TRELLIS_CUDA_CONVOLUTION_CUH

#include "backends/cuda/block.cuh"

constexpr unsigned TILES = (N + 127) / 128;
constexpr unsigned DEPTH = (N + 16 + 31) / 32 * 32;

/* Signed bytes. Window m has the coefficients from m - 16 to m - 13. */
struct Small {
    uint32_t window[DEPTH + 16];

    /* `coefficient` is a function of the index, and only the low byte of its value counts. */
    template <class Function> DEVICE void load(Function coefficient)
    {
        FOR_EACH (m, DEPTH + 16) {
            uint32_t bytes = 0;
            UNROLL
            for (unsigned byte = 0; byte < 4; byte++) {
                if (m + byte - 16 < N)
                    bytes |= (uint32_t(coefficient(m + byte - 16)) & 0xff) << (8 * byte);
            }
            window[m] = bytes;
        }
    }
};

/* Unsigned bytes, in falling order: byte m of a plane is from coefficient 128 TILES - m. */
template <unsigned PLANES> struct Dense {
    static constexpr unsigned WORDS = (DEPTH + 128 * TILES - 16) / 4;
    uint32_t plane[PLANES][WORDS];

    template <class Function> DEVICE void load(Function coefficient)
    {
        FOR_EACH (w, WORDS) {
            uint32_t low = 0;
            uint32_t high = 0;
            UNROLL
            for (unsigned byte = 0; byte < 4; byte++) {
                const unsigned index = 2 * N + 128 * TILES - (4 * w + byte);
                const uint32_t x =
                    uint32_t(coefficient(index % N)) * (index / N % 2 != 0 ? WRAP_SIGN : 1);
                low |= (x & 0xff) << (8 * byte);
                high |= (x >> 8 & 0xff) << (8 * byte);
            }
            plane[0][w] = low;
            if (PLANES == 2)
                plane[PLANES - 1][w] = high;
        }
    }
};

/*
 * Calls emit(i, x) once for each coefficient of the sum of small[j] dense[j] over j < TERMS, using
 * the first PLANES planes. The same thread gets the same i every time. It starts and ends with a
 * barrier, so operands may be loaded just before it and results read just after.
 */
template <unsigned PLANES, unsigned TERMS = 1, unsigned STORED, class Function>
DEVICE void convolve(const Small *small, const Dense<STORED> *dense, Function emit)
{
    const unsigned g = thread_index() % 32 / 4;
    const unsigned t = thread_index() % 4;

    block_barrier();
    for (unsigned tile = thread_index() / 32; tile < TILES; tile += WARPS) {
        uint32_t sums[PLANES][4] = {};
        for (unsigned term = 0; term < TERMS; term++) {
            for (unsigned k = 0; k < DEPTH; k += 32) {
                const uint32_t *window = &small[term].window[g + k + 4 * t];
                const uint32_t a[4] = {window[0], window[8], window[16], window[24]};
                UNROLL
                for (unsigned p = 0; p < PLANES; p++) {
                    const uint32_t *word =
                        &dense[term].plane[p][k / 4 + t + 4 * (8 * (TILES - tile) - 1 - g)];
                    const uint32_t b[2] = {word[0], word[4]};
                    warp_mma(sums[p], a, b);
                }
            }
        }
        UNROLL
        for (unsigned i = 0; i < 4; i++) {
            const unsigned index = g + 8 * (i / 2) + 16 * (8 * tile + 2 * t + i % 2);
            if (index < N)
                emit(index, sums[0][i] + (PLANES == 2 ? sums[PLANES - 1][i] << 8 : 0));
        }
    }
    block_barrier();
}

#endif
