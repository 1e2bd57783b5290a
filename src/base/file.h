/* Paths, and whole files in and out. "-" is standard input or output. */
#ifndef BROOD_FILE_H
#define BROOD_FILE_H

#include "base/bytes.h"

#include <stdio.h>

/* Keep files off the descriptors of standard streams that are closed. Using those still fails. */
void standard_streams_guard(void);

/* Whether a path, which may be NULL, is "-". */
bool is_dash(const char *path);
/* Whether output to a path is a stream, written as it comes, and not a file to be replaced. */
bool path_is_stream(const char *path);
/* The file, which need not exist, that a path's symbolic links lead to. The caller frees it. */
char *path_followed(const char *path);
/* The folder that holds a path. The caller frees it. */
char *path_folder(const char *path);
/* Whether writing the path would destroy the other file; there "-" is standard input. */
bool same_file(const char *path, const char *other);
/* The same for the file that a descriptor holds open. */
bool same_open_file(const char *path, int descriptor);

/* What messages call an input. */
const char *input_name(const char *path);
FILE *input_open(const char *path);
void input_close(FILE *stream);
/* Read the rest of a stream, or the whole of a file. */
Bytes input_read(FILE *stream, const char *name);
Bytes file_read(const char *path);
/* Whether a file has just these bytes, of which there are some. */
bool file_holds(const char *path, const Bytes *contents);

/* The rest is in output.c. A file replaces its earlier self only when it is whole. */
typedef struct Output Output;

/* NULL also means standard output. */
Output *output_open(const char *path);
FILE *output_stream(Output *output);
/* Write the text, fail now if that cannot be done, and empty the text. */
void output_send(Output *output, Bytes *text);
/* Check every write, flush to disk, and move the file into place. */
void output_close(Output *output);
void file_write(const char *path, const Bytes *contents);

/*
 * Fail now, before the work, if output_open would fail after it. With a file to come, a closed
 * pipe no longer ends the work: the program dies of SIGPIPE when it exits.
 */
void output_probe(const char *path);
/* A pipe, as from mpirun, hides the file behind it: refuse a probed file that has these bytes. */
void outputs_spare(const Bytes *input);
/*
 * Lock a checkpoint until the program exits, through every file_write, and return what it holds:
 * nothing if it is new. Fails if another job has it. A later claim ends this one.
 */
Bytes file_claim(const char *path);

#endif
