/*
 * The text container of models, checkpoints and messages: lines of a tag and its values.
 *
 * The same calls write an archive and read it, so a format is described once. Reading checks every
 * value against the range given, and fails with the file, the line and the cause.
 */
#ifndef BROOD_ARCHIVE_H
#define BROOD_ARCHIVE_H

#include "base/bytes.h"

typedef struct {
    bool reading;
    Bytes *text;
    const char *name; /* of the file, for messages */
    size_t at, end;   /* what is left to read */
    long line;
    int version; /* of the file's format */
} Archive;

/* A bare archive, appended to text or read from it. */
Archive archive_writer(Bytes *text);
Archive archive_reader(Bytes *text, const char *name);

/* Frame a file as "brood KIND VERSION" ... "end CHECKSUM". A reader verifies both up front. */
void archive_begin(Archive *archive, const char *kind, int version);
void archive_end(Archive *archive);

/* Start a line. */
void archive_tag(Archive *archive, const char *tag);
void archive_bool(Archive *archive, bool *value);
void archive_int(Archive *archive, int *value, int low, int high);
void archive_large(Archive *archive, int64_t *value, int64_t low, int64_t high);
void archive_bits(Archive *archive, uint64_t *value);
void archive_double(Archive *archive, double *value);
void archive_floats(Archive *archive, float *values, size_t count);
/* Floats or 32-bit integers in hexadecimal: as exact, many times as fast, and not for eyes. */
void archive_words(Archive *archive, void *values, size_t count);
/* One of names, which end in NULL, by its index. */
void archive_choice(Archive *archive, int *index, const char *const *names);
/* Any bytes, quoted. A reader replaces the contents. */
void archive_bytes(Archive *archive, Bytes *bytes);
/* The same for a string, which a reader allocates. */
void archive_text(Archive *archive, char **text);

/* Before a reader allocates: refuse a count of values that the rest of the file cannot hold. */
void archive_expect(Archive *archive, double values);
/* Refuse the file at the current line. */
_Noreturn void archive_fail(const Archive *archive, const char *cause);

#endif
