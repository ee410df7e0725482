/* The `trellis` command: finds the subcommand and runs it. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "tools/command.h"

static const struct {
    const char *name;
    const char *summary;
    enum status (*run)(int argc, char **argv); /* or WITH_OPENSSL(function) */
} commands[] = {
    {"list", "show the groups, and the back ends of this machine", list_main},
    {"probe", "ask a TLS server which groups it accepts", WITH_OPENSSL(probe_main)},
    {"encap", "make a secret and its ciphertext for a key file", WITH_OPENSSL(encap_main)},
    {"decap", "get the secret from a ciphertext with a private key", WITH_OPENSSL(decap_main)},
    {"vectors", "write test vectors for a KEM", vectors_main},
    {"config", "print an openssl.cnf, or the lines for a server", WITH_OPENSSL(config_main)},
    {"check", "find what keeps a configuration from using Trellis", WITH_OPENSSL(check_main)},
    {"bench", "time KEMs, signatures, batches and TLS handshakes", bench_main},
};

static void usage(FILE *to)
{
    fputs("usage: trellis COMMAND [ARGUMENT...]\n"
          "       trellis --help | --version\n\ncommands:\n",
          to);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(to, "  %-8s %s\n", commands[i].name, commands[i].summary);
    fputs("\n`trellis COMMAND --help` says more. The exit code is 0 on success, 1 if the work\n"
          "failed, and 2 for a bad argument or a request for something that is not there.\n",
          to);
}

static enum status run(int argc, char **argv)
{
    if (argc < 2) {
        usage(stderr);
        return STATUS_UNUSABLE;
    }
    if (strcmp(argv[1], "--help") == 0) {
        usage(stdout);
        return STATUS_OK;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("trellis " TRELLIS_VERSION);
        return STATUS_OK;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(argv[1], commands[i].name) != 0)
            continue;
        if (commands[i].run != NULL)
            return commands[i].run(argc - 1, argv + 1);
        complain("%s needs OpenSSL, and this build has none: install its headers and configure "
                 "with -DTRELLIS_PROVIDER=ON",
                 argv[1]);
        return STATUS_UNUSABLE;
    }
    complain("%s: no such command; `trellis --help` lists them", argv[1]);
    return STATUS_UNUSABLE;
}

int main(int argc, char **argv)
{
    const enum status status = run(argc, argv);

    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write to standard output: %s", strerror(errno));
        return STATUS_FAILED;
    }
    return (int)status;
}
