#include "csv/format.h"

#include "csv/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const type_names[] = {"numbers",  "categories", "literals", "dates",
                                         "booleans", "ticks",      NULL};

static double number_value(const ColumnFormat *format, Reader *reader, int column)
{
    Field field = reader->row.fields[column];
    Affix affix;
    char bare[BARE_SIZE];
    if (field.size >= 4 && field_truth(field) >= 0)
        return field_truth(field);
    if (affix_is_empty(&format->affix) || !affix_split(field, &affix, bare))
        reader_refuse_word(reader, column);
    if (!affix_same(&affix, &format->affix))
        reader_refuse(reader, column, "lacks the currency or unit of the column: ",
                      *format->affix.prefix ? format->affix.prefix : format->affix.suffix);
    double value =
        marks_read(reader->guesses[column], text_field(bare), &reader->row.marks[column]);
    if (isinf(value))
        reader_refuse(reader, column, "leaves its decimal mark in doubt",
                      ": save the numbers with one mark and no thousands separator");
    return value;
}

/* The first cell that needs an order settles it for the rest, which must then keep to it. */
static double date_value(const ColumnFormat *format, Reader *reader, int column)
{
    Field field = reader->row.fields[column];
    DateOrder *order = &reader->orders[column];
    DateSurvey survey = {0};
    double days;
    if (date_read_iso(field, &days) || date_of_number(reader->row.values[column], &days))
        return days;
    if (!*order && date_survey(&survey, field) && survey.ordered > 0)
        *order = survey.valid[format->order] > 0 ? format->order : date_order(&survey);
    if (date_read(field, *order, &days))
        return days;
    reader_refuse(reader, column,
                  !date_survey(&survey, field) ? "is no date, in a column of dates"
                  : *order                     ? "does not have the order of the other dates"
                                               : "may have the day or the month first",
                  ": write dates as in 2024-01-31");
}

double format_value(const ColumnFormat *format, Reader *reader, int column)
{
    Field field = reader->row.fields[column];
    double value = reader->row.values[column];
    bool word = isinf(value) && !field_stand_in(field, &value);
    if (format->type == CELLS_TICKS)
        return word ? field_truth(field) != 0 : fabs(value) > 0;
    if (isnan(value))
        return NAN;
    if (format->type == CELLS_BOOLEANS)
        return value == 0 || value == 1 ? value
               : field_truth(field) < 0 ? (double)NAN
                                        : field_truth(field);
    if (format->type == CELLS_DATES && (word || isfinite(value)))
        return date_value(format, reader, column);
    return word ? number_value(format, reader, column) : value;
}

bool format_is_missing(const ColumnFormat *format, const Reader *reader, int column)
{
    Field field = reader->row.fields[column];
    return isnan(reader->row.values[column]) &&
           (format->type != CELLS_LITERALS || field.size == 0 || *field.text == '?');
}

const char *format_category(const ColumnFormat *format, const Reader *reader, int column,
                            Bytes *buffer)
{
    return format_is_missing(format, reader, column)
               ? NULL
               : field_text(reader->row.fields[column], buffer);
}

static void affix_archive(Archive *archive, char part[AFFIX_SIZE])
{
    char *text = archive->reading ? NULL : part;
    archive_text(archive, &text);
    if (!archive->reading)
        return;
    size_t size = strlen(text);
    if (size >= AFFIX_SIZE)
        archive_fail(archive, "a currency or unit is too long");
    memcpy(part, text, size + 1);
    free(text);
}

void format_archive(Archive *archive, ColumnFormat *format)
{
    int type = (int)format->type, order = (int)format->order;
    archive_choice(archive, &type, type_names);
    if (type == CELLS_DATES)
        archive_choice(archive, &order, date_order_names);
    if (type == CELLS_NUMBERS) {
        affix_archive(archive, format->affix.prefix);
        affix_archive(archive, format->affix.suffix);
    }
    format->type = (CellType)type;
    format->order = (DateOrder)order;
}
