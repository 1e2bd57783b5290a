#include "csv/fetch.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "csv/foreign.h"

#include <sys/stat.h>

enum { CHUNK = 1 << 16 };
#define FILE_BYTE_LIMIT 0x1p34

bool fetch_more(Bytes *text, size_t size, FILE *stream, const char *name)
{
    size = MAX(size, CHUNK);
    char *room = bytes_room(text, size);
    size_t got = fread(room, 1, size, stream);
    bytes_resize(text, text->size + got);
    if (ferror(stream))
        fail_errno("%s", name);
    return got == size;
}

bool fetch_line(Bytes *text, FILE *stream, const char *name)
{
    int c = 0;
    while (c != '\n' && text->size <= ROW_BYTE_LIMIT && (c = getc(stream)) != EOF)
        bytes_append(text, &(char){(char)c}, 1);
    bytes_resize(text, text->size);
    if (ferror(stream))
        fail_errno("%s", name);
    return c != EOF;
}

static void check_file_size(double size, const char *name)
{
    if (size > FILE_BYTE_LIMIT)
        fail("%s: the file is past the limit of 16 GB", name);
}

size_t fetch_size(const char *path)
{
    struct stat status;
    if (is_dash(path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    check_file_size((double)status.st_size, path);
    return (size_t)status.st_size;
}

Bytes fetch_whole(const char *path, Team *team)
{
    Bytes text = {0};
    if (team->rank == 0) {
        const char *name = input_name(path);
        FILE *stream = input_open(path);
        struct stat status;
        size_t size = fstat(fileno(stream), &status) == 0 ? (size_t)status.st_size : 0;
        bool more = fetch_more(&text, 0, stream, name);
        foreign_refuse_start(&text, name);
        while (more) {
            check_file_size((double)MAX(size, text.size), name);
            memory_require(2 * (double)MAX(size, text.size), name);
            more = fetch_more(&text, size > text.size ? size - text.size + 1 : 0, stream, name);
        }
        if (size != text.size) /* a pipe */
            outputs_spare(&text);
        input_close(stream);
    }
    team->broadcast(team, &text);
    return text;
}
