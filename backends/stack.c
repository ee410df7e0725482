#include "backends/stack.h"

#include "backends/ct.h"

/* More than any operation uses in an optimised build. The tests named test_residue check that. */
#define STACK_WIPE_BYTES 6144

#if __has_attribute(zero_call_used_regs)
__attribute__((zero_call_used_regs("all")))
#endif
__attribute__((noinline)) void
stack_wipe(void)
{
    uint8_t frame[STACK_WIPE_BYTES];
    ct_wipe(frame, sizeof frame);
}
