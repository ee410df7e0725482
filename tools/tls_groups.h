/* The TLS 1.3 groups that the loaded providers announce, with the code points in force. */
#ifndef TRELLIS_TOOLS_TLS_GROUPS_H
#define TRELLIS_TOOLS_TLS_GROUPS_H

#include <stdbool.h>
#include <stddef.h>

#define MAX_TLS_GROUPS 256
#define TLS_GROUP_NAME_BYTES 64

struct tls_group {
    char name[TLS_GROUP_NAME_BYTES];
    unsigned code_point;
    bool ours;
};

/* A group with several names, such as secp256r1 and P-256, is here under each. */
struct tls_groups {
    struct tls_group at[MAX_TLS_GROUPS];
    size_t count;
};

/* Asks the providers of the default library context. */
void tls_groups_collect(struct tls_groups *list);

/* Ignores case. NULL if there is no such group. */
const struct tls_group *tls_groups_find(const struct tls_groups *list, const char *name);

#endif
