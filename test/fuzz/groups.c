#include "test/fuzz/groups.h"

#include <libgen.h>
#include <stdlib.h>

#include <openssl/core_names.h>
#include <openssl/param_build.h>

static struct library library;
static struct fixture *fixtures;

void groups_set_up(void)
{
    char *program = realpath("/proc/self/exe", NULL);

    assert_non_null(program);
    library_open_empty(&library);
    assert_true(OSSL_PROVIDER_set_default_search_path(library.ctx, dirname(program)));
    assert_non_null(library_load(&library, "default"));
    assert_non_null(library_load(&library, "trellis"));
    free(program);

    fixtures = calloc(row_count, sizeof *fixtures);
    if (fixtures == NULL)
        abort();
    for (size_t i = 0; i < row_count; i++) {
        fixtures[i] = (struct fixture){.libctx = library.ctx, .row = &rows[i]};
        fixture_complete(&fixtures[i]);
    }
}

const struct fixture *group(size_t index)
{
    return &fixtures[index % row_count];
}

static EVP_PKEY *nist_private_key(const struct test_curve *curve, const uint8_t *scalar)
{
    OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
    BIGNUM *number = BN_bin2bn(scalar, (int)curve->field_bytes, NULL);

    (void)BN_mask_bits(number, 521); /* P-521 ignores the spare bits of its first byte */
    assert_true(
        OSSL_PARAM_BLD_push_utf8_string(builder, OSSL_PKEY_PARAM_GROUP_NAME, curve->name, 0));
    assert_true(OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_PRIV_KEY, number));
    OSSL_PARAM *params = OSSL_PARAM_BLD_to_param(builder);
    EVP_PKEY *key = import(library.ctx, "EC", EVP_PKEY_KEYPAIR, params);

    OSSL_PARAM_free(params);
    BN_free(number);
    OSSL_PARAM_BLD_free(builder);
    return key;
}

bool oracle_ecdh(const struct fixture *f, const struct bytes *scalar, const uint8_t *point,
                 struct bytes *secret)
{
    const struct test_curve *curve = f->row->curve;
    const bool nist = curve->nid != 0;

    secret->len = curve->field_bytes;
    if (curve->name == NULL)
        return true;
    if (nist && point[0] != 4) /* the uncompressed form */
        return false;

    EVP_PKEY *ours = nist ? nist_private_key(curve, scalar->data)
                          : EVP_PKEY_new_raw_private_key_ex(library.ctx, curve->name, NULL,
                                                            scalar->data, curve->field_bytes);
    EVP_PKEY *theirs = EVP_PKEY_new();
    EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new_from_pkey(library.ctx, ours, NULL);

    assert_true(EVP_PKEY_derive_init(ctx) > 0);
    assert_true(EVP_PKEY_copy_parameters(theirs, ours));
    const bool ok = EVP_PKEY_set1_encoded_public_key(theirs, point, curve->point_bytes) > 0 &&
                    EVP_PKEY_derive_set_peer_ex(ctx, theirs, 0) > 0 &&
                    EVP_PKEY_derive(ctx, secret->data, &secret->len) > 0;
    EVP_PKEY_CTX_free(ctx);
    EVP_PKEY_free(theirs);
    EVP_PKEY_free(ours);
    ERR_clear_error();
    return ok;
}

void write_share_seeds(size_t index, const struct bytes *honest)
{
    const struct test_curve *curve = rows[index].curve;
    struct bytes share = *honest;
    size_t bad = 0;

    do {
        seed_start(index);
        put_bytes(share.data, share.len);
        share = *honest;
    } while (curve->name != NULL && spoil_point(curve, bad++, share.data));
}
