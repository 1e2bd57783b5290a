#include "table/feed.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "table/target.h"

#include <math.h>

Feed feed_open(const Encoding *encoding, Reader *reader)
{
    Heading heading = {reader->name, &reader->names, reader->headed};
    Feed feed = {reader, coder_new(encoding, heading), .numeric = NEW(bool, reader->columns)};
    for (int i = 0; i < encoding->inputs; i++)
        feed.numeric[feed.coder.input_places[i]] = !encoding_category(encoding, i);
    return feed;
}

void feed_close(Feed *feed)
{
    reader_close(feed->reader);
    coder_free(&feed->coder);
    free(feed->numeric);
    bytes_free(&feed->text);
}

static int category_in(Feed *feed, int column)
{
    const Encoding *encoding = feed->coder.encoding;
    const Reader *reader = feed->reader;
    int place = feed->coder.places[column];
    if (isnan(reader->row.values[place]))
        return -1;
    const char *text = field_text(reader->row.fields[place], &feed->text);
    int category = words_match(&encoding->sources[column].categories, text, feed->text.size);
    if (category < 0 && !feed->noticed)
        notice("%s:%ld: the model has no category \"%.60s\" in %s: this and any other unseen "
               "category counts as a gap",
               reader->name, reader->line, text, encoding->names.texts[column]);
    feed->noticed |= category < 0;
    return category;
}

/* Whether the latest row has a label such as "Total", and the model knows no such category. */
static bool holds_totals(const Feed *feed)
{
    const Coder *coder = &feed->coder;
    int place = reader_summary_column(feed->reader);
    if (place < 0 || (coder->target_count > 0 && place == coder->targets[0]))
        return false;
    Field label = feed->reader->row.fields[place];
    for (int k = 0; k < coder->wordy_count; k++)
        if (coder->places[coder->wordy[k]] == place)
            return words_match(&coder->encoding->sources[coder->wordy[k]].categories, label.text,
                               label.size) < 0;
    return true;
}

static bool next_row(Feed *feed)
{
    Reader *reader = feed->reader;
    while (reader_next(reader)) {
        if (!holds_totals(feed))
            return true;
        notice("%s:%ld: passed over, as a row of totals", reader->name, reader->line);
    }
    return false;
}

bool feed_next(Feed *feed, float *x)
{
    const Record *row = &feed->reader->row;
    const Coder *coder = &feed->coder;
    if (!next_row(feed))
        return false;
    for (int i = 0; i < row->other_count; i++)
        if (feed->numeric[row->others[i]] && isinf(row->values[row->others[i]]))
            reader_refuse_word(feed->reader, row->others[i], "");
    code_numbers(coder, row->values, x);
    for (int k = 0; k < coder->wordy_count; k++)
        code_category(coder->encoding, coder->wordy[k], category_in(feed, coder->wordy[k]), x);
    return true;
}

static int32_t label_in(Feed *feed)
{
    const Coder *coder = &feed->coder;
    const Reader *reader = feed->reader;
    if (coder->target_count == 1)
        return isnan(reader->row.values[coder->targets[0]])
                   ? -1
                   : class_match(&coder->encoding->labels,
                                 field_text(reader->row.fields[coder->targets[0]], &feed->text));
    int label = marked_class(reader->row.values, coder->targets, coder->target_count);
    if (label == MARKED_BADLY)
        fail("%s:%ld: the target's columns do not have one 1 among 0s", reader->name, reader->line);
    return label;
}

/* Fill in the target of the dataset's next row, and return whether it is free of gaps. */
static bool read_target(Feed *feed, Dataset *data)
{
    const Coder *coder = &feed->coder;
    const double *cells = feed->reader->row.values;
    bool whole = true;
    for (int k = 0; k < coder->target_count; k++) {
        if (data->values && isinf(cells[coder->targets[k]]))
            reader_refuse_word(feed->reader, coder->targets[k], "");
        whole &= !isnan(cells[coder->targets[k]]);
    }
    if (data->labels)
        data->labels[data->rows] = label_in(feed);
    if (data->values)
        code_quantities(coder, cells, data->values + (size_t)data->rows * (size_t)data->outputs);
    return whole;
}

static void make_room(const Feed *feed, Dataset *data, size_t rows)
{
    table_check_size(feed->reader->name, data->rows, data->inputs);
    RESIZE(data->x, rows * (size_t)data->inputs);
    if (feed->coder.target_count > 0 && feed->coder.encoding->classifies)
        RESIZE(data->labels, rows);
    else if (feed->coder.target_count > 0)
        RESIZE(data->values, rows * (size_t)data->outputs);
}

static Dataset load(const Encoding *encoding, const char *path, Team *team, bool testing)
{
    const char *name = input_name(path);
    Feed feed =
        feed_open(encoding, reader_of_text(reader_fetch(path, team), name, &encoding->names));
    if (testing && feed.coder.target_count == 0)
        fail("%s: rows to test on need the target's column", name);
    Dataset data = {.inputs = encoding->inputs, .outputs = encoding->outputs};
    for (int capacity = 0;; data.rows += read_target(&feed, &data) || !testing) {
        if (data.rows == capacity)
            make_room(&feed, &data, (size_t)(capacity += capacity / 2 + 16));
        if (!feed_next(&feed, data.x + (size_t)data.rows * (size_t)data.inputs))
            break;
    }
    feed_close(&feed);
    if (testing && data.rows == 0)
        fail("%s: there is no row with a target to test on", name);
    int unknown = 0;
    for (int r = 0; testing && data.labels && r < data.rows; r++)
        unknown += data.labels[r] < 0;
    if (unknown > 0)
        notice("%s: %d of the %d rows have a class that no training row has, and count as wrong",
               name, unknown, data.rows);
    return data;
}

Dataset feed_load(const Encoding *encoding, const char *path, Team *team)
{
    return load(encoding, path, team, false);
}

Dataset feed_load_test(const Encoding *encoding, const char *path, Team *team)
{
    return load(encoding, path, team, true);
}
