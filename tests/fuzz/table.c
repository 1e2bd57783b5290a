/* Any bytes as a table: load it, learn an encoding, feed it the same rows, and save it. */
#include "harness/harness.h"

#include "base/memory.h"
#include "encode/holdout.h"
#include "encode/stream.h"

/* The input's size chooses among them. */
static const TableOptions choices[] = {
    {0},
    {.categorical = "1", .numeric = "2", .group = "0"},
    {.target = "1"},
    {.regression = true, .excluded = "2"},
    {.group = "1:_"},
    {.target = "2-3", .group = "1"},
    {.target = "class", .excluded = "a,b"},
};

static void stream_rows(const Encoding *encoding, Bytes text)
{
    Dataset data = code_blank(encoding, 1);
    RowStream row_stream = stream_open(encoding, reader_of_text(text, "rows", &encoding->names));
    while (stream_next(&row_stream, &data, 0))
        continue;
    stream_close(&row_stream);
    dataset_free(&data);
}

static void save_and_load(Encoding *encoding)
{
    Bytes text = {0};
    Archive archive = archive_writer(&text);
    encoding_archive(&archive, encoding);
    archive = archive_reader(&text, "encoding");
    encoding_free(encoding_archive(&archive, NULL));
    bytes_free(&text);
}

void fuzz_one(Bytes input)
{
    Bytes copy = {0};
    bytes_append(&copy, input.data, input.size);
    LabelledTable labelled = labelled_parse(input, "table", &choices[copy.size % LENGTH(choices)]);
    Holdout holdout = holdout_choose(&labelled, 0, true);
    Dataset train;
    Encoding *encoding =
        encoding_fit(&labelled, holdout.order, (labelled.rows + 1) / 2, VIEW_BOTH, &train);
    dataset_free(&train);
    bool feeds = copy.size % 2;
    if (feeds)
        stream_rows(encoding, copy);
    else
        bytes_free(&copy);
    fuzz_forbid_refusal();
    Dataset data = encoding_apply(encoding, &labelled, NULL, labelled.rows);
    save_and_load(encoding);
    dataset_free(&data);
    encoding_free(encoding);
    free(holdout.order);
    labelled_free(&labelled);
}
