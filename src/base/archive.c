#include "base/archive.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/number.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { WORD_SIZE = 64, WORD_DIGITS = 8, TRAILER_SIZE = sizeof "end 0123456789abcdef" - 1 };

static const char hex_digits[] = "0123456789abcdef";

Archive archive_writer(Bytes *text)
{
    return (Archive){.text = text};
}

Archive archive_reader(Bytes *text, const char *name)
{
    bytes_resize(text, text->size);
    return (Archive){.reading = true, .text = text, .name = name, .end = text->size, .line = 1};
}

void archive_fail(const Archive *archive, const char *cause)
{
    fail("%s:%ld: %s", archive->name, archive->line, cause);
}

void archive_expect(Archive *archive, double values)
{
    if (archive->reading && 2 * values > (double)(archive->end - archive->at))
        archive_fail(archive, "the file is too short for the sizes that it gives");
}

static bool skip(Archive *archive, char c)
{
    bool found = archive->at < archive->end && archive->text->data[archive->at] == c;
    archive->at += found;
    return found;
}

static void read_word(Archive *archive, char word[WORD_SIZE])
{
    const char *text = archive->text->data;
    int length = 0;
    while (archive->at < archive->end && text[archive->at] > ' ' && length < WORD_SIZE - 1)
        word[length++] = text[archive->at++];
    word[length] = '\0';
}

static void start_value(Archive *archive)
{
    if (!archive->reading)
        bytes_append(archive->text, " ", 1);
    else if (!skip(archive, ' '))
        archive_fail(archive, "a value is missing");
}

/* Write the word, or read one into it. */
static void archive_word(Archive *archive, char word[WORD_SIZE])
{
    start_value(archive);
    if (archive->reading)
        read_word(archive, word);
    else
        bytes_puts(archive->text, word);
}

void archive_tag(Archive *archive, const char *tag)
{
    if (!archive->reading) {
        if (archive->text->size > 0)
            bytes_append(archive->text, "\n", 1);
        bytes_puts(archive->text, tag);
        return;
    }
    char word[WORD_SIZE];
    if (archive->at > 0 && !skip(archive, '\n'))
        archive_fail(archive, "the line has too many values");
    archive->line += archive->at > 0;
    read_word(archive, word);
    if (strcmp(word, tag) != 0)
        fail("%s:%ld: expected \"%s\", found \"%s\"", archive->name, archive->line, tag, word);
}

void archive_large(Archive *archive, int64_t *value, int64_t low, int64_t high)
{
    char word[WORD_SIZE];
    if (!archive->reading)
        snprintf(word, sizeof word, "%" PRId64, *value);
    archive_word(archive, word);
    if (archive->reading && (!integer_parse(word, value) || *value < low || *value > high))
        fail("%s:%ld: expected a whole number from %" PRId64 " to %" PRId64 ", found \"%s\"",
             archive->name, archive->line, low, high, word);
}

void archive_int(Archive *archive, int *value, int low, int high)
{
    int64_t large = archive->reading ? 0 : *value;
    archive_large(archive, &large, low, high);
    *value = (int)large;
}

void archive_bool(Archive *archive, bool *value)
{
    int number = !archive->reading && *value;
    archive_int(archive, &number, 0, 1);
    *value = number;
}

void archive_bits(Archive *archive, uint64_t *value)
{
    uint64_t bits = archive->reading ? 0 : *value;
    uint32_t halves[] = {(uint32_t)(bits >> 32), (uint32_t)bits};
    archive_words(archive, halves, 2);
    *value = (uint64_t)halves[0] << 32 | halves[1];
}

static void check_number(const Archive *archive, const char *word, const char *end)
{
    if (end == word || *end)
        fail("%s:%ld: expected a number, found \"%s\"", archive->name, archive->line, word);
}

void archive_double(Archive *archive, double *value)
{
    char word[WORD_SIZE], *end;
    if (!archive->reading)
        double_format(word, *value);
    archive_word(archive, word);
    if (archive->reading) {
        *value = strtod(word, &end);
        check_number(archive, word, end);
    }
}

void archive_floats(Archive *archive, float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char word[WORD_SIZE], *end;
        if (!archive->reading)
            float_format(word, values[i]);
        archive_word(archive, word);
        if (archive->reading) {
            values[i] = float_scan(word, &end);
            check_number(archive, word, end);
        }
    }
}

static uint32_t read_hex(Archive *archive, size_t digits)
{
    if (archive->end - archive->at < digits)
        archive_fail(archive, "the file ends inside a value");
    uint32_t value = 0;
    bool valid = true;
    for (size_t i = 0; i < digits; i++) {
        char c = archive->text->data[archive->at++];
        uint32_t digit = ((uint32_t)c + 9 * ((uint32_t)c >> 6)) & 15;
        valid &= hex_digits[digit] == c;
        value = value << 4 | digit;
    }
    if (!valid)
        archive_fail(archive, "expected hexadecimal digits");
    return value;
}

void archive_words(Archive *archive, void *values, size_t count)
{
    start_value(archive);
    char *bytes = values;
    uint32_t word;
    if (archive->reading) {
        for (size_t i = 0; i < count; i++) {
            word = read_hex(archive, WORD_DIGITS);
            memcpy(bytes + i * sizeof word, &word, sizeof word);
        }
        return;
    }
    char *digit = bytes_room(archive->text, count * WORD_DIGITS);
    for (size_t i = 0; i < count; i++) {
        memcpy(&word, bytes + i * sizeof word, sizeof word);
        for (int shift = 28; shift >= 0; shift -= 4)
            *digit++ = hex_digits[word >> shift & 15];
    }
    bytes_resize(archive->text, archive->text->size + count * WORD_DIGITS);
}

void archive_choice(Archive *archive, int *index, const char *const *names)
{
    char word[WORD_SIZE];
    if (!archive->reading)
        snprintf(word, sizeof word, "%s", names[*index]);
    archive_word(archive, word);
    for (*index = 0; names[*index]; ++*index)
        if (strcmp(word, names[*index]) == 0)
            return;
    fail("%s:%ld: unknown name \"%s\"", archive->name, archive->line, word);
}

/* How many bytes from the start need no escape between quotes. */
static size_t plain_span(const char *text, size_t size)
{
    size_t span = 0;
    while (span < size && (unsigned char)text[span] >= ' ' && text[span] != '"' &&
           text[span] != '\\')
        span++;
    return span;
}

static void write_quoted(Bytes *text, const char *data, size_t size)
{
    bytes_puts(text, "\"");
    for (size_t at = 0; at < size; at++) {
        size_t span = plain_span(data + at, size - at);
        bytes_append(text, data + at, span);
        at += span;
        if (at < size)
            bytes_printf(text, "\\%02x", (unsigned)data[at]);
    }
    bytes_puts(text, "\"");
}

static void read_quoted(Archive *archive, Bytes *bytes)
{
    if (!skip(archive, '"'))
        archive_fail(archive, "expected a text in quotes");
    bytes_resize(bytes, 0);
    for (;;) {
        const char *from = archive->text->data + archive->at;
        size_t span = plain_span(from, archive->end - archive->at);
        bytes_append(bytes, from, span);
        archive->at += span;
        if (skip(archive, '"'))
            return;
        if (!skip(archive, '\\'))
            archive_fail(archive, "a text lacks its closing quote");
        unsigned char byte = (unsigned char)read_hex(archive, 2);
        bytes_append(bytes, &byte, 1);
    }
}

void archive_bytes(Archive *archive, Bytes *bytes)
{
    start_value(archive);
    if (archive->reading)
        read_quoted(archive, bytes);
    else
        write_quoted(archive->text, bytes->data, bytes->size);
}

void archive_text(Archive *archive, char **text)
{
    Bytes bytes = {0};
    if (!archive->reading)
        bytes = (Bytes){.data = *text, .size = strlen(*text)};
    archive_bytes(archive, &bytes);
    *text = bytes.data;
}

static void format_trailer(char trailer[TRAILER_SIZE + 1], const char *text, size_t size)
{
    snprintf(trailer, TRAILER_SIZE + 1, "end %016" PRIx64, hash_bytes(HASH_START, text, size));
}

/* Mail and version control may change line ends; a carriage return of the user's is escaped. */
static void drop_carriage_returns(Bytes *text)
{
    if (!memchr(text->data, '\r', text->size))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < text->size; i++)
        if (text->data[i] != '\r')
            text->data[kept++] = text->data[i];
    bytes_resize(text, kept);
}

static void verify_trailer(Archive *archive)
{
    const char *text = archive->text->data;
    size_t size = archive->text->size;
    while (text[size - 1] == '\n')
        size--;
    if (size <= archive->at + TRAILER_SIZE ||
        memcmp(text + size - TRAILER_SIZE - 1, "\nend ", 5) != 0)
        fail("%s: the file is cut short: its last line is missing", archive->name);
    char trailer[TRAILER_SIZE + 1];
    format_trailer(trailer, text, size - TRAILER_SIZE);
    if (memcmp(text + size - TRAILER_SIZE, trailer, TRAILER_SIZE) != 0)
        fail("%s: the file has been altered: its checksum does not match", archive->name);
    archive->end = size - TRAILER_SIZE - 1;
}

void archive_begin(Archive *archive, const char *kind, int version)
{
    char heading[WORD_SIZE];
    size_t length = (size_t)snprintf(heading, sizeof heading, "brood %s", kind);
    archive->version = version;
    if (!archive->reading) {
        bytes_printf(archive->text, "%s %d", heading, version);
        return;
    }
    drop_carriage_returns(archive->text);
    archive->end = archive->text->size;
    if (strncmp(archive->text->data, heading, length) != 0)
        fail("%s: not a %s file", archive->name, heading);
    archive->at = length;
    archive_int(archive, &archive->version, 1, INT32_MAX);
    if (archive->version > version)
        fail("%s: format version %d is newer than this program, which reads up to version %d",
             archive->name, archive->version, version);
    verify_trailer(archive);
}

void archive_end(Archive *archive)
{
    if (archive->reading) {
        if (archive->at != archive->end)
            archive_fail(archive, "the file has more in it than its sizes say");
        return;
    }
    char trailer[TRAILER_SIZE + 1];
    bytes_puts(archive->text, "\n");
    format_trailer(trailer, archive->text->data, archive->text->size);
    bytes_printf(archive->text, "%s\n", trailer);
}
