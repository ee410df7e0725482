#include "bignum/context.h"

#define CACHE_LINE 64

/* Stands just before the memory that the caller gets. */
struct header {
    void (*release)(void *memory);
    void *start;
    size_t bytes;
};

void *bignum_allocate(const struct bignum_context *context, size_t bytes)
{
    const size_t extra = sizeof(struct header) + CACHE_LINE;
    uint8_t *start = bytes <= SIZE_MAX - extra ? context->allocate(bytes + extra) : NULL;
    if (start == NULL)
        return NULL;

    memset(start, 0, bytes + extra);
    void *memory = start + extra - (uintptr_t)(start + extra) % CACHE_LINE;
    ((struct header *)memory)[-1] = (struct header){context->release, start, bytes + extra};
    return memory;
}

void bignum_release(void *memory)
{
    if (memory == NULL)
        return;
    const struct header header = ((struct header *)memory)[-1];
    ct_wipe(header.start, header.bytes);
    header.release(header.start);
}
