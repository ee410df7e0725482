/* libFuzzer's entry points. With --seeds=FOLDER, a target writes its seeds there and exits. */
#include "test/fuzz/fuzz.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEEDS_OPTION "--seeds="

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len);

struct input take_part(struct input *input, size_t len)
{
    const struct input part = {input->data, len < input->len ? len : input->len};

    input->data += part.len;
    input->len -= part.len;
    return part;
}

void take_bytes(struct input *input, uint8_t *out, size_t len)
{
    const struct input part = take_part(input, len);

    memcpy(out, part.data, part.len);
    memset(out + part.len, 0, len - part.len);
}

uint8_t take_byte(struct input *input)
{
    uint8_t byte;

    take_bytes(input, &byte, 1);
    return byte;
}

size_t take_number(struct input *input)
{
    const size_t low = take_byte(input);

    return low | (size_t)take_byte(input) << 8;
}

/* libFuzzer reads this section after each run, as it does the counters of edges. */
__attribute__((used, section("__libfuzzer_extra_counters"))) static uint8_t outcomes[256][16];

void note_outcome(size_t subject, size_t outcome)
{
    outcomes[subject][outcome] = 1;
}

static const char *seed_folder;
static FILE *seed;

static void check_written(bool ok)
{
    if (!ok) {
        perror(seed_folder);
        exit(EXIT_FAILURE);
    }
}

static void seed_finish(void)
{
    check_written(seed == NULL || fclose(seed) == 0);
}

void seed_start(size_t byte)
{
    static unsigned count;
    char path[PATH_MAX];

    seed_finish();
    (void)snprintf(path, sizeof path, "%s/seed-%03u", seed_folder, count++);
    seed = fopen(path, "wb");
    check_written(seed != NULL);
    put_byte(byte);
}

void put_bytes(const void *data, size_t len)
{
    check_written(fwrite(data, 1, len, seed) == len);
}

void put_byte(size_t byte)
{
    put_bytes(&(uint8_t){(uint8_t)byte}, 1);
}

void put_number(size_t number)
{
    put_byte(number);
    put_byte(number >> 8);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    /* Outside a test, CMocka prints a failed assertion only if it is to abort. */
    if (setenv("CMOCKA_TEST_ABORT", "1", 1) != 0)
        abort();
    target_set_up();
    if (*argc == 2 && strncmp((*argv)[1], SEEDS_OPTION, strlen(SEEDS_OPTION)) == 0) {
        seed_folder = (*argv)[1] + strlen(SEEDS_OPTION);
        target_write_seeds();
        seed_finish();
        exit(EXIT_SUCCESS);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len)
{
    target_run(&(struct input){data, len});
    return 0;
}
