#include "tools/check/group_list.h"

#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include <openssl/err.h>
#include <openssl/provider.h>
#include <openssl/ssl.h>

#include "tools/bench/handshake.h"
#include "tools/config/section.h"
#include "tools/groups.h"
#include "tools/module.h"

#define BLANKS " \t"

struct item {
    char name[128]; /* cut short if need be */
    bool optional;  /* has ? before it */
    bool removed;   /* has - */
    bool marked;    /* has - or *, or is DEFAULT: these came with tuples */
};

static bool openssl_is_before(unsigned major, unsigned minor)
{
    return OPENSSL_version_major() * 100 + OPENSSL_version_minor() < major * 100 + minor;
}

/* Takes the next item from *rest, which is NULL after the last. */
static bool next_item(const char **rest, struct item *item)
{
    if (*rest == NULL)
        return false;
    const char *start = *rest + strspn(*rest, BLANKS);
    const size_t marks = strspn(start, "*?-");
    const char *name = start + marks, *end = name + strcspn(name, ":/");

    *rest = *end != '\0' ? end + 1 : NULL;
    while (end > name && strchr(BLANKS, end[-1]) != NULL)
        end--;
    snprintf(item->name, sizeof item->name, "%.*s", (int)(end - name), name);
    item->optional = memchr(start, '?', marks) != NULL;
    item->removed = memchr(start, '-', marks) != NULL;
    item->marked = marks > item->optional || strcmp(item->name, "DEFAULT") == 0;
    return true;
}

static const struct tls_group *resolve(const struct check *check, const char *name)
{
    const struct tls_group *offer = tls_groups_find(check->offers, name);
    const char *nearest = offer == NULL ? tls_groups_nearest(check->offers, name) : NULL;

    if (nearest != NULL && strcasecmp(nearest, name) == 0 && !openssl_is_before(3, 5))
        return tls_groups_find(check->offers, nearest);
    return offer;
}

static const struct group *first_of_ours(const struct check *check, const char *list)
{
    for (struct item item; next_item(&list, &item);) {
        item.name[strcspn(item.name, BLANKS ",;")] = '\0';
        const char *meant = tls_groups_nearest(check->offers, item.name);
        if (!item.removed && meant != NULL && group_find(meant) != NULL)
            return group_find(meant);
    }
    return NULL;
}

bool list_has_ours(const struct check *check, const char *list)
{
    return first_of_ours(check, list) != NULL;
}

/* False if that is an error. */
static bool report_absent(struct check *check, const char *where, const struct item *item)
{
    const char *name = item->name, *meant = tls_groups_nearest(check->offers, name);
    const bool ours = meant != NULL && group_find(meant) != NULL;
    const bool exact = meant != NULL && strcmp(meant, name) == 0;

    /* A provider that is missing has been reported, and nobody knows all its names. */
    if (exact ? check->offers->trellis == NULL : !ours && (!check->working || item->optional))
        return true;
    if (exact) {
        found(check->findings, LEVEL_ERROR, "group-off", "%s lists %s, which is switched off",
              where, name);
        fix(check->findings, "remove it from the list, or remove `" CODE_POINT_PREFIX "%s = off`",
            name);
    } else if (meant != NULL && strcasecmp(meant, name) == 0) {
        found(check->findings, LEVEL_ERROR, "group-case",
              "%s lists %s, and before OpenSSL 3.5 case counts", where, name);
        fix(check->findings, "write %s", meant);
    } else {
        found(check->findings, LEVEL_ERROR, "group-unknown", "%s lists %s, which is not a group%s",
              where, name, item->optional ? "" : ", so none of the list takes effect");
        fix(check->findings, "%s%s", meant != NULL ? "write " : "remove it",
            meant != NULL ? meant : "; `trellis list` has Trellis's names");
    }
    return false;
}

static bool has_sound_syntax(struct check *check, const char *where, const char *list)
{
    bool too_new = openssl_is_before(3, 5) && strchr(list, '/') != NULL, misjoined = false;

    for (struct item item; next_item(&list, &item);) {
        too_new |=
            (item.marked && openssl_is_before(3, 5)) || (item.optional && openssl_is_before(3, 3));
        misjoined |= strpbrk(item.name, BLANKS ",;") != NULL || item.name[0] == '\0';
    }
    if (too_new)
        found(check->findings, LEVEL_ERROR, "group-syntax",
              "%s uses syntax that OpenSSL %s lacks: ? came in 3.3, and / * - DEFAULT in 3.5",
              where, OpenSSL_version(OPENSSL_VERSION_STRING));
    else if (misjoined)
        found(check->findings, LEVEL_ERROR, "group-syntax",
              "%s has an empty name, or names that are not joined by colons", where);
    if (too_new || misjoined)
        fix(check->findings, "write plain names with one colon between each two");
    return !too_new && !misjoined;
}

bool list_is_sound(struct check *check, const char *where, const char *list)
{
    bool listed[UINT16_MAX + 1] = {false}, sound = true;

    if (!has_sound_syntax(check, where, list))
        return false;
    for (struct item item; next_item(&list, &item);) {
        if (item.removed || strcmp(item.name, "DEFAULT") == 0)
            continue;
        const struct tls_group *offer = resolve(check, item.name);
        if (offer == NULL) {
            sound &= report_absent(check, where, &item);
        } else if (offer->ours && tls_groups_rival(check->offers, offer) != NULL) {
            found(check->findings, LEVEL_ERROR, "code-point-clash",
                  "%s lists %s, whose code point another provider has too", where, item.name);
            fix(check->findings, "move the code point as above, or list another group");
            sound = false;
        } else if (listed[(uint16_t)offer->code_point] && openssl_is_before(3, 3)) {
            found(check->findings, LEVEL_ERROR, "group-twice",
                  "%s lists %s twice, perhaps by two names, so none of the list takes effect",
                  where, item.name);
            fix(check->findings, "remove the second");
            sound = false;
        } else {
            listed[(uint16_t)offer->code_point] = true;
        }
    }
    return sound;
}

/*
 * What a program would set for itself is put out of the way: its certificate, which is strong
 * enough for every security level, and whom it trusts.
 */
static SSL_CTX *new_end(const SSL_METHOD *method, const char *list)
{
    SSL_CTX *context = SSL_CTX_new(method);

    if (context != NULL && SSL_CTX_set_max_proto_version(context, 0) &&
        SSL_CTX_set1_groups_list(context, list) &&
        SSL_CTX_set1_sigalgs_list(context, "ECDSA+SHA512")) {
        SSL_CTX_clear_options(context, SSL_OP_NO_TLSv1_3);
        SSL_CTX_set_verify(context, SSL_VERIFY_NONE, NULL);
        return context;
    }
    SSL_CTX_free(context);
    return NULL;
}

/* The code point that was agreed, or 0. SSL_get_negotiated_group would give a NID for some. */
static void note_group(int sent, int version, int type, const void *bytes, size_t length, SSL *ssl,
                       void *code_point)
{
    enum { ID_LENGTH_AT = 4 + 2 + SSL3_RANDOM_SIZE, SUITE_TO_EXTENSIONS = 2 + 1 + 2 };
    const unsigned char *hello = bytes;

    (void)sent, (void)version, (void)ssl;
    if (type != SSL3_RT_HANDSHAKE || length <= ID_LENGTH_AT || hello[0] != SSL3_MT_SERVER_HELLO)
        return;
    size_t at = ID_LENGTH_AT + 1U + hello[ID_LENGTH_AT] + SUITE_TO_EXTENSIONS;
    for (; at + 6 <= length; at += 4 + (size_t)(hello[at + 2] << 8 | hello[at + 3])) {
        if ((hello[at] << 8 | hello[at + 1]) == TLSEXT_TYPE_key_share)
            *(unsigned *)code_point = (unsigned)(hello[at + 4] << 8 | hello[at + 5]);
    }
}

/* NULL if the handshake fails. */
static const struct tls_group *agree(const struct check *check, SSL_CTX *client_end,
                                     SSL_CTX *server_end)
{
    unsigned code_point = 0;

    if (client_end == NULL || server_end == NULL ||
        !handshake_give_certificate(server_end, "P-521"))
        return NULL;
    SSL_CTX_set_msg_callback(client_end, note_group);
    SSL_CTX_set_msg_callback_arg(client_end, &code_point);
    SSL *client = SSL_new(client_end), *server = SSL_new(server_end);
    const bool ok = client != NULL && server != NULL && handshake_converse(client, server);
    SSL_free(client);
    SSL_free(server);
    return ok ? tls_groups_at_code_point(check->offers, code_point) : NULL;
}

static bool is_too_weak(const SSL_CTX *context, const struct group *group)
{
    static const unsigned bits_at_level[] = {0, 80, 112, 128, 192, 256};
    const size_t level = (size_t)SSL_CTX_get_security_level(context);

    return group->security_bits < bits_at_level[MIN(level, 5)];
}

void list_try(struct check *check, const char *where, const char *list, enum role role)
{
    const struct group *wanted = first_of_ours(check, list);

    if (!check->working || wanted == NULL)
        return;
    ERR_clear_error();
    SSL_CTX *client = new_end(TLS_client_method(), role == ROLE_CLIENT ? list : wanted->name);
    SSL_CTX *server = new_end(TLS_server_method(), list);
    const struct tls_group *agreed = agree(check, client, server);

    if (agreed != NULL && agreed->ours) {
        found(check->findings, LEVEL_OK, "handshake", "%s: a TLS 1.3 handshake agrees on %s", where,
              agreed->name);
    } else if (server != NULL && is_too_weak(server, wanted)) {
        found(check->findings, LEVEL_ERROR, "security-level",
              "%s lists %s, whose %u bits are too few for security level %d", where, wanted->name,
              wanted->security_bits, SSL_CTX_get_security_level(server));
        fix(check->findings, "list a stronger group, or lower @SECLEVEL in CipherString");
    } else if (agreed != NULL) {
        found(check->findings, LEVEL_ERROR, "group-order",
              "%s prefers %s: a client sends that share, and a server that has both takes it",
              where, agreed->alias);
        fix(check->findings, "put %s first", wanted->name);
    } else {
        found(check->findings, LEVEL_ERROR, "handshake-failed", "%s: a handshake on %s fails: %s",
              where, wanted->name, openssl_reason());
        fix(check->findings, "look in openssl.cnf for the line that OpenSSL's reason points to");
    }
    SSL_CTX_free(client);
    SSL_CTX_free(server);
}
