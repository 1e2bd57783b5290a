/* The rows of a table in any form that people save, one at a time. See brood-table(5). */
#ifndef BROOD_CSV_READER_H
#define BROOD_CSV_READER_H

#include "csv/affix.h"
#include "csv/arff.h"
#include "csv/decimal_marks.h"
#include "csv/fetch.h"
#include "csv/words.h"

#include <stdio.h>

enum { SUMMARY_ROWS = 4 }; /* the most rows of totals that end a table */

typedef struct Reader {
    const char *name; /* of the file, for messages */
    int columns;
    bool headed;
    Words names;        /* all different; made up where the file has none */
    bool *unnamed;      /* for each column */
    Declared *declared; /* for each column: its type, if the file is ARFF */
    const char *advice; /* what follows the cause when a cell is refused, or NULL */
    Bytes notes;        /* lines that say what was passed over */

    /* The latest row. Each of its others is missing, whose value is NaN, or a word: infinity. */
    Record row;
    long line;
    size_t offset; /* of its text in the file */

    FILE *stream; /* where the text comes from, or NULL */
    bool more;    /* and it has not ended */
    bool by_line; /* and it is read no further than the row that is asked for */
    size_t size;  /* of the whole file, if its rows can be revisited; else 0 */
    Bytes text;
    size_t dropped, at; /* the bytes of the file before the text, and those read of the text */
    long next_line;
    bool shows_mark;   /* some number in the first rows tells the decimal mark */
    Guesses *guesses;  /* for each column */
    DateOrder *orders; /* for each column, once the file has shown it or a guess has been used */
} Reader;

/* Start on a whole text, which the reader takes over. Expected names may be NULL. */
Reader *reader_of_text(Bytes text, const char *name, const Words *expected);
/* Start on a file, of which only a little is in memory at a time. */
Reader *reader_of_file(const char *path, const Words *expected);
/* Start all of a team on a file that rank 0 reads, and whose rows can be revisited. */
Reader *reader_of_table(const char *path, Team *team, const Words *expected);
/* Start on a dialogue: the first line sets the form, and no read waits for a later row. */
Reader *reader_of_lines(const char *path, const Words *expected);
void reader_close(Reader *reader);

/*
 * Before the first row, give a column's range in training. Unless the file shows its decimal mark,
 * 1.234 then has thousands where those were large whole numbers, and decimals where small
 * fractions.
 */
void reader_expect(Reader *reader, int column, double low, double high);

/* Move to the next row that is not empty. Returns false after the last. */
bool reader_next(Reader *reader);
/* Go back to a row by its offset and line. */
void reader_revisit(Reader *reader, size_t offset, long line);
/* Make a text that was on this line the column's latest cell, without the rest of its row. */
void reader_recall(Reader *reader, int column, const char *text, long line);
/* Whether the latest row is one of the last SUMMARY_ROWS. It reads ahead. */
bool reader_is_near_end(Reader *reader);
/* The column where the latest row starts with its only word, if that is like "Total"; or -1. */
int reader_summary_column(const Reader *reader);
/* Refuse a cell of the latest row, showing its place and text before the cause. */
_Noreturn void reader_refuse(const Reader *reader, int column, const char *cause,
                             const char *remedy);
/* Refuse a word of the latest row that stands where a number should. */
_Noreturn void reader_refuse_word(const Reader *reader, int column);

/* For opening.c. */

/* Drop the text that has been read, and add a line or at least double what is left. */
void reader_refill(Reader *reader);
/* Scan up to a record that is not empty. Returns false at the end of the file. */
bool reader_next_record(Reader *reader);
/* Refuse a row of this many bytes if it is past the limit. */
void reader_check_row_size(const Reader *reader, size_t size);

#endif
