#include "provider/classic/padding.h"

#include <string.h>

#include <openssl/objects.h>
#include <openssl/rsa.h>

#include "provider/error.h"
#include "provider/memory.h"
#include "provider/random.h"

#define SALT_LEN_AUTO_DIGEST_MAX (-4) /* newer than OpenSSL 3.0's headers */

#define MAX_OID_BYTES 16
#define MAX_PREFIX_BYTES (10 + MAX_OID_BYTES)

static bool fits(const struct shadow *key, size_t needed, size_t room)
{
    if (needed > room)
        RAISE(key->provider, REASON_WRONG_LENGTH,
              "RSA: the padded input needs %zu bytes, and the key has room for %zu", needed, room);
    return needed <= room;
}

static bool unsupported(const struct shadow *key, const EVP_MD *digest)
{
    RAISE(key->provider, REASON_BAD_ARGUMENT, "RSA: this padding does not go with %s",
          digest != NULL ? EVP_MD_get0_name(digest) : "no digest");
    return false;
}

/* Debian's libcrypto has no number for MDC2, which a host with another libcrypto may offer. */
static int digest_number(const EVP_MD *digest)
{
    const int nid = EVP_MD_get_type(digest);

    return nid == NID_undef && EVP_MD_is_a(digest, SN_mdc2) ? NID_mdc2 : nid;
}

/* The DER of a DigestInfo, up to the digest itself. Every length in it fits in one byte. */
static bool digest_info(const EVP_MD *digest, uint8_t prefix[MAX_PREFIX_BYTES], size_t *len)
{
    const int nid = digest_number(digest);
    const uint8_t digest_len = (uint8_t)EVP_MD_get_size(digest);

    *len = 0;
    if (nid == NID_md5_sha1) /* TLS before 1.2 signs the bare digests */
        return true;
    if (nid != NID_mdc2) { /* and OpenSSL signs this one as an OCTET STRING alone */
        /* OpenSSL names SM3 here by the signature's identifier, not the digest's. */
        const ASN1_OBJECT *oid = OBJ_nid2obj(nid == NID_sm3 ? NID_sm3WithRSAEncryption : nid);
        const size_t oid_len = OBJ_length(oid);
        if (oid_len == 0 || oid_len > MAX_OID_BYTES)
            return false;
        prefix[(*len)++] = V_ASN1_CONSTRUCTED | V_ASN1_SEQUENCE;
        prefix[(*len)++] = (uint8_t)(8 + oid_len + digest_len);
        prefix[(*len)++] = V_ASN1_CONSTRUCTED | V_ASN1_SEQUENCE;
        prefix[(*len)++] = (uint8_t)(4 + oid_len);
        prefix[(*len)++] = V_ASN1_OBJECT;
        prefix[(*len)++] = (uint8_t)oid_len;
        memcpy(prefix + *len, OBJ_get0_data(oid), oid_len);
        *len += oid_len;
        if (nid == NID_md4) /* and MD4 by 1.2.840.113549.2.3, where RFC 1320 ends in 4 */
            prefix[*len - 1] = 3;
        prefix[(*len)++] = V_ASN1_NULL;
        prefix[(*len)++] = 0;
    }
    prefix[(*len)++] = V_ASN1_OCTET_STRING;
    prefix[(*len)++] = digest_len;
    return true;
}

/* 00 01 ff ... ff 00, the prefix, the input. There are at least eight of ff. */
static bool encode_pkcs1(const EVP_MD *digest, const struct shadow *key, uint8_t *block,
                         const uint8_t *input, size_t len)
{
    const size_t size = shadow_bytes(key);
    uint8_t prefix[MAX_PREFIX_BYTES] = {0};
    size_t prefix_len = 0;

    if (digest != NULL && !digest_info(digest, prefix, &prefix_len))
        return unsupported(key, digest);
    if (!fits(key, RSA_PKCS1_PADDING_SIZE + prefix_len + len, size))
        return false;
    const size_t start = size - len - prefix_len;
    memset(block, 0xff, start);
    block[0] = 0;
    block[1] = 1;
    block[start - 1] = 0;
    memcpy(block + start, prefix, prefix_len);
    memcpy(block + size - len, input, len);
    return true;
}

/* 0 for a digest that has none. */
static uint8_t x931_identifier(const EVP_MD *digest)
{
    switch (EVP_MD_get_type(digest)) {
    case NID_sha1:
        return 0x33;
    case NID_sha256:
        return 0x34;
    case NID_sha512:
        return 0x35;
    case NID_sha384:
        return 0x36;
    default:
        return 0;
    }
}

/* In half bytes: 6 b ... b a, the input, the digest's identifier if there is a digest, c c. */
static bool encode_x931(const EVP_MD *digest, const struct shadow *key, uint8_t *block,
                        const uint8_t *input, size_t len)
{
    const size_t size = shadow_bytes(key);
    const size_t trailer_len = digest != NULL ? 2 : 1;

    if (digest != NULL && x931_identifier(digest) == 0)
        return unsupported(key, digest);
    if (!fits(key, 1 + len + trailer_len, size))
        return false;
    const size_t start = size - trailer_len - len;
    memset(block, 0xbb, start);
    block[0] = 0x6b;
    block[start - 1] = (block[start - 1] & 0xf0) | 0x0a;
    memcpy(block + start, input, len);
    if (digest != NULL)
        block[size - 2] = x931_identifier(digest);
    block[size - 1] = 0xcc;
    return true;
}

/* data ^= MGF1(seed) */
static bool apply_mask(EVP_MD_CTX *hash, const EVP_MD *digest, uint8_t *data, size_t len,
                       const uint8_t *seed, size_t seed_len)
{
    for (size_t done = 0, count = 0; done < len; count++) {
        const uint8_t counter[4] = {0, 0, (uint8_t)(count >> 8), (uint8_t)count};
        uint8_t mask[EVP_MAX_MD_SIZE];
        unsigned int mask_len = 0;

        if (!EVP_DigestInit_ex2(hash, digest, NULL) || !EVP_DigestUpdate(hash, seed, seed_len) ||
            !EVP_DigestUpdate(hash, counter, sizeof counter) ||
            !EVP_DigestFinal_ex(hash, mask, &mask_len) || mask_len == 0)
            return false;
        for (size_t i = 0; i < mask_len && done < len; i++)
            data[done++] ^= mask[i];
    }
    return true;
}

static size_t salt_length(int asked, size_t digest_len, size_t most)
{
    switch (asked) {
    case RSA_PSS_SALTLEN_DIGEST:
        return digest_len;
    case RSA_PSS_SALTLEN_AUTO:
    case RSA_PSS_SALTLEN_MAX:
        return most;
    case SALT_LEN_AUTO_DIGEST_MAX:
        return digest_len < most ? digest_len : most;
    default:
        return (unsigned int)asked; /* a negative one that we do not know will not fit */
    }
}

/*
 * (00 ... 00 01, salt) ^ MGF1(h), h, bc, where h = digest(eight zeros, input, salt). It is cut to
 * one bit less than the modulus, which may leave the block's first byte out of it.
 */
static bool encode_pss(const struct padding *padding, const struct shadow *key, uint8_t *block,
                       const uint8_t *input, size_t len)
{
    static const uint8_t zeros[8];
    const size_t bits = key->modulus.bits - 1;
    const size_t size = (bits + 7) / 8;

    if (padding->digest == NULL || padding->mask_hash == NULL)
        return unsupported(key, NULL);
    if (!fits(key, len + 2, size))
        return false;
    const size_t salt_len = salt_length(padding->salt_len, len, size - len - 2);
    if (!fits(key, salt_len, size - len - 2))
        return false;
    if ((int)salt_len < key->rsa.min_salt_len) {
        RAISE(key->provider, REASON_BAD_ARGUMENT, "RSA: the key needs a salt of %d bytes, not %zu",
              key->rsa.min_salt_len, salt_len);
        return false;
    }

    uint8_t *encoded = block + shadow_bytes(key) - size;
    uint8_t *h = encoded + size - 1 - len;
    uint8_t *salt = h - salt_len;
    memset(block, 0, shadow_bytes(key));
    salt[-1] = 1;
    encoded[size - 1] = 0xbc;
    if (salt_len > 0 && !random_bytes(key->provider, salt, salt_len))
        return false;

    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    const bool ok = hash != NULL && EVP_DigestInit_ex2(hash, padding->digest, NULL) &&
                    EVP_DigestUpdate(hash, zeros, sizeof zeros) &&
                    EVP_DigestUpdate(hash, input, len) && EVP_DigestUpdate(hash, salt, salt_len) &&
                    EVP_DigestFinal_ex(hash, h, NULL) &&
                    apply_mask(hash, padding->mask_hash, encoded, size - 1 - len, h, len);
    EVP_MD_CTX_free(hash);
    encoded[0] &= 0xff >> (8 * size - bits);
    if (!ok)
        RAISE(key->provider, REASON_LIBCRYPTO, "RSA: cannot hash for PSS");
    return ok;
}

static bool has_length(const struct shadow *key, size_t len, size_t expected)
{
    if (len != expected)
        RAISE(key->provider, REASON_WRONG_LENGTH, "RSA: the input has %zu bytes, not %zu", len,
              expected);
    return len == expected;
}

bool padding_encode(const struct padding *padding, const struct shadow *key, uint8_t *block,
                    const uint8_t *input, size_t len)
{
    const EVP_MD *digest = padding->digest;

    if (digest != NULL && !has_length(key, len, (size_t)EVP_MD_get_size(digest)))
        return false;
    if (!fits(key, len, shadow_bytes(key))) /* so that no later sum overflows */
        return false;
    if (digest != NULL && padding->mode != RSA_PKCS1_PADDING && digest_number(digest) == NID_mdc2)
        return unsupported(key, digest);

    switch (padding->mode) {
    case RSA_PKCS1_PADDING:
        return encode_pkcs1(digest, key, block, input, len);
    case RSA_PKCS1_PSS_PADDING:
        return encode_pss(padding, key, block, input, len);
    case RSA_X931_PADDING:
        return encode_x931(digest, key, block, input, len);
    case RSA_NO_PADDING:
        if (digest != NULL)
            return unsupported(key, digest);
        if (!has_length(key, len, shadow_bytes(key)))
            return false;
        memcpy(block, input, len);
        return true;
    default:
        return unsupported(key, digest);
    }
}

/* X9.31's signature is the smaller of s and n - s. Each gives the other, so both are public. */
bool padding_finish(const struct padding *padding, const struct shadow *key, uint8_t *block)
{
    if (padding->mode != RSA_X931_PADDING)
        return true;

    const size_t n = LIMBS_FOR_BITS(key->modulus.bits);
    limb *s = memory_new(key->provider, 2 * n * sizeof *s);
    if (s == NULL)
        return false;
    limb *negated = s + n;
    limbs_from_bytes(s, n, block, shadow_bytes(key));
    limbs_subtract(negated, key->modulus.limbs, s, n);
    if (limbs_subtract(s, negated, s, n))
        limbs_to_bytes(block, shadow_bytes(key), negated);
    OPENSSL_free(s);
    return true;
}
