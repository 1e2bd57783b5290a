/* Any bytes as a table: load it, learn an encoding, feed it the same rows, and save it. */
#include "harness/harness.h"

#include "base/memory.h"
#include "table/feed.h"
#include "table/holdout.h"

/* The input's size chooses among them. */
static const SampleOptions choices[] = {
    {0},
    {.classes_only = true},
    {.target = "1"},
    {.quantity = true, .excluded = "2"},
    {.group = "1:_"},
    {.target = "2-3", .group = "1"},
    {.target = "class", .excluded = "a,b"},
};

static void feed_rows(const Encoding *encoding, Bytes text)
{
    float *x = NEW(float, encoding->inputs);
    Feed feed = feed_open(encoding, reader_of_text(text, "rows", &encoding->names));
    while (feed_next(&feed, x))
        continue;
    feed_close(&feed);
    free(x);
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
    Sample sample = sample_parse(input, "table", &choices[copy.size % LENGTH(choices)]);
    Holdout holdout = holdout_choose(&sample);
    Encoding *encoding = encoding_learn(&sample, holdout.order, (sample.rows + 1) / 2);
    bool feeds = copy.size % 2;
    if (feeds)
        feed_rows(encoding, copy);
    else
        bytes_free(&copy);
    fuzz_forbid_refusal();
    Dataset data = encoding_apply(encoding, &sample, NULL, sample.rows);
    save_and_load(encoding);
    dataset_free(&data);
    encoding_free(encoding);
    free(holdout.order);
    sample_free(&sample);
}
