#include "test/provider/hello.h"

enum { MESSAGE_HEADER = 4, KEY_SHARE = 51 };

SSL *new_end(SSL_CTX *ctx, bool is_server)
{
    SSL *ssl = SSL_new(ctx);

    assert_non_null(ssl);
    SSL_set_bio(ssl, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    if (is_server)
        SSL_set_accept_state(ssl);
    else
        SSL_set_connect_state(ssl);
    return ssl;
}

int step(SSL *ssl, struct bytes *flight)
{
    if (flight->len > 0)
        assert_int_equal(BIO_write(SSL_get_rbio(ssl), flight->data, (int)flight->len), flight->len);
    const int result = SSL_get_error(ssl, SSL_do_handshake(ssl));
    const int len = BIO_read(SSL_get_wbio(ssl), flight->data, sizeof flight->data);

    flight->len = len > 0 ? (size_t)len : 0;
    return result;
}

static size_t read16(const uint8_t *at)
{
    return (size_t)at[0] << 8 | at[1];
}

static void add16(uint8_t *at, int change)
{
    const size_t value = read16(at) + (size_t)change;

    at[0] = (uint8_t)(value >> 8);
    at[1] = (uint8_t)value;
}

struct share find_share(struct bytes *flight)
{
    const bool from_client = flight->data[RECORD_HEADER] == SSL3_MT_CLIENT_HELLO;
    uint8_t *at = flight->data + RECORD_HEADER + MESSAGE_HEADER;
    struct share share = {.lengths = {flight->data + 3, at - 2}, .length_count = 2};

    at += 2 + SSL3_RANDOM_SIZE;
    at += 1 + at[0];                            /* the session ID */
    at += from_client ? 2 + read16(at) + 2 : 3; /* cipher suites and compression */
    share.lengths[share.length_count++] = at;
    for (at += 2; read16(at) != KEY_SHARE; at += 4 + read16(at + 2))
        assert_true(at < flight->data + flight->len);
    share.lengths[share.length_count++] = at + 2;
    at += 4;
    if (from_client) {
        share.lengths[share.length_count++] = at;
        at += 2;
    }
    share.lengths[share.length_count++] = at + 2;
    share.code_point = read16(at);
    share.len = read16(at + 2);
    share.data = at + 4;
    return share;
}

void resize_share(struct bytes *flight, int change)
{
    const struct share share = find_share(flight);
    uint8_t *end = share.data + share.len;

    memmove(end + change, end, (size_t)(flight->data + flight->len - end));
    flight->len += (size_t)change;
    for (size_t i = 0; i < share.length_count; i++)
        add16(share.lengths[i], change);
}
