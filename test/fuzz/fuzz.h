/* What a fuzz target defines, and how it reads its input and writes its seeds. */
#ifndef TRELLIS_TEST_FUZZ_FUZZ_H
#define TRELLIS_TEST_FUZZ_FUZZ_H

#include <stddef.h>
#include <stdint.h>

/* The bytes that are still unread. They end where their allocation does. */
struct input {
    const uint8_t *data;
    size_t len;
};

/* Each target defines these three. A finding is a failed CMocka assertion, or a sanitizer's. */
void target_set_up(void);
void target_write_seeds(void);
void target_run(struct input *input);

/* Past the end of the input, these read zeros. A number has two bytes. */
void take_bytes(struct input *input, uint8_t *out, size_t len);
uint8_t take_byte(struct input *input);
size_t take_number(struct input *input);

/* The next `len` bytes in place, or as many as there are. */
struct input take_part(struct input *input, size_t len);

/*
 * Groups share their code, so coverage alone would drop most of them from the corpus. This keeps
 * an input for each pair of a subject below 256 and an outcome below 16.
 */
void note_outcome(size_t subject, size_t outcome);

/* Starts the next seed with its first byte. The others append what the functions above take. */
void seed_start(size_t byte);
void put_bytes(const void *data, size_t len);
void put_byte(size_t byte);
void put_number(size_t number);

#endif
