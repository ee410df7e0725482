/* The code of backends/contract/xe5.h, with a thread for each check or payload bit. */
#ifndef TRELLIS_CUDA_XE5_CUH
#define TRELLIS_CUDA_XE5_CUH

#include "backends/cuda/block.cuh"

DEVICE_TABLE xe5_group xe5_groups[XE5_GROUPS] = {XE5_GROUP_LIST};

/* Calls visit(j) for each payload bit of a check. */
template <class Function> DEVICE void xe5_members(unsigned check, Function visit)
{
    unsigned group = 0;
    while (group + 1 < XE5_GROUPS && xe5_groups[group + 1].offset <= check)
        group++;
    const unsigned number = check - xe5_groups[group].offset;
    const unsigned first = group == 0 ? 16 * number : number;
    const unsigned end = group == 0 ? first + 16 : XE5_PAYLOAD_BITS;
    for (unsigned j = first; j < end; j += group == 0 ? 1 : xe5_groups[group].length)
        visit(j);
}

/* Writes a block, one bit to each element, from 8 words of payload. */
DEVICE void xe5_encode(uint16_t *block, const uint32_t *payload)
{
    FOR_EACH (i, XE5_BLOCK_BITS) {
        uint32_t bit = 0;
        if (i < XE5_PAYLOAD_BITS)
            bit = bits_at<1>(payload, i);
        else if (i - XE5_PAYLOAD_BITS < XE5_PARITY_BITS)
            xe5_members(i - XE5_PAYLOAD_BITS, [&](unsigned j) { bit ^= bits_at<1>(payload, j); });
        block[i] = uint16_t(bit);
    }
}

struct Xe5Room {
    struct {
        uint8_t least, second;    /* reliabilities among all the members */
        int8_t sign;              /* 1 if the check holds, else -1 */
    } check[XE5_PARITY_BITS + 2]; /* whole words */
};

DEVICE int32_t xe5_reliability(uint32_t received)
{
    const int32_t x = int32_t(received & 127);
    return smaller(2 * x + 1, 255 - 2 * x);
}

/* Decodes in place: bit 7 of the first 256 elements ends as the payload. It ends with a barrier. */
DEVICE void xe5_decode(uint16_t *received, Xe5Room &room)
{
    FOR_EACH (check, XE5_PARITY_BITS) {
        uint32_t parity = received[XE5_PAYLOAD_BITS + check];
        int32_t least = xe5_reliability(parity);
        int32_t second = 127;
        xe5_members(check, [&](unsigned j) {
            const int32_t member = xe5_reliability(received[j]);
            second = smaller(second, larger(least, member));
            least = smaller(least, member);
            parity ^= received[j];
        });
        room.check[check] = {uint8_t(least), uint8_t(second), int8_t(1 - (parity >> 6 & 2))};
    }
    block_barrier();
    FOR_EACH (j, XE5_PAYLOAD_BITS) {
        const int32_t own = xe5_reliability(received[j]);
        int32_t score = own;
        for (unsigned group = 0; group < XE5_GROUPS; group++) {
            const auto &check = room.check[xe5_groups[group].offset +
                                           (group == 0 ? j / 16 : j % xe5_groups[group].length)];
            score += check.sign *
                     int32_t(select(is_nonzero(own ^ check.least), check.least, check.second));
        }
        received[j] ^= uint16_t(uint32_t(score) >> 31 << 7);
    }
    block_barrier();
}

#endif
