/* A file that appears whole or not at all: it is written under another name, then renamed. */
#ifndef TRELLIS_TOOLS_OUTPUT_FILE_H
#define TRELLIS_TOOLS_OUTPUT_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

struct output_file {
    FILE *stream;
    const char *path;
    char temporary[PATH_MAX];
};

/* Both complain if they fail, and then leave what was at `path` as it was. */
bool output_file_open(struct output_file *file, const char *path);
bool output_file_commit(struct output_file *file);

void output_file_discard(struct output_file *file);

#endif
