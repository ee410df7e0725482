#include "bignum/context.h"

#define CACHE_LINE 64

/* The deepest call, an unoptimised vector kernel aside, takes less than half of this. */
#define STACK_BYTES 4096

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

__attribute__((noinline)) void bignum_wipe_stack(void)
{
    uint8_t below[STACK_BYTES];
    ct_wipe(below, sizeof below);
}
