/* Whole files in, and checked, atomic files out. "-" is standard input or output. */
#ifndef BROOD_FILE_H
#define BROOD_FILE_H

#include "base/bytes.h"

#include <stdio.h>

/* Whether a path, which may be NULL, is "-". */
bool is_dash(const char *path);

/* What messages call an input. */
const char *input_name(const char *path);
FILE *input_open(const char *path);
void input_close(FILE *stream);
Bytes file_read(const char *path);

/* A file that replaces its earlier self only when it is whole. */
typedef struct Output Output;

/* NULL also means standard output. Devices and pipes are written in place. */
Output *output_open(const char *path);
FILE *output_stream(Output *output);
/* Write the text, fail now if anything so far was lost, and empty the text. */
void output_send(Output *output, Bytes *text);
/* Check every write, flush to disk, and move the file into place. */
void output_close(Output *output);
void file_write(const char *path, const Bytes *contents);

/* Fail now, before the work, if output_open would fail after it. */
void output_probe(const char *path);
/* Whether writing one path would destroy the other. Either may be NULL. */
bool same_file(const char *path, const char *other);

#endif
