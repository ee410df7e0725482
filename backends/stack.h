#ifndef TRELLIS_BACKENDS_STACK_H
#define TRELLIS_BACKENDS_STACK_H

/*
 * Wipes the stack below the caller's frame, and the registers that a call may change. Secrets are
 * kept in scratch space, but compilers spill them. Call it when an operation has returned.
 */
void stack_wipe(void);

#endif
