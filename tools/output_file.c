#include "tools/output_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/command.h"

bool output_file_open(struct output_file *file, const char *path)
{
    struct stat existing;

    if (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode))
        return failure("cannot write %s: it is not a regular file", path);
    if (snprintf(file->temporary, sizeof file->temporary, "%s.%ld.tmp", path, (long)getpid()) >=
        (int)sizeof file->temporary)
        return failure("cannot write a file with so long a name: %s", path);
    file->path = path;
    file->stream = fopen(file->temporary, "wx");
    return file->stream != NULL || failure("cannot write %s: %s", path, strerror(errno));
}

bool output_file_commit(struct output_file *file)
{
    const bool written =
        fflush(file->stream) == 0 && !ferror(file->stream) && fsync(fileno(file->stream)) == 0;

    if (fclose(file->stream) == 0 && written && rename(file->temporary, file->path) == 0)
        return true;
    complain("cannot write %s: %s", file->path, strerror(errno));
    remove(file->temporary);
    return false;
}

void output_file_discard(struct output_file *file)
{
    fclose(file->stream);
    remove(file->temporary);
}
