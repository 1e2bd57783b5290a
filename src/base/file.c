#include "base/file.h"

#include "base/fail.h"
#include "base/memory.h"

#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINK_LIMIT = 40, LINK_SIZE = 4096 };

void standard_streams_guard(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 &&
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            fail_errno("/dev/null");
}

bool is_dash(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static bool is_standard(const char *path)
{
    return !path || is_dash(path);
}

/* Replacing the file behind such a name would cut it off from the shell that holds it open. */
static bool names_descriptor(const char *path)
{
    static const char *const starts[] = {"/dev/std", "/dev/fd/", "/proc/self/fd/"};
    for (int i = 0; i < LENGTH(starts); i++)
        if (strncmp(path, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

char *path_folder(const char *path)
{
    char *copy = text_copy(path), *folder = text_copy(dirname(copy));
    free(copy);
    return folder;
}

char *path_followed(const char *path)
{
    Bytes followed = {0};
    bytes_puts(&followed, path);
    for (int hop = 0; hop < LINK_LIMIT && !names_descriptor(followed.data); hop++) {
        char link[LINK_SIZE];
        ssize_t size = readlink(followed.data, link, sizeof link);
        if (size <= 0)
            break;
        const char *slash = link[0] == '/' ? NULL : strrchr(followed.data, '/');
        bytes_resize(&followed, slash ? (size_t)(slash + 1 - followed.data) : 0);
        bytes_append(&followed, link, (size_t)size);
    }
    return followed.data;
}

bool path_is_stream(const char *path)
{
    if (is_standard(path))
        return true;
    struct stat status;
    char *target = path_followed(path);
    bool stream =
        names_descriptor(target) || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
    free(target);
    return stream;
}

static bool same_inode(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool same_open_file(const char *path, int descriptor)
{
    struct stat named, held;
    return !is_standard(path) && stat(path, &named) == 0 && S_ISREG(named.st_mode) &&
           fstat(descriptor, &held) == 0 && same_inode(&named, &held);
}

/* Files that have yet to be made are the same if their folders and their last names are. */
static bool same_place(const char *path, const char *other)
{
    char *targets[] = {path_followed(path), path_followed(other)};
    struct stat folders[2];
    const char *names[2];
    bool same = true;
    for (int i = 0; i < 2; i++) {
        char *folder = path_folder(targets[i]), *slash = strrchr(targets[i], '/');
        same &= stat(folder, &folders[i]) == 0;
        names[i] = slash ? slash + 1 : targets[i];
        free(folder);
    }
    same = same && same_inode(&folders[0], &folders[1]) && strcmp(names[0], names[1]) == 0;
    free(targets[0]);
    free(targets[1]);
    return same;
}

bool same_file(const char *path, const char *other)
{
    struct stat first, second;
    if (is_standard(path) || !other)
        return false;
    if (is_dash(other))
        return same_open_file(path, STDIN_FILENO);
    if (stat(path, &first) != 0)
        return same_place(path, other);
    return S_ISREG(first.st_mode) && stat(other, &second) == 0 && same_inode(&first, &second);
}

const char *input_name(const char *path)
{
    return is_standard(path) ? "standard input" : path;
}

FILE *input_open(const char *path)
{
    FILE *stream = is_standard(path) ? stdin : fopen(path, "rb");
    if (!stream)
        fail_errno("%s", path);
    return stream;
}

void input_close(FILE *stream)
{
    if (stream != stdin)
        fclose(stream);
}

Bytes input_read(FILE *stream, const char *name)
{
    struct stat status;
    size_t chunk = 1 << 16;
    if (fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode))
        chunk += (size_t)status.st_size;
    Bytes contents = {0};
    do {
        size_t got = fread(bytes_room(&contents, chunk), 1, chunk, stream);
        bytes_resize(&contents, contents.size + got);
        if (ferror(stream))
            fail_errno("%s", name);
    } while (!feof(stream));
    return contents;
}

Bytes file_read(const char *path)
{
    FILE *stream = input_open(path);
    Bytes contents = input_read(stream, input_name(path));
    input_close(stream);
    return contents;
}

bool file_holds(const char *path, const Bytes *contents)
{
    struct stat status;
    if (contents->size == 0 || stat(path, &status) != 0 || (size_t)status.st_size != contents->size)
        return false;
    Bytes own = file_read(path);
    bool same = own.size == contents->size && memcmp(own.data, contents->data, own.size) == 0;
    bytes_free(&own);
    return same;
}
