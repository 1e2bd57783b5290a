/*
 * A file is written as a draft, which is renamed over it when whole. Where the result would differ
 * from that of the shell's >, or the rename fails, the finished draft is copied into the file.
 */
#include "base/clock.h"
#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/stop.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

/* A wait for a reader, once a signal has come, or for a lock lasts so many ticks. */
enum { TICK_MILLISECONDS = 10, PATIENCE_TICKS = 30 };
enum { BLOCK_BYTES = 1 << 16, DRAFT_NAME_BYTES = 200 };

struct Output {
    FILE *stream;
    const char *name;
    char *target; /* the path with links followed, or NULL for a stream */
    Bytes draft;
    bool renames;         /* the draft can take the target's place */
    bool closed, stalled; /* what became of a stream's reader */
    Output *next;
};

static Output *open_outputs;
static Bytes probed; /* the names of the files to come, each with its NUL */
static volatile sig_atomic_t pipe_broke;
static bool pipe_lost_text;

/* Closing any descriptor of a file would release its lock, so all work on it is by this stream. */
static struct {
    FILE *stream;
    char *target;
    bool unused; /* made for the lock alone */
} claim;

static void remove_unfinished(void)
{
    for (const Output *output = open_outputs; output; output = output->next)
        if (output->draft.size > 0)
            unlink(output->draft.data);
    if (claim.unused)
        unlink(claim.target);
}

static void tidy_up(void)
{
    remove_unfinished();
    if (pipe_lost_text && !open_outputs) {
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
    }
}

static void prepare(const char *path)
{
    static bool prepared;
    if (!prepared) {
        atexit(tidy_up);
        stop_cleanup_set(remove_unfinished);
        signal(SIGXFSZ, SIG_IGN); /* a file size limit is then a failed write like any other */
        prepared = true;
    }
    if (path && !*path)
        fail("the name of an output file is empty");
}

/* Access control lists are among a file's extended attributes. */
static bool copy_attributes(const char *from, int to)
{
    bool copied = true;
#ifdef __linux__
    char *names = NEW(char, 2 * BLOCK_BYTES), *value = names + BLOCK_BYTES;
    fremovexattr(to, "system.posix_acl_access");
    ssize_t size = listxattr(from, names, BLOCK_BYTES);
    for (const char *name = names; name < names + MAX(size, 0); name += strlen(name) + 1) {
        ssize_t length = getxattr(from, name, value, BLOCK_BYTES);
        copied &= length >= 0 && fsetxattr(to, name, value, (size_t)length, 0) == 0;
    }
    free(names);
#else
    (void)from, (void)to;
#endif
    return copied;
}

static bool can_pass_for(int draft, const char *target, const struct stat *earlier)
{
    return earlier->st_nlink == 1 && fchown(draft, earlier->st_uid, earlier->st_gid) == 0 &&
           copy_attributes(target, draft) && fchmod(draft, earlier->st_mode & 0777) == 0;
}

/* Unlike mkstemp, this lets the umask or the folder's default ACL decide who may read the file. */
static int create_draft(Output *output, const char *folder, mode_t mode)
{
    const char *slash = strrchr(output->target, '/');
    for (unsigned number = (unsigned)getpid();; number++) {
        bytes_resize(&output->draft, 0);
        bytes_printf(&output->draft, "%s/%.*s.%06x", folder, DRAFT_NAME_BYTES,
                     slash ? slash + 1 : output->target, number);
        int descriptor = open(output->draft.data, O_RDWR | O_CREAT | O_EXCL, mode);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

static FILE *open_draft(Output *output)
{
    struct stat earlier;
    output->target = path_followed(output->name);
    bool exists = stat(output->target, &earlier) == 0;
    if (exists ? access(output->target, W_OK) != 0 : errno != ENOENT)
        return NULL;
    char *folder = path_folder(output->target);
    int draft = create_draft(output, folder, exists ? 0600 : 0666);
    free(folder);
    output->renames = draft >= 0 && (!exists || can_pass_for(draft, output->target, &earlier));
    if (draft < 0 && exists && (errno == EACCES || errno == EROFS))
        draft = create_draft(output, getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp", 0600);
    return draft < 0 ? NULL : fdopen(draft, "w+b");
}

static bool is_named_pipe(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

/* A plain open of a named pipe would wait for its reader through any signal. */
static FILE *open_stream(const char *path)
{
    /* Opened anew, /dev/stdout would have a place of its own in the file, and be written over. */
    for (int standard = STDOUT_FILENO; standard <= STDERR_FILENO; standard++)
        if (same_open_file(path, standard))
            return fdopen(dup(standard), "wb");
    for (int ticks = 0; ticks < PATIENCE_TICKS; ticks += stop_asked()) {
        int descriptor = open(path, O_WRONLY | O_APPEND | O_NONBLOCK);
        if (descriptor >= 0)
            return fcntl(descriptor, F_SETFL, O_APPEND) == 0 ? fdopen(descriptor, "ab") : NULL;
        if (errno != ENXIO || !is_named_pipe(path))
            return NULL;
        clock_sleep(1e-3 * TICK_MILLISECONDS);
    }
    fail("%s: stopped by a signal while waiting for a reader", path);
}

Output *output_open(const char *path)
{
    prepare(path);
    bool standard = !path || is_dash(path);
    Output *output = NEW(Output, 1);
    output->name = standard ? "standard output" : path;
    output->stream = standard               ? stdout
                     : path_is_stream(path) ? open_stream(path)
                                            : open_draft(output);
    if (!output->stream)
        fail_errno("%s", output->name);
    output->next = open_outputs;
    return open_outputs = output;
}

FILE *output_stream(Output *output)
{
    return output->stream;
}

static void check_written(Output *output, bool written)
{
    if (written || output->closed)
        return;
    if (output->target || !pipe_broke)
        fail_errno("%s", output->name);
    output->closed = pipe_lost_text = true;
}

static void output_flush(Output *output)
{
    check_written(output, fflush(output->stream) == 0 && !ferror(output->stream));
}

static bool await_room(int descriptor)
{
    struct pollfd room = {descriptor, POLLOUT, 0};
    for (int ticks = 0; ticks < PATIENCE_TICKS; ticks += stop_asked())
        if (poll(&room, 1, TICK_MILLISECONDS) > 0)
            return true;
    return false;
}

/* A reader that does not read must not keep a signal waiting, so it gets only what fits. */
static void output_write(Output *output, const Bytes *text)
{
    bool wary = !output->target && stop_is_listening();
    size_t piece = wary ? PIPE_BUF : text->size;
    for (size_t at = 0; at < text->size && !output->closed && !output->stalled; at += piece) {
        output->stalled = wary && !await_room(fileno(output->stream));
        if (!output->stalled)
            fwrite(text->data + at, 1, MIN(piece, text->size - at), output->stream);
        output_flush(output);
    }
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
    if (output->draft.size > 0)
        unlink(output->draft.data);
    free(output->target);
    bytes_free(&output->draft);
    free(output);
}

static bool lock(FILE *stream)
{
    return fcntl(fileno(stream), F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0;
}

/* A rename is on disk only once its folder is. Some file systems cannot say, which is no error. */
static bool rename_draft(Output *output)
{
    if (!output->renames || rename(output->draft.data, output->target) != 0)
        return false;
    bytes_resize(&output->draft, 0);
    char *name = path_folder(output->target);
    int folder = open(name, O_RDONLY);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    free(name);
    return true;
}

static bool copy_over(int from, int to)
{
    char block[BLOCK_BYTES];
    off_t at = 0;
    for (ssize_t size; (size = pread(from, block, sizeof block, at)) != 0; at += size)
        if (size < 0 || (size = pwrite(to, block, (size_t)size, at)) < 0)
            return false;
    return ftruncate(to, at) == 0 && fsync(to) == 0;
}

static void copy_draft(Output *output, bool claimed)
{
    size_t named = output->draft.size;
    output->draft.size = 0; /* until the copy is whole, the draft outlives an error or a signal */
    int target = claimed ? fileno(claim.stream) : open(output->target, O_WRONLY);
    if (target < 0 || !copy_over(fileno(output->stream), target) ||
        (!claimed && close(target) != 0))
        fail("%s: %s; the finished work is in %s", output->name, strerror(errno),
             output->draft.data);
    output->draft.size = named;
}

/* The lock is on the draft before the draft has the name, so that no other job can slip in. */
static void put_in_place(Output *output)
{
    bool claimed = claim.target && strcmp(claim.target, output->target) == 0;
    if (fsync(fileno(output->stream)) != 0)
        fail_errno("%s", output->name);
    if (claimed) {
        lock(output->stream);
        claim.unused = false;
    }
    if (!rename_draft(output)) {
        copy_draft(output, claimed);
    } else if (claimed) {
        FILE *earlier = claim.stream;
        claim.stream = output->stream;
        output->stream = earlier;
    }
}

void output_close(Output *output)
{
    output_flush(output);
    if (output->stalled)
        fail("%s: stopped by a signal while waiting for the reader", output->name);
    if (output->target)
        put_in_place(output);
    check_written(output, output->stream == stdout || fclose(output->stream) == 0);
    output_free(output);
}

void file_write(const char *path, const Bytes *contents)
{
    Output *output = output_open(path);
    output_write(output, contents);
    output_close(output);
}

static void note_broken_pipe(int number)
{
    (void)number;
    pipe_broke = true;
}

/* Opening and closing a named pipe would end its reader. */
void output_probe(const char *path)
{
    if (!path || is_dash(path) || is_named_pipe(path))
        return;
    Output *output = output_open(path);
    if (output->target) {
        sigaction(SIGPIPE, &(struct sigaction){.sa_handler = note_broken_pipe}, NULL);
        bytes_append(&probed, path, strlen(path) + 1);
    }
    fclose(output->stream);
    output_free(output);
}

void outputs_spare(const Bytes *input)
{
    for (size_t at = 0; at < probed.size; at += strlen(probed.data + at) + 1) {
        const char *path = probed.data + at;
        bool claimed = claim.stream && same_open_file(path, fileno(claim.stream));
        if (!claimed && file_holds(path, input))
            fail("%s: this output holds the same bytes as the input, and may be its source", path);
    }
}

/* Its holder may replace the file between the open and the lock, or may be about to die. */
static bool try_claim(const char *path)
{
    bool fresh = access(path, F_OK) != 0;
    int descriptor = open(path, O_RDWR | (fresh ? O_CREAT : 0), 0666);
    if (descriptor < 0 || !(claim.stream = fdopen(descriptor, "r+b")))
        fail_errno("%s", path);
    bool locked = lock(claim.stream);
    if (!locked && errno != EACCES && errno != EAGAIN) {
        notice("%s: this file system has no locks, so run one job at a time on it", path);
    } else if (!locked || !same_open_file(path, descriptor)) {
        fclose(claim.stream);
        return false;
    }
    claim.target = path_followed(path);
    claim.unused = fresh && lseek(descriptor, 0, SEEK_END) == 0;
    return true;
}

Bytes file_claim(const char *path)
{
    prepare(path);
    if (claim.stream)
        fclose(claim.stream);
    free(claim.target);
    CLEAR(&claim, 1);
    if (path_is_stream(path))
        fail("-k %s: a checkpoint must be a regular file", path);
    for (int ticks = 0; !try_claim(path); ticks++) {
        if (ticks == PATIENCE_TICKS)
            fail("%s: another job is using this checkpoint", path);
        clock_sleep(1e-3 * TICK_MILLISECONDS);
    }
    rewind(claim.stream);
    return input_read(claim.stream, path);
}
