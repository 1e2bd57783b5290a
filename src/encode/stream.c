#include "encode/stream.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "table/target.h"

#include <math.h>

RowStream stream_open(const Encoding *encoding, Reader *reader)
{
    Heading heading = {reader->name, &reader->names, reader->headed};
    RowStream row_stream = {reader, coder_new(encoding, heading),
                            .numeric = NEW(bool, reader->columns)};
    for (int i = 0; i < encoding->inputs; i++)
        row_stream.numeric[row_stream.coder.input_places[i]] = !encoding_category(encoding, i);
    return row_stream;
}

void stream_close(RowStream *row_stream)
{
    reader_close(row_stream->reader);
    coder_free(&row_stream->coder);
    free(row_stream->numeric);
    bytes_free(&row_stream->text);
}

static int category_in(RowStream *row_stream, int column)
{
    const Encoding *encoding = row_stream->coder.encoding;
    const Reader *reader = row_stream->reader;
    int place = row_stream->coder.places[column];
    if (isnan(reader->row.values[place]))
        return -1;
    const char *text = field_text(reader->row.fields[place], &row_stream->text);
    int category = words_match(&encoding->sources[column].categories, text, row_stream->text.size);
    if (category < 0 && !row_stream->noticed)
        notice("%s:%ld: the model has no category \"%.60s\" in %s: this and any other unseen "
               "category counts as a gap",
               reader->name, reader->line, text, encoding->names.texts[column]);
    row_stream->noticed |= category < 0;
    return category;
}

/* Whether the latest row has a label such as "Total", and the model knows no such category. */
static bool holds_totals(const RowStream *row_stream)
{
    const Coder *coder = &row_stream->coder;
    int place = reader_summary_column(row_stream->reader);
    if (place < 0 || (coder->target_count > 0 && place == coder->targets[0]))
        return false;
    Field label = row_stream->reader->row.fields[place];
    for (int k = 0; k < coder->wordy_count; k++)
        if (coder->places[coder->wordy[k]] == place)
            return words_match(&coder->encoding->sources[coder->wordy[k]].categories, label.text,
                               label.size) < 0;
    return true;
}

static bool next_row(RowStream *row_stream)
{
    Reader *reader = row_stream->reader;
    while (reader_next(reader)) {
        if (!holds_totals(row_stream))
            return true;
        notice("%s:%ld: passed over, as a row of totals", reader->name, reader->line);
    }
    return false;
}

bool stream_next(RowStream *row_stream, float *x)
{
    const Record *row = &row_stream->reader->row;
    const Coder *coder = &row_stream->coder;
    if (!next_row(row_stream))
        return false;
    for (int i = 0; i < row->other_count; i++)
        if (row_stream->numeric[row->others[i]] && isinf(row->values[row->others[i]]))
            reader_refuse_word(row_stream->reader, row->others[i], "");
    code_numbers(coder, row->values, x);
    for (int k = 0; k < coder->wordy_count; k++)
        code_category(coder->encoding, coder->wordy[k], category_in(row_stream, coder->wordy[k]),
                      x);
    return true;
}

static int32_t label_in(RowStream *row_stream)
{
    const Coder *coder = &row_stream->coder;
    const Reader *reader = row_stream->reader;
    if (coder->target_count == 1)
        return isnan(reader->row.values[coder->targets[0]])
                   ? -1
                   : class_match(
                         &coder->encoding->labels,
                         field_text(reader->row.fields[coder->targets[0]], &row_stream->text));
    int label = marked_class(reader->row.values, coder->targets, coder->target_count);
    if (label == MARKED_BADLY)
        fail("%s:%ld: the target's columns do not have one 1 among 0s", reader->name, reader->line);
    return label;
}

/* Fill in the target of the dataset's next row, and return whether it is free of gaps. */
static bool read_target(RowStream *row_stream, Dataset *data)
{
    const Coder *coder = &row_stream->coder;
    const double *cells = row_stream->reader->row.values;
    bool whole = true;
    for (int k = 0; k < coder->target_count; k++) {
        if (data->values && isinf(cells[coder->targets[k]]))
            reader_refuse_word(row_stream->reader, coder->targets[k], "");
        whole &= !isnan(cells[coder->targets[k]]);
    }
    if (data->labels)
        data->labels[data->rows] = label_in(row_stream);
    if (data->values)
        code_quantities(coder, cells, data->values + (size_t)data->rows * (size_t)data->outputs);
    return whole;
}

static void make_room(const RowStream *row_stream, Dataset *data, size_t rows)
{
    table_check_size(row_stream->reader->name, data->rows, data->inputs);
    RESIZE(data->x, rows * (size_t)data->inputs);
    if (row_stream->coder.target_count > 0 && row_stream->coder.encoding->classifies)
        RESIZE(data->labels, rows);
    else if (row_stream->coder.target_count > 0)
        RESIZE(data->values, rows * (size_t)data->outputs);
}

static Dataset load(const Encoding *encoding, Bytes text, const char *name, int32_t **numbers)
{
    RowStream row_stream = stream_open(encoding, reader_of_text(text, name, &encoding->names));
    if (numbers && row_stream.coder.target_count == 0)
        fail("%s: rows to test on need the target's column", name);
    Dataset data = {.inputs = encoding->inputs, .outputs = encoding->outputs, .encoding = encoding};
    for (int capacity = 0, number = 1;; data.rows += read_target(&row_stream, &data) || !numbers) {
        if (data.rows == capacity) {
            make_room(&row_stream, &data, (size_t)(capacity += capacity / 2 + 16));
            if (numbers)
                RESIZE(*numbers, capacity);
        }
        if (!stream_next(&row_stream, data.x + (size_t)data.rows * (size_t)data.inputs))
            break;
        if (numbers)
            (*numbers)[data.rows] = number++;
    }
    stream_close(&row_stream);
    if (numbers && data.rows == 0)
        fail("%s: there is no row with a target to test on", name);
    int unknown = 0;
    for (int r = 0; numbers && data.labels && r < data.rows; r++)
        unknown += data.labels[r] < 0;
    if (unknown > 0)
        notice("%s: %d of the %d rows have a class that no training row has, and count as wrong",
               name, unknown, data.rows);
    dataset_features_from_inputs(&data);
    return data;
}

Dataset stream_load(const Encoding *encoding, const char *path, Team *team)
{
    return load(encoding, reader_fetch(path, team), input_name(path), NULL);
}

Dataset stream_parse_test(const Encoding *encoding, const Bytes *text, const char *name,
                          int32_t **row_numbers)
{
    Bytes copy = {0};
    int32_t *numbers = NULL;
    bytes_append(&copy, text->data, text->size);
    Dataset data = load(encoding, copy, name, &numbers);
    if (row_numbers)
        *row_numbers = numbers;
    else
        free(numbers);
    return data;
}

Dataset stream_load_test(const Encoding *encoding, const char *path, Team *team)
{
    Bytes text = reader_fetch(path, team);
    Dataset data = stream_parse_test(encoding, &text, input_name(path), NULL);
    bytes_free(&text);
    return data;
}
