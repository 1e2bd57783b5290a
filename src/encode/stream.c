#include "encode/stream.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "table/spellings.h"
#include "table/target.h"

#include <float.h>
#include <math.h>

enum { MOST_NOTICES = 5 };

RowStream stream_open(const Encoding *encoding, Reader *reader)
{
    Coder coder = coder_new(encoding, (Heading){reader->name, &reader->names, reader->headed});
    Monitor *monitors = NEW(Monitor, coder.needed_count);
    for (int k = 0; k < coder.needed_count; k++) {
        int column = coder.needed[k];
        const Source *source = &encoding->sources[column];
        if (source->format.type == CELLS_NUMBERS)
            reader_expect(reader, coder.places[column], source->low, source->high);
        double margin = source->high > source->low ? (source->high - source->low) / 2 : INFINITY;
        monitors[k] = (Monitor){column, coder.places[column], source->format.type == CELLS_NUMBERS,
                                .low = MAX(source->low - margin, -DBL_MAX),
                                .high = MIN(source->high + margin, DBL_MAX)};
    }
    return (RowStream){reader, coder, .monitors = monitors, .label_place = -1};
}

static double category_in(RowStream *stream, int column)
{
    const Encoding *encoding = stream->coder.encoding;
    const Source *source = &encoding->sources[column];
    const Reader *reader = stream->reader;
    const char *text =
        format_category(&source->format, reader, stream->coder.places[column], &stream->text);
    if (!text)
        return NAN;
    int category = spelling_match(&source->categories, text, stream->text.size);
    if (category < 0 && !stream->noticed)
        notice("%s:%ld: the model has no category \"%.60s\" in %s: this and any other unseen "
               "category counts as an average one",
               reader->name, reader->line, text, encoding->names.texts[column]);
    stream->noticed |= category < 0;
    return category < 0 ? UNSEEN : category;
}

static double value_in(RowStream *stream, int column)
{
    return format_value(&stream->coder.encoding->sources[column].format, stream->reader,
                        stream->coder.places[column]);
}

static double monitored_cell(RowStream *stream, Monitor *monitor)
{
    bool categories =
        format_has_categories(&stream->coder.encoding->sources[monitor->column].format);
    double cell =
        categories ? category_in(stream, monitor->column) : value_in(stream, monitor->column);
    monitor->missing += isnan(cell) != 0;
    monitor->strange += categories ? cell == UNSEEN : cell < monitor->low || cell > monitor->high;
    return cell;
}

/* Whether the latest row has a label such as "Total", and the model knows no such category. */
static bool holds_totals(RowStream *stream)
{
    const Coder *coder = &stream->coder;
    int place = reader_summary_column(stream->reader);
    if (place < 0 || (coder->target_count > 0 && place == coder->places[coder->targets[0]]))
        return false;
    Field label = stream->reader->row.fields[place];
    for (int k = 0; k < coder->needed_count; k++)
        if (coder->places[coder->needed[k]] == place)
            return words_match(&coder->encoding->sources[coder->needed[k]].categories, label.text,
                               label.size) < 0;
    /* Of other columns it knows nothing. As in training, a label among the rows is a value. */
    if (place != stream->label_place &&
        (stream->rows == 0 || stream->reader->by_line || !reader_is_near_end(stream->reader)))
        stream->label_place = place;
    return place != stream->label_place;
}

static bool next_row(RowStream *stream)
{
    Reader *reader = stream->reader;
    while (reader_next(reader)) {
        if (!holds_totals(stream))
            return true;
        notice("%s:%ld: passed over, as a row of totals", reader->name, reader->line);
    }
    return false;
}

bool stream_next(RowStream *stream, Dataset *data, int row)
{
    const Coder *coder = &stream->coder;
    if (!next_row(stream))
        return false;
    const double *values = stream->reader->row.values;
    double *cells = coder->cells;
    for (Monitor *monitor = stream->monitors, *end = monitor + coder->needed_count; monitor < end;
         monitor++) {
        double value = values[monitor->place];
        bool usual = monitor->plain && value >= monitor->low && value <= monitor->high;
        cells[monitor->column] = usual ? value : monitored_cell(stream, monitor);
    }
    stream->rows++;
    code_row(coder, data, row);
    return true;
}

/* Append how a column of the rows so far is unlike what training saw, if it is. */
static void describe_oddity(const Source *source, const Monitor *monitor, int64_t rows, Bytes *text)
{
    int64_t present = rows - monitor->missing;
    bool far = source->high > source->low && 2 * monitor->strange > present;
    if (present == 0 && pow(source->missing, (double)rows) < 0.01)
        bytes_puts(text, "is missing in every row");
    else if (format_has_categories(&source->format) && present > 1 && monitor->strange == present)
        bytes_puts(text, "has none of the categories that the model knows");
    else if (far && source->format.type == CELLS_DATES)
        bytes_puts(text, "is mostly far outside the dates that the model was trained on");
    else if (far)
        bytes_printf(text,
                     "is mostly far outside the %.4g to %.4g that the model was trained on: is it "
                     "in another unit?",
                     source->low, source->high);
}

void stream_close(RowStream *stream)
{
    const Coder *coder = &stream->coder;
    int odd_columns = 0;
    for (int k = 0; k < coder->needed_count; k++) {
        int column = coder->needed[k];
        bytes_resize(&stream->text, 0);
        describe_oddity(&coder->encoding->sources[column], &stream->monitors[k], stream->rows,
                        &stream->text);
        if (stream->text.size > 0 && ++odd_columns <= MOST_NOTICES)
            notice("%s: the column %s %s", stream->reader->name,
                   coder->encoding->names.texts[column], stream->text.data);
    }
    if (odd_columns > MOST_NOTICES)
        notice("%s: in all, %d columns are unlike those of training", stream->reader->name,
               odd_columns);
    reader_close(stream->reader);
    coder_free(&stream->coder);
    free(stream->monitors);
    bytes_free(&stream->text);
}

/* A file that is being read whole. */
typedef struct {
    RowStream stream;
    Dataset data;
    int capacity, strangers; /* rows of classes that the encoding lacks */
    char *stranger;          /* the first of their labels */
} Loader;

static void make_room(Loader *loader)
{
    Dataset *data = &loader->data;
    table_check_size(loader->stream.reader->name, data->rows, MAX(data->inputs, data->features));
    ptrdiff_t rows = loader->capacity += loader->capacity / 2 + 16;
    if (data->x)
        RESIZE(data->x, rows * data->inputs);
    if (data->cells)
        RESIZE(data->cells, rows * data->features);
    if (loader->stream.coder.target_count > 0 && data->encoding->classifies)
        RESIZE(data->labels, rows);
    else if (loader->stream.coder.target_count > 0)
        RESIZE(data->values, rows * data->outputs);
}

/* These fill in the target of the data's next row, and return whether it is there. */
static bool read_label(Loader *loader)
{
    RowStream *stream = &loader->stream;
    const Encoding *encoding = stream->coder.encoding;
    int column = stream->coder.targets[0];
    const char *text = format_category(&encoding->sources[column].format, stream->reader,
                                       stream->coder.places[column], &stream->text);
    int label = loader->data.labels[loader->data.rows] =
        text ? class_match(&encoding->labels, text) : -1;
    if (text && label < 0 && loader->strangers++ == 0)
        loader->stranger = text_copy(text);
    return text != NULL;
}

static bool read_numbers(Loader *loader)
{
    const Coder *coder = &loader->stream.coder;
    const Reader *reader = loader->stream.reader;
    Dataset *data = &loader->data;
    bool whole = true;
    for (int k = 0; k < coder->target_count; k++) {
        double value = coder->cells[coder->targets[k]] =
            value_in(&loader->stream, coder->targets[k]);
        if (isinf(value))
            reader_refuse(reader, coder->places[coder->targets[k]], "is no target",
                          ": leave the cell empty");
        whole &= !isnan(value);
    }
    if (data->values)
        code_targets(coder, data, data->rows);
    if (data->labels && (data->labels[data->rows] = marked_class(
                             coder->cells, coder->targets, coder->target_count)) == MARKED_BADLY)
        fail("%s:%ld: the target's columns do not have one 1 among 0s", reader->name, reader->line);
    return whole;
}

static void check_test(const Loader *loader, const char *name)
{
    const Dataset *data = &loader->data;
    if (data->rows == 0)
        fail("%s: there is no row with a target to test on", name);
    Bytes notes = {0};
    if (loader->strangers > 0)
        untrained_check(&notes, name, loader->strangers, data->rows, loader->stranger,
                        data->encoding->labels.texts[0]);
    if (notes.size > 0)
        notice("%.*s", (int)notes.size - 3, notes.data + 2);
    bytes_free(&notes);
}

static Dataset load(const Encoding *encoding, const char *path, Team *team, bool testing)
{
    const char *name = input_name(path);
    Reader *reader = reader_of_table(path, team, &encoding->names);
    Loader loader = {.stream = stream_open(encoding, reader), .data = code_blank(encoding, 0)};
    Dataset *data = &loader.data;
    int targets = loader.stream.coder.target_count;
    if (testing && targets == 0)
        fail("%s: rows to test on need the target's column", name);
    for (make_room(&loader); stream_next(&loader.stream, data, data->rows);) {
        bool has_target =
            data->labels && targets == 1 ? read_label(&loader) : read_numbers(&loader);
        data->rows += has_target || !testing;
        if (data->rows == loader.capacity)
            make_room(&loader);
    }
    if (testing)
        check_test(&loader, name);
    stream_close(&loader.stream);
    free(loader.stranger);
    return loader.data;
}

Dataset stream_load(const Encoding *encoding, const char *path, Team *team)
{
    return load(encoding, path, team, false);
}

Dataset stream_load_test(const Encoding *encoding, const char *path, Team *team)
{
    return load(encoding, path, team, true);
}
