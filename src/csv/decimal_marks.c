#include "csv/decimal_marks.h"

#include <math.h>
#include <string.h>

/* The mark of the first number that only one mark can explain, or 0. */
static char shown_mark(const Preview *preview, int first, int column)
{
    char mark = 0;
    for (int r = first; r < preview->count && !mark; r++) {
        Field field = preview_field(preview, r, column);
        if (memchr(field.text, '.', field.size) || memchr(field.text, ',', field.size))
            mark = field_mark(field);
    }
    return mark;
}

/* Grouped thousands would leave some numbers with no point; three decimals leave none. */
static bool all_have_points(const Preview *preview, int first, int column)
{
    int points = 0;
    for (int r = first; r < preview->count; r++) {
        Field field = preview_field(preview, r, column);
        if (memchr(field.text, '.', field.size))
            points++;
        else if (!field_tells_nothing(field))
            return false;
    }
    return points > 0;
}

Guesses marks_survey(const Preview *preview, int first, char *marks, int columns, bool *shown)
{
    bool points = false, commas = false;
    for (int c = 0; c < columns; c++) {
        marks[c] = shown_mark(preview, first, c);
        points |= marks[c] == '.';
        commas |= marks[c] == ',';
    }
    *shown = points || commas;
    if (points != commas)
        return points ? (Guesses){'.', '.'} : (Guesses){',', ','};
    if (preview->separator == ',')
        return (Guesses){'.', points ? 0 : '.'};
    if (points)
        return (Guesses){0};
    for (int c = 0; c < columns; c++)
        if (all_have_points(preview, first, c))
            marks[c] = '.';
    return (Guesses){preview->separator == ' ' ? '.' : 0, preview->separator == ';' ? ',' : 0};
}

double marks_read(Guesses guesses, Field field, char *mark)
{
    double value, with_comma;
    if (field_is_missing(field))
        return NAN;
    if (!field_may_be_number(field))
        return INFINITY;
    if (!*mark)
        *mark = field_mark(field);
    if (!*mark) {
        if (!field_number(field, '.', &value) || !field_number(field, ',', &with_comma))
            return INFINITY;
        if (value == with_comma)
            return value;
        *mark = (char)(memchr(field.text, ',', field.size) ? guesses.for_comma : guesses.for_point);
    }
    return *mark && field_number(field, *mark, &value) ? value : INFINITY;
}
