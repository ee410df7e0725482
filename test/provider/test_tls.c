/* Handshakes between a client and a server in memory, with the hellos in view. */
#include <stdio.h>

#include <openssl/ssl.h>
#include <openssl/x509.h>

#include "test/provider/hello.h"

static SSL_CTX *new_context(const struct fixture *f, const SSL_METHOD *method, const char *groups)
{
    SSL_CTX *ctx = SSL_CTX_new_ex(f->libctx, NULL, method);

    assert_non_null(ctx);
    assert_true(SSL_CTX_set1_groups_list(ctx, groups));
    return ctx;
}

/* The client verifies nothing, so the certificate need only carry the key. */
static SSL_CTX *new_server_context(const struct fixture *f, const char *groups)
{
    SSL_CTX *ctx = new_context(f, TLS_server_method(), groups);
    EVP_PKEY *key = EVP_PKEY_Q_keygen(f->libctx, NULL, "ED25519");
    X509 *certificate = X509_new_ex(f->libctx, NULL);
    EVP_MD_CTX *signer = EVP_MD_CTX_new();

    assert_non_null(X509_gmtime_adj(X509_getm_notBefore(certificate), 0));
    assert_non_null(X509_gmtime_adj(X509_getm_notAfter(certificate), 3600));
    assert_true(X509_set_pubkey(certificate, key));
    assert_true(EVP_DigestSignInit_ex(signer, NULL, NULL, f->libctx, NULL, key, NULL));
    assert_true(X509_sign_ctx(certificate, signer) > 0);
    assert_true(SSL_CTX_use_cert_and_key(ctx, certificate, key, NULL, 1));
    EVP_MD_CTX_free(signer);
    X509_free(certificate);
    EVP_PKEY_free(key);
    return ctx;
}

static void expect_share(struct bytes *flight, unsigned int code_point, size_t len)
{
    const struct share share = find_share(flight);

    assert_int_equal(share.code_point, code_point);
    assert_int_equal(share.len, len);
}

static void expect_handshake(const struct fixture *f, SSL_CTX *client_ctx, SSL_CTX *server_ctx)
{
    SSL *client = new_end(client_ctx, false);
    SSL *server = new_end(server_ctx, true);
    struct bytes flight = {0};

    assert_int_equal(step(client, &flight), SSL_ERROR_WANT_READ);
    expect_share(&flight, f->row->code_point, f->public_key.len);
    assert_int_equal(step(server, &flight), SSL_ERROR_WANT_READ);
    expect_share(&flight, f->row->code_point, f->ciphertext.len);
    assert_int_equal(step(client, &flight), SSL_ERROR_NONE);
    assert_int_equal(step(server, &flight), SSL_ERROR_NONE);
    assert_int_equal(SSL_version(client), TLS1_3_VERSION);
    assert_int_equal(SSL_get_negotiated_group(server), TLSEXT_nid_unknown | f->row->code_point);
    assert_no_error();
    SSL_free(server);
    SSL_free(client);
}

static void expect_alert_47(SSL_CTX *server_ctx, struct bytes *hello, const char *reason)
{
    SSL *server = new_end(server_ctx, true);

    assert_int_equal(step(server, hello), SSL_ERROR_SSL);
    assert_error(reason);
    assert_int_equal(hello->len, RECORD_HEADER + 2);
    assert_int_equal(hello->data[0], SSL3_RT_ALERT);
    assert_int_equal(hello->data[RECORD_HEADER + 1], SSL_AD_ILLEGAL_PARAMETER);
    SSL_free(server);
}

static void a_server_refuses_bad_shares_and_serves_good_ones(void **state)
{
    const struct fixture *f = *state;
    SSL_CTX *client_ctx = new_context(f, TLS_client_method(), f->name);
    SSL_CTX *server_ctx = new_server_context(f, f->name);
    SSL *client = new_end(client_ctx, false);
    const int changes[] = {-1, 1, 1 - (int)f->public_key.len};
    struct bytes good = {0};

    expect_handshake(f, client_ctx, server_ctx);
    assert_int_equal(step(client, &good), SSL_ERROR_WANT_READ);
    for (size_t i = 0; i < COUNT(changes); i++) {
        struct bytes hello = good;
        resize_share(&hello, changes[i]);
        expect_alert_47(server_ctx, &hello, "wrong length");
    }
    for (size_t index = 0;; index++) {
        struct bytes hello = good;
        if (!spoil_point(f->row->curve, index, find_share(&hello).data))
            break;
        expect_alert_47(server_ctx, &hello, "invalid curve point");
    }
    expect_handshake(f, client_ctx, server_ctx);
    SSL_free(client);
    SSL_CTX_free(server_ctx);
    SSL_CTX_free(client_ctx);
}

static void a_client_refuses_a_share_of_the_wrong_length(void **state)
{
    const struct fixture *f = *state;
    SSL_CTX *client_ctx = new_context(f, TLS_client_method(), f->name);
    SSL_CTX *server_ctx = new_server_context(f, f->name);
    SSL *client = new_end(client_ctx, false);
    SSL *server = new_end(server_ctx, true);
    struct bytes flight = {0};

    assert_int_equal(step(client, &flight), SSL_ERROR_WANT_READ);
    assert_int_equal(step(server, &flight), SSL_ERROR_WANT_READ);
    resize_share(&flight, -1);
    assert_int_equal(step(client, &flight), SSL_ERROR_SSL);
    assert_error("wrong length");
    SSL_free(server);
    SSL_free(client);
    SSL_CTX_free(server_ctx);
    SSL_CTX_free(client_ctx);
}

/* Both ends list the group first, and both would accept TLS 1.3 but for the server's limit. */
static void tls_1_2_passes_the_group_over(void **state)
{
    const struct fixture *f = *state;
    char groups[64];
    (void)snprintf(groups, sizeof groups, "%s:X25519", f->name);
    SSL_CTX *client_ctx = new_context(f, TLS_client_method(), groups);
    SSL_CTX *server_ctx = new_server_context(f, groups);
    assert_true(SSL_CTX_set_max_proto_version(server_ctx, TLS1_2_VERSION));
    SSL *client = new_end(client_ctx, false);
    SSL *server = new_end(server_ctx, true);
    struct bytes flight = {0};

    assert_int_equal(step(client, &flight), SSL_ERROR_WANT_READ);
    assert_int_equal(step(server, &flight), SSL_ERROR_WANT_READ);
    assert_int_equal(step(client, &flight), SSL_ERROR_WANT_READ);
    assert_int_equal(step(server, &flight), SSL_ERROR_NONE);
    assert_int_equal(step(client, &flight), SSL_ERROR_NONE);
    assert_int_equal(SSL_get_negotiated_group(server), NID_X25519);
    SSL_free(server);
    SSL_free(client);
    SSL_CTX_free(server_ctx);
    SSL_CTX_free(client_ctx);
}

static void the_security_level_sees_the_declared_strength(void **state)
{
    static const int bits_needed[] = {[3] = 128, [4] = 192, [5] = 256};
    const struct fixture *f = *state;
    SSL_CTX *ctx = new_context(f, TLS_client_method(), f->name);

    for (int level = 3; level <= 5; level++) {
        SSL_CTX_set_security_level(ctx, level);
        SSL *client = new_end(ctx, false);
        struct bytes flight = {0};
        assert_int_equal(step(client, &flight), f->row->security_bits >= bits_needed[level]
                                                    ? SSL_ERROR_WANT_READ
                                                    : SSL_ERROR_SSL);
        ERR_clear_error();
        SSL_free(client);
    }
    SSL_CTX_free(ctx);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_server_refuses_bad_shares_and_serves_good_ones),
        cmocka_unit_test(a_client_refuses_a_share_of_the_wrong_length),
        cmocka_unit_test(tls_1_2_passes_the_group_over),
        cmocka_unit_test(the_security_level_sees_the_declared_strength),
    };
    return RUN_ON_ROWS(tests, NULL);
}
