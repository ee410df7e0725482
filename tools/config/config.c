/* `trellis config`: turns options into a plan, tries the plan on the provider, and prints it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <openssl/crypto.h>
#include <openssl/provider.h>

#include "tools/config/plan.h"
#include "tools/groups.h"
#include "tools/module.h"
#include "tools/output_file.h"
#include "tools/tls_groups.h"

#define DEFAULT_GROUP "x25519_saber"

static const char help[] =
    "usage: trellis config [OPTION...]\n\n"
    "Prints an openssl.cnf that loads the provider and turns groups on, or the lines that turn\n"
    "them on in a server. The provider is first loaded with the settings, so what it would\n"
    "refuse on this machine is refused here.\n\n"
    "  --for PROGRAM        openssl (the default), nginx or haproxy\n"
    "  --groups LIST        in order of preference (default: " DEFAULT_GROUP ")\n"
    "  --fallback LIST      for peers without Trellis (default: X25519, the NIST curves, and\n"
    "                       before them X25519MLKEM768 if OpenSSL has it)\n"
    "  --no-fallback        refuse such peers, and TLS 1.2\n"
    "  --output FILE        write there, and not to standard output\n\n"
    "The provider:\n"
    "  --module FILE        the trellis.so to load (default: this command's own)\n"
    "  --backend NAME       auto, portable, avx2 or neon\n"
    "  --bignum             sign with RSA and derive with DH on Trellis's code\n"
    "  --key-pool N         make a client's keys N at a time\n"
    "  --batch              gather a server's encapsulations into batches\n"
    "  --gpu                and send the larger ones to a CUDA device\n"
    "  --code-point G=N     move group G to code point N, or switch it `off`; may be repeated\n"
    "  --set NAME=VALUE     any other setting, such as batch_wait_us=500; may be repeated\n";

static const struct program {
    const char *name;
    void (*write)(FILE *to, const struct plan *plan);
} programs[] = {
    {"openssl", plan_for_openssl},
    {"nginx", plan_for_nginx},
    {"haproxy", plan_for_haproxy},
};

/* Each is taken if it is on offer. A list with only X25519 would turn ML-KEM off in OpenSSL 3.5. */
static const char *const usual_fallback[] = {"X25519MLKEM768", "X25519", "prime256v1", "secp384r1",
                                             "secp521r1"};

struct request {
    const char *program, *output, *module, *backend, *key_pool;
    struct strings groups, fallback, code_points, settings;
    bool no_fallback, bignum, batch, gpu;
};

static const struct program *find_program(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        if (name == NULL || strcmp(name, programs[i].name) == 0)
            return &programs[i];
    }
    complain("--for %s: no such program; there are openssl, nginx and haproxy", name);
    return NULL;
}

static bool refuse_name(const char *name, const char *kind, const char *meant, const char *where)
{
    if (meant != NULL && *meant != '\0')
        return failure("%s: no such %s; did you mean %s?", name, kind, meant);
    return failure("%s: no such %s; %s lists them", name, kind, where);
}

/* A NULL value leaves the setting out. */
static bool set(struct section *section, const char *name, const char *value)
{
    char meant[SETTING_NAME_SIZE];

    if (value != NULL && section_get(section, name) != NULL)
        return failure("%s is set twice", name);
    return value == NULL || section_set(section, name, value, meant) ||
           refuse_name(name, "setting", meant, "docs/configuration.md");
}

static bool set_pairs(struct section *section, const char *prefix, const struct strings *pairs)
{
    for (size_t i = 0; i < pairs->count; i++) {
        const char *pair = pairs->at[i], *equals = strchr(pair, '=');
        char name[2 * SETTING_NAME_SIZE];

        if (equals == NULL)
            return failure("%s: expected NAME=VALUE", pair);
        snprintf(name, sizeof name, "%s%.*s", prefix, (int)(equals - pair), pair);
        if (!set(section, name, equals + 1))
            return false;
    }
    return true;
}

static bool choose_settings(struct section *section, const struct request *request)
{
    return set(section, "backend", request->backend) &&
           set(section, "bignum", request->bignum ? "on" : NULL) &&
           set(section, "key_pool", request->key_pool) &&
           set(section, "batch", request->batch ? "on" : NULL) &&
           set(section, "gpu", request->gpu ? "on" : NULL) &&
           set_pairs(section, "", &request->settings) &&
           set_pairs(section, CODE_POINT_PREFIX, &request->code_points);
}

/* An absolute path is kept as it is: its links may be there to outlast an upgrade. */
static bool choose_module(char path[PATH_MAX], const char *given)
{
    if (given == NULL)
        return module_find(path) || failure("cannot find trellis.so; name it with --module");
    if (realpath(given, path) == NULL)
        return failure("--module %s: %s", given, strerror(errno));
    if (given[0] == '/')
        snprintf(path, PATH_MAX, "%s", given);
    return true;
}

static const struct tls_group *find_group(const struct tls_groups *offers, const char *name)
{
    const struct tls_group *offer = tls_groups_find(offers, name);
    const char *meant = tls_groups_nearest(offers, name);

    if (offer == NULL && meant != NULL && strcmp(meant, name) == 0)
        complain("%s is both listed and switched off", name);
    else if (offer == NULL)
        refuse_name(name, "group", meant, "`trellis list`");
    return offer;
}

/* OpenSSL 3.0 refuses a list that has a group twice, even under two names. */
static bool add_groups(struct plan *plan, const struct tls_groups *offers,
                       const struct strings *names)
{
    for (size_t i = 0; i < names->count; i++) {
        const struct tls_group *offer = find_group(offers, names->at[i]);
        bool listed = false;

        if (offer == NULL)
            return false;
        if (plan->groups.count == 0 && !offer->ours)
            return failure("%s is not one of Trellis's, and clients would use it if it came "
                           "first; give it to --fallback",
                           names->at[i]);
        for (size_t j = 0; j < plan->groups.count; j++)
            listed |= tls_groups_find(offers, plan->groups.at[j])->code_point == offer->code_point;
        if (!listed && !add_string(&plan->groups, "the list of groups", names->at[i]))
            return false;
        plan->insist &= offer->ours;
    }
    return true;
}

static bool choose_groups(struct plan *plan, struct request *request,
                          const struct tls_groups *offers)
{
    if (request->no_fallback && request->fallback.count > 0)
        return failure("--fallback and --no-fallback exclude each other");
    if (request->groups.count == 0)
        request->groups = (struct strings){{DEFAULT_GROUP}, 1};
    if (request->fallback.count == 0 && !request->no_fallback) {
        for (size_t i = 0; i < COUNT_OF(usual_fallback); i++) {
            if (tls_groups_find(offers, usual_fallback[i]) != NULL)
                request->fallback.at[request->fallback.count++] = usual_fallback[i];
        }
    }
    plan->insist = true;
    return add_groups(plan, offers, &request->groups) &&
           add_groups(plan, offers, &request->fallback);
}

/* The provider judges its own settings, and says which groups it then offers. */
static bool try_plan(struct plan *plan, struct request *request)
{
    OSSL_LIB_CTX *context = OSSL_LIB_CTX_new();
    OSSL_PROVIDER *ours = context != NULL ? section_load(context, &plan->section) : NULL;
    OSSL_PROVIDER *standard = ours != NULL ? OSSL_PROVIDER_load(context, "default") : NULL;
    bool ok = false;

    if (standard == NULL) {
        complain("%s does not load: %s", plan->section.module, openssl_reason());
    } else if (!provider_is_ours(ours)) {
        complain("%s is a provider, but not Trellis", plan->section.module);
    } else {
        struct tls_groups *offers = tls_groups_new(context);
        ok = choose_groups(plan, request, offers);
        free(offers);
    }
    if (ours != NULL)
        OSSL_PROVIDER_unload(ours);
    if (standard != NULL)
        OSSL_PROVIDER_unload(standard);
    OSSL_LIB_CTX_free(context);
    return ok;
}

static enum status print(const struct program *program, const struct plan *plan, const char *path)
{
    struct output_file file = {.stream = stdout};

    if (path != NULL && !output_file_open_any(&file, path, OUTPUT_PUBLIC))
        return STATUS_UNUSABLE;
    program->write(file.stream, plan);
    return path == NULL || output_file_commit(&file) ? STATUS_OK : STATUS_FAILED;
}

enum status config_main(int argc, char **argv)
{
    struct request request = {0};
    const struct flag flags[] = {
        {"--for", .value = &request.program},
        {"--groups", .list = &request.groups},
        {"--fallback", .list = &request.fallback},
        {"--no-fallback", .on = &request.no_fallback},
        {"--output", .value = &request.output},
        {"--module", .value = &request.module},
        {"--backend", .value = &request.backend},
        {"--bignum", .on = &request.bignum},
        {"--key-pool", .value = &request.key_pool},
        {"--batch", .on = &request.batch},
        {"--gpu", .on = &request.gpu},
        {"--code-point", .list = &request.code_points},
        {"--set", .list = &request.settings},
        {0},
    };
    char module[PATH_MAX];
    struct plan plan = {.section.module = module};
    enum status status;

    if (!arguments_parse(&(struct syntax){.help = help, .flags = flags}, argc, argv, &status))
        return status;

    /* What is in force now may be the broken thing that this is to replace. */
    unsetenv("TRELLIS_BACKEND");
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);

    const struct program *program = find_program(request.program);
    if (program == NULL || !choose_settings(&plan.section, &request) ||
        !choose_module(module, request.module) || !try_plan(&plan, &request))
        return STATUS_UNUSABLE;
    if (program->write != plan_for_openssl && plan.section.count > 0)
        complain("the provider's settings go in openssl.cnf: run this again without --for");
    return print(program, &plan, request.output);
}
