#include "backends/common/keccak_scalar.h"

const struct keccak keccak_portable = {.lanes = 1, .permute_one = permute_one};
