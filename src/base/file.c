#include "base/file.h"

#include "base/fail.h"
#include "base/memory.h"

#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct Output {
    FILE *stream;
    const char *name;
    char *target; /* the path with links resolved, or NULL when written in place */
    Bytes draft;  /* the temporary file beside it */
    Output *next;
};

static Output *open_outputs;

bool is_dash(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static bool is_standard(const char *path)
{
    return !path || is_dash(path);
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

Bytes file_read(const char *path)
{
    FILE *stream = input_open(path);
    struct stat status;
    size_t chunk = 1 << 16;
    if (fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode))
        chunk += (size_t)status.st_size;
    Bytes contents = {0};
    do {
        size_t got = fread(bytes_room(&contents, chunk), 1, chunk, stream);
        bytes_resize(&contents, contents.size + got);
        if (ferror(stream))
            fail_errno("%s", input_name(path));
    } while (!feof(stream));
    input_close(stream);
    return contents;
}

static void remove_drafts(void)
{
    for (const Output *output = open_outputs; output; output = output->next)
        if (output->target)
            unlink(output->draft.data);
}

/* The absolute path of a file that need not exist yet; NULL if its folder does not. */
static char *resolve(const char *path)
{
    char *resolved = realpath(path, NULL);
    if (resolved)
        return resolved;
    char *copy = text_copy(path), *folder = realpath(dirname(copy), NULL);
    const char *slash = strrchr(path, '/');
    Bytes joined = {0};
    if (folder)
        bytes_printf(&joined, "%s/%s", folder, slash ? slash + 1 : path);
    free(folder);
    free(copy);
    return joined.data;
}

static FILE *open_draft(Output *output, const struct stat *earlier)
{
    output->target = resolve(output->name);
    if (!output->target || (earlier && access(output->target, W_OK) != 0))
        return NULL;
    bytes_printf(&output->draft, "%s.XXXXXX", output->target);
    int descriptor = mkstemp(output->draft.data);
    if (descriptor < 0)
        return NULL;
    mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, earlier ? earlier->st_mode & 0777 : 0666 & ~mask);
    return fdopen(descriptor, "wb");
}

/* Replacing the file behind /dev/stdout would cut it off from the shell that holds it open. */
static bool written_in_place(const char *path, const struct stat *status)
{
    return !S_ISREG(status->st_mode) || strncmp(path, "/dev/std", 8) == 0 ||
           strncmp(path, "/dev/fd/", 8) == 0;
}

Output *output_open(const char *path)
{
    static bool prepared;
    if (!prepared) {
        atexit(remove_drafts);
        signal(SIGXFSZ, SIG_IGN); /* a file size limit is then a failed write like any other */
        prepared = true;
    }
    if (path && !*path)
        fail("the name of an output file is empty");
    Output *output = NEW(Output, 1);
    struct stat status;
    output->name = is_standard(path) ? "standard output" : path;
    if (is_standard(path))
        output->stream = stdout;
    else if (stat(path, &status) != 0)
        output->stream = open_draft(output, NULL);
    else if (written_in_place(path, &status))
        output->stream = fopen(path, "ab");
    else
        output->stream = open_draft(output, &status);
    if (!output->stream)
        fail_errno("%s", output->name);
    output->next = open_outputs;
    return open_outputs = output;
}

FILE *output_stream(Output *output)
{
    return output->stream;
}

static void output_flush(Output *output)
{
    if (fflush(output->stream) != 0 || ferror(output->stream))
        fail_errno("%s", output->name);
}

static void output_write(Output *output, const Bytes *text)
{
    if (text->size > 0)
        fwrite(text->data, 1, text->size, output->stream);
}

void output_send(Output *output, Bytes *text)
{
    output_write(output, text);
    output_flush(output);
    bytes_resize(text, 0);
}

static void output_free(Output *output)
{
    Output **link = &open_outputs;
    while (*link != output)
        link = &(*link)->next;
    *link = output->next;
    free(output->target);
    bytes_free(&output->draft);
    free(output);
}

/* A rename is on disk only once its folder is. Some file systems cannot say, which is no error. */
static void sync_folder(char *path)
{
    int folder = open(dirname(path), O_RDONLY);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

void output_close(Output *output)
{
    output_flush(output);
    if ((output->target && fsync(fileno(output->stream)) != 0) ||
        (output->stream != stdout && fclose(output->stream) != 0) ||
        (output->target && rename(output->draft.data, output->target) != 0))
        fail_errno("%s", output->name);
    if (output->target)
        sync_folder(output->target);
    output_free(output);
}

void file_write(const char *path, const Bytes *contents)
{
    Output *output = output_open(path);
    output_write(output, contents);
    output_close(output);
}

void output_probe(const char *path)
{
    struct stat status;
    /* Opening and closing a named pipe would end its reader. */
    if (is_standard(path) || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)))
        return;
    Output *output = output_open(path);
    fclose(output->stream);
    if (output->target)
        unlink(output->draft.data);
    output_free(output);
}

bool same_file(const char *path, const char *other)
{
    struct stat status;
    if (is_standard(path) || is_standard(other) ||
        (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return false;
    char *first = resolve(path), *second = resolve(other);
    bool same = first && second && strcmp(first, second) == 0;
    free(first);
    free(second);
    return same;
}
