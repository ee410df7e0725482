/* What `trellis config` was asked for, once it is known to work; and its form for each program. */
#ifndef TRELLIS_CONFIG_PLAN_H
#define TRELLIS_CONFIG_PLAN_H

#include "tools/arguments.h"
#include "tools/config/section.h"

struct plan {
    struct section section;
    struct strings groups; /* in order of preference, the fallback included */
    bool insist;           /* every group is ours */
};

void plan_for_openssl(FILE *to, const struct plan *plan);
void plan_for_nginx(FILE *to, const struct plan *plan);
void plan_for_haproxy(FILE *to, const struct plan *plan);

#endif
