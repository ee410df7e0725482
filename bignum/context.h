/* What the big-number code takes from its caller: a path, and memory. */
#ifndef TRELLIS_BIGNUM_CONTEXT_H
#define TRELLIS_BIGNUM_CONTEXT_H

#include "bignum/path.h"

struct bignum_context {
    enum bignum_path path;
    void *(*allocate)(size_t bytes); /* as malloc */
    void (*release)(void *memory);   /* as free; the memory has been wiped */
};

/* Zeroed memory on a cache line's boundary, or NULL. */
void *bignum_allocate(const struct bignum_context *context, size_t bytes);

/* Wipes and frees what bignum_allocate() gave. Takes NULL. */
void bignum_release(void *memory);

#endif
