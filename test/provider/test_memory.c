/* Where secrets live, and that none is left in memory that is freed. */
#include <stdlib.h>

#include <openssl/crypto.h>

#include "test/provider/files.h"

enum { NEEDLE_BYTES = 16 };

/* OpenSSL's allocator is replaced with one that looks through each block as it is freed. */
static struct {
    const uint8_t *needles[8];
    size_t needle_count;
    size_t found;
} watch;

union header {
    size_t len;
    max_align_t alignment;
};

static void *watched_malloc(size_t len, const char *file, int line)
{
    union header *header = calloc(1, sizeof *header + len);

    (void)file, (void)line;
    if (header == NULL)
        return NULL;
    header->len = len;
    return header + 1;
}

static void watched_free(void *memory, const char *file, int line)
{
    (void)file, (void)line;
    if (memory == NULL)
        return;

    union header *header = (union header *)memory - 1;
    for (size_t i = 0; i < watch.needle_count; i++) {
        for (size_t at = 0; at + NEEDLE_BYTES <= header->len; at++) {
            const uint8_t *here = (const uint8_t *)memory + at;
            watch.found +=
                here[0] == watch.needles[i][0] && memcmp(here, watch.needles[i], NEEDLE_BYTES) == 0;
        }
    }
    free(header);
}

static void *watched_realloc(void *memory, size_t len, const char *file, int line)
{
    void *moved = watched_malloc(len, file, line);

    if (moved != NULL && memory != NULL) {
        const size_t old_len = ((union header *)memory - 1)->len;
        memcpy(moved, memory, len < old_len ? len : old_len);
        watched_free(memory, file, line);
    }
    return moved;
}

/* The ECDH part, and the end of the KEM part: LizarMong's seed starts with public bytes. */
static void watch_parts(const struct fixture *f, const struct bytes *secret)
{
    if (f->row->curve->name != NULL) /* P-521 clears bits of the first byte */
        watch.needles[watch.needle_count++] = secret->data + 1;
    watch.needles[watch.needle_count++] = secret->data + secret->len - NEEDLE_BYTES;
}

/* The bytes that implicit rejection hashes, which an expanded key must hold as they are. */
static const uint8_t *rejection_key(const struct fixture *f)
{
    const uint8_t *end = f->private_key.data + f->private_key.len;

    if (strstr(f->row->kem, "lizarmong") != NULL)
        end -= f->kem->public_key_bytes;
    return end - NEEDLE_BYTES;
}

static void freed_memory_holds_no_secret(void **state)
{
    const struct fixture *f = *state;
    struct bytes ciphertext;
    struct bytes secret;
    struct bytes wrong = f->public_key;

    wrong.data[wrong.len - 1] ^= 1;
    watch.needle_count = 0;
    watch.found = 0;
    watch_parts(f, &f->seed);
    watch_parts(f, &f->ikme);
    watch_parts(f, &f->secret);
    watch.needles[watch.needle_count++] = rejection_key(f);

    EVP_PKEY *key = generate(f->libctx, f->name, &f->seed);
    assert_true(encapsulate(f->libctx, key, &f->ikme, &ciphertext, &secret));
    assert_true(decapsulate(f->libctx, key, &ciphertext, &secret));
    EVP_PKEY_CTX_free(start_encapsulation(f->libctx, key, &f->ikme));
    EVP_PKEY_free(EVP_PKEY_dup(key));
    if (is_pure(f->row)) {
        /* Only writing: in reading, OpenSSL's own decoders free copies of the file unwiped. */
        struct bytes file;
        assert_true(encode_key(key, EVP_PKEY_KEYPAIR, "DER", NULL, &file));
        assert_true(encode_key(key, EVP_PKEY_KEYPAIR, "PEM", NULL, &file));
        assert_true(encode_key(key, EVP_PKEY_KEYPAIR, "PEM", "passphrase", &file));
    }
    EVP_PKEY_free(key);
    assert_null(import(f->libctx, f->name, EVP_PKEY_KEYPAIR,
                       PARAMS(BYTES("priv", &f->private_key), BYTES("pub", &wrong))));
    assert_error("key parts do not match");
    const size_t found = watch.found;

    OPENSSL_free(OPENSSL_memdup(rejection_key(f), NEEDLE_BYTES)); /* the watch does work */
    watch.needle_count = 0;
    assert_int_equal(found, 0);
    assert_true(watch.found > 0);
}

static void a_small_secure_heap_holds_the_private_key(void **state)
{
    const struct fixture *f = *state;
    struct library library;

    assert_int_not_equal(CRYPTO_secure_malloc_init(32768, 16), 0);
    library_open(&library);
    EVP_PKEY *key = generate(library.ctx, f->name, NULL);
    assert_true(round_trip(library.ctx, key, key));

    const size_t with_key = CRYPTO_secure_used();
    EVP_PKEY_free(key);
    assert_in_range(with_key - CRYPTO_secure_used(), f->private_key.len, 2 * f->private_key.len);
    library_close(&library);
    assert_true(CRYPTO_secure_malloc_done());
}

int main(void)
{
    const struct CMUnitTest wiping[] = {cmocka_unit_test(freed_memory_holds_no_secret)};
    const struct CMUnitTest heap[] = {cmocka_unit_test(a_small_secure_heap_holds_the_private_key)};

    if (!CRYPTO_set_mem_functions(watched_malloc, watched_realloc, watched_free))
        return 1;
    const int failed = RUN_ON_ROWS(wiping, NULL); /* first, while there are error numbers left */
    return RUN_ON_ROWS(heap, NULL) || failed;
}
