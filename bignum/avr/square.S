/* The routines of square.h. */

#include "square.inc"

.irp bits, 64, 128, 160, 256, 320
    define_square trellis_square_\bits, \bits, LAZY_DOUBLING
    define_square trellis_square_baseline_\bits, \bits, CARRY_CATCHER
.endr
