/*
 * Squaring on the ATmega128: r = a^2, both with the least significant byte first.
 *
 * Both are in RAM, at any alignment, and must not overlap. The time and the addresses do not depend
 * on the value of a. The routines put nothing derived from it on the stack, but leave some in the
 * call-clobbered registers. They are re-entrant, and leave interrupts on or off as they are.
 */
#ifndef TRELLIS_BIGNUM_AVR_SQUARE_H
#define TRELLIS_BIGNUM_AVR_SQUARE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Lazy Doubling: the cross products are summed, and the sum is doubled once. */
void trellis_square_64(uint8_t r[16], const uint8_t a[8]);
void trellis_square_128(uint8_t r[32], const uint8_t a[16]);
void trellis_square_160(uint8_t r[40], const uint8_t a[20]);
void trellis_square_256(uint8_t r[64], const uint8_t a[32]);
void trellis_square_320(uint8_t r[80], const uint8_t a[40]);

/* Carry-Catcher, which doubles each product. Slower and larger: it is here for comparison. */
void trellis_square_baseline_64(uint8_t r[16], const uint8_t a[8]);
void trellis_square_baseline_128(uint8_t r[32], const uint8_t a[16]);
void trellis_square_baseline_160(uint8_t r[40], const uint8_t a[20]);
void trellis_square_baseline_256(uint8_t r[64], const uint8_t a[32]);
void trellis_square_baseline_320(uint8_t r[80], const uint8_t a[40]);

#ifdef __cplusplus
}
#endif

#endif
