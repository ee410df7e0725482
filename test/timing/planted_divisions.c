/* One division of each kind, which divisions.sh has to find. Nothing links with this. */
#include <stdint.h>

#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 wide;
#else
typedef uint64_t wide;
#endif

#define PLANT(name, type, operation)                                                               \
    type planted_##name(type a, type b);                                                           \
    type planted_##name(type a, type b)                                                            \
    {                                                                                              \
        return operation;                                                                          \
    }

PLANT(quotient, uint32_t, a / b)
PLANT(remainder, uint64_t, a % b)
PLANT(signed, int32_t, a / b)
PLANT(wide, wide, a / b) /* a call of the compiler's helper */
PLANT(float, double, a / b)
