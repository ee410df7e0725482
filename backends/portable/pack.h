#ifndef TRELLIS_PORTABLE_PACK_H
#define TRELLIS_PORTABLE_PACK_H

#include "backends/contract/pack.h"

/* Eight values make whole bytes, so in a full run of them every shift is a constant. */
ALWAYS_INLINE void pack_run(uint8_t *out, const uint16_t *in, size_t count, unsigned bits)
{
    uint32_t pending = 0;
    unsigned held = 0;

    UNROLL
    for (size_t i = 0; i < count; i++) {
        pending |= (in[i] & ((1U << bits) - 1)) << held;
        for (held += bits; held >= 8; held -= 8, pending >>= 8)
            *out++ = (uint8_t)pending;
    }
    if (held > 0)
        *out = (uint8_t)pending;
}

ALWAYS_INLINE void unpack_run(uint16_t *out, const uint8_t *in, size_t count, unsigned bits)
{
    uint32_t pending = 0;
    unsigned held = 0;

    UNROLL
    for (size_t i = 0; i < count; i++, held -= bits, pending >>= bits) {
        for (; held < bits; held += 8)
            pending |= (uint32_t)*in++ << held;
        out[i] = (uint16_t)(pending & ((1U << bits) - 1));
    }
}

ALWAYS_INLINE void pack_bits(uint8_t *out, const uint16_t *in, size_t count, unsigned bits)
{
    for (size_t run = 0; run < count / 8; run++, in += 8, out += bits)
        pack_run(out, in, 8, bits);
    pack_run(out, in, count % 8, bits);
}

ALWAYS_INLINE void unpack_bits(uint16_t *out, const uint8_t *in, size_t count, unsigned bits)
{
    for (size_t run = 0; run < count / 8; run++, out += 8, in += bits)
        unpack_run(out, in, 8, bits);
    unpack_run(out, in, count % 8, bits);
}

#endif
