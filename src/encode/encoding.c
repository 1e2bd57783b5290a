#include "encode/encoding.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const role_names[] = {"input", "target", "unused", NULL};

Encoding *encoding_new(int columns, int inputs, int outputs)
{
    Encoding *encoding = NEW(Encoding, 1);
    *encoding = (Encoding){
        .inputs = inputs,
        .outputs = outputs,
        .columns = columns,
        .sources = NEW(Source, columns),
        .column_of = NEW(int32_t, inputs),
        .input_scales = NEW(Scale, inputs),
        .output_scales = NEW(Scale, outputs),
    };
    return encoding;
}

Encoding *encoding_identity(int inputs, int outputs)
{
    Encoding *encoding = encoding_new(inputs + outputs, inputs, outputs);
    encoding->headed = true;
    char name[16];
    for (int i = 0; i < inputs; i++) {
        words_add(&encoding->names, name, (size_t)snprintf(name, sizeof name, "i%d", i + 1));
        encoding->sources[i] = (Source){.role = ROLE_INPUT, .first = i, .width = 1};
        encoding->column_of[i] = i;
        encoding->input_scales[i].spread = 1;
    }
    for (int o = 0; o < outputs; o++) {
        size_t size = (size_t)snprintf(name, sizeof name, "o%d", o + 1);
        words_add(&encoding->names, name, size);
        words_add(&encoding->labels, name, size);
        encoding->sources[inputs + o].role = ROLE_TARGET;
        encoding->output_scales[o].spread = 1;
    }
    return encoding;
}

void encoding_free(Encoding *encoding)
{
    if (!encoding)
        return;
    for (int c = 0; c < encoding->columns; c++)
        words_free(&encoding->sources[c].categories);
    words_free(&encoding->names);
    words_free(&encoding->labels);
    free(encoding->sources);
    free(encoding->column_of);
    free(encoding->input_scales);
    free(encoding->output_scales);
    free(encoding);
}

const char *encoding_category(const Encoding *encoding, int input)
{
    const Source *source = &encoding->sources[encoding->column_of[input]];
    int category = input - source->first + source_unmarked(source);
    return source->categories.count ? source->categories.texts[category] : NULL;
}

void encoding_input_name(const Encoding *encoding, int input, Bytes *name)
{
    const char *category = encoding_category(encoding, input);
    bytes_puts(name, encoding->names.texts[encoding->column_of[input]]);
    if (category)
        bytes_printf(name, "=%s", category);
}

bool input_is_numeric(const Encoding *encoding, int input)
{
    return !encoding || !encoding_category(encoding, input);
}

static void word_archive(Archive *archive, Words *words, int number)
{
    char *text = archive->reading ? NULL : words->texts[number];
    archive_text(archive, &text);
    if (!archive->reading)
        return;
    if (words_add(words, text, strlen(text)) != number)
        archive_fail(archive, "this name is there twice");
    free(text);
}

static void scale_archive(Archive *archive, Scale *scale)
{
    archive_double(archive, &scale->centre);
    archive_double(archive, &scale->spread);
    if (archive->reading && !(isfinite(scale->centre) && isnormal(scale->spread)))
        archive_fail(archive, "a scale needs a finite centre and spread, and a spread above 0");
}

/* The lines of a column that gives inputs. */
static void inputs_archive(Archive *archive, Encoding *encoding, int column, int categories)
{
    Source *source = &encoding->sources[column];
    int unmarked = categories == 2;
    if (categories > 0 && source->width != categories - unmarked)
        archive_fail(archive, "the column's inputs do not fit its categories");
    if (categories == 0 && source->width > 1)
        archive_fail(archive, "a column of numbers gives one input");
    for (int k = -unmarked; k < source->width; k++) {
        archive_tag(archive, categories ? "category" : "number");
        if (categories)
            word_archive(archive, &source->categories, k + unmarked);
        if (k >= 0) {
            scale_archive(archive, &encoding->input_scales[source->first + k]);
            encoding->column_of[source->first + k] = column;
        }
    }
}

static void columns_archive(Archive *archive, Encoding *encoding)
{
    int inputs = 0, targets = 0;
    for (int c = 0; c < encoding->columns; c++) {
        Source *source = &encoding->sources[c];
        int role = (int)source->role, categories = source->categories.count;
        archive_tag(archive, "column");
        word_archive(archive, &encoding->names, c);
        archive_choice(archive, &role, role_names);
        source->role = (Role)role;
        targets += role == ROLE_TARGET;
        if (role != ROLE_INPUT)
            continue;
        source->first = inputs;
        archive_int(archive, &source->width, 0, encoding->inputs - inputs);
        archive_int(archive, &categories, 0, encoding->inputs + 1);
        inputs_archive(archive, encoding, c, categories);
        inputs += source->width;
    }
    bool one_class_column = encoding->classifies && targets == 1;
    if (inputs != encoding->inputs || (targets != encoding->outputs && !one_class_column))
        archive_fail(archive, "the columns do not add up to the model's inputs and outputs");
}

Encoding *encoding_archive(Archive *archive, Encoding *encoding)
{
    Encoding head = archive->reading ? (Encoding){0} : *encoding;
    archive_tag(archive, "encoding");
    archive_int(archive, &head.columns, 1, 2 * INPUT_LIMIT);
    archive_int(archive, &head.inputs, 1, INPUT_LIMIT);
    archive_int(archive, &head.outputs, 1, INPUT_LIMIT);
    archive_expect(archive, 4.0 * (head.columns + head.inputs + head.outputs));
    if (archive->reading)
        encoding = encoding_new(head.columns, head.inputs, head.outputs);
    archive_bool(archive, &encoding->headed);
    archive_bool(archive, &encoding->classifies);
    columns_archive(archive, encoding);
    for (int o = 0; o < encoding->outputs; o++) {
        archive_tag(archive, encoding->classifies ? "class" : "quantity");
        word_archive(archive, &encoding->labels, o);
        if (!encoding->classifies)
            scale_archive(archive, &encoding->output_scales[o]);
    }
    return encoding;
}
