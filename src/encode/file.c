/* An encoding's lines in a model file. See brood-model(5). */
#include "base/memory.h"
#include "encode/encoding.h"

#include <math.h>
#include <string.h>

static const char *const role_names[] = {"input", "target", "unused", NULL};
static const char *const term_names[] = {"number",    "binary",    "ramp", "missing",
                                         "indicator", "statistic", NULL};

static void require(const Archive *archive, bool holds, const char *cause)
{
    if (archive->reading && !holds)
        archive_fail(archive, cause);
}

static void word_archive(Archive *archive, Words *words, int number)
{
    char *text = archive->reading ? NULL : words->texts[number];
    archive_text(archive, &text);
    if (!archive->reading)
        return;
    require(archive, words_add(words, text, strlen(text)) == number, "this name is there twice");
    free(text);
}

static void scale_archive(Archive *archive, Scale *scale)
{
    archive_double(archive, &scale->centre);
    archive_double(archive, &scale->spread);
    require(archive, isfinite(scale->centre) && isnormal(scale->spread),
            "a scale needs a finite centre and spread, and a spread above 0");
}

/* In format 1, a column's lines are its inputs. Of just two categories, the first has none. */
static void read_format1_column(Archive *archive, Encoding *encoding, int column, int *inputs)
{
    Source *source = &encoding->sources[column];
    int width, categories;
    archive_int(archive, &width, 0, encoding->inputs - *inputs);
    archive_int(archive, &categories, 0, encoding->inputs + 1);
    int unmarked = categories == 2;
    require(archive, categories ? width == categories - unmarked : width <= 1,
            "the column's inputs do not fit its categories");
    source->needed = width > 0;
    source->format.type = categories ? CELLS_CATEGORIES : CELLS_NUMBERS;
    for (int k = 0; k < width + unmarked; k++) {
        archive_tag(archive, categories ? "category" : "number");
        if (categories)
            word_archive(archive, &source->categories, k);
        if (k < unmarked)
            continue;
        encoding->input_terms[*inputs] = encoding->feature_terms[*inputs] =
            (Term){column, k, categories ? TERM_INDICATOR : TERM_NUMBER};
        scale_archive(archive, &encoding->input_scales[(*inputs)++]);
    }
}

static void ramp_archive(Archive *archive, Ramp *ramp)
{
    for (Knot *knot = ramp->knots; ramp->count > 0 && knot < ramp->knots + ramp->count; knot++) {
        archive_tag(archive, "knot");
        archive_double(archive, &knot->value);
        archive_double(archive, &knot->code);
        require(archive,
                isfinite(knot->value) && isfinite(knot->code) &&
                    (knot == ramp->knots || knot->value > knot[-1].value),
                "knots must be finite, and rise");
    }
}

static void categories_archive(Archive *archive, Source *source, int count)
{
    for (int k = 0; k < count; k++) {
        archive_tag(archive, "category");
        word_archive(archive, &source->categories, k);
        for (int i = 0; i < source->width; i++) {
            float *statistic = &source->statistics[(ptrdiff_t)k * source->width + i];
            archive_floats(archive, statistic, 1);
            require(archive, isfinite(*statistic), "a statistic must be finite");
        }
    }
}

static void source_archive(Archive *archive, Source *source)
{
    int categories = source->categories.count;
    archive_double(archive, &source->missing);
    archive_double(archive, &source->low);
    archive_double(archive, &source->high);
    archive_int(archive, &source->ramp.count, 0, INPUT_LIMIT);
    archive_int(archive, &categories, 0, format_has_categories(&source->format) ? ROW_LIMIT : 0);
    archive_int(archive, &source->width, 0, categories ? STATISTIC_LIMIT : 0);
    archive_expect(archive, 2.0 * source->ramp.count + categories * (source->width + 1.0));
    if (archive->reading && source->ramp.count > 0)
        source->ramp.knots = NEW(Knot, source->ramp.count);
    if (archive->reading && source->width > 0)
        source->statistics = NEW(float, (ptrdiff_t)categories * source->width);
    ramp_archive(archive, &source->ramp);
    categories_archive(archive, source, categories);
}

static void columns_archive(Archive *archive, Encoding *encoding)
{
    int inputs = 0, targets = 0;
    for (int c = 0; c < encoding->columns; c++) {
        Source *source = &encoding->sources[c];
        int role = (int)source->role;
        archive_tag(archive, "column");
        word_archive(archive, &encoding->names, c);
        archive_choice(archive, &role, role_names);
        source->role = (Role)role;
        targets += role == ROLE_TARGET;
        if (role != ROLE_UNUSED && archive->version != 1)
            format_archive(archive, &source->format);
        if (role == ROLE_INPUT && archive->version == 1)
            read_format1_column(archive, encoding, c, &inputs);
        else if (role == ROLE_INPUT)
            source_archive(archive, source);
    }
    require(archive, archive->version != 1 || inputs == encoding->inputs,
            "the columns do not add up to the model's inputs");
    require(archive, targets == encoding->outputs || (encoding->classifies && targets == 1),
            "the targets do not add up to the model's outputs");
}

/* How many keys a column has for terms of a type: none, if it cannot give them. */
static int key_count(const Source *source, TermType type)
{
    bool numbers = !format_has_categories(&source->format);
    const int counts[] = {
        [TERM_NUMBER] = numbers,
        [TERM_BINARY] = numbers,
        [TERM_RAMP] = numbers && source->ramp.count > 1,
        [TERM_MISSING] = 1,
        [TERM_INDICATOR] = source->categories.count,
        [TERM_STATISTIC] = source->width,
    };
    return source->role == ROLE_INPUT ? counts[type] : 0;
}

static void term_archive(Archive *archive, const char *tag, Encoding *encoding, Term *term)
{
    int type = (int)term->type;
    archive_tag(archive, tag);
    archive_int(archive, &term->column, 0, encoding->columns - 1);
    archive_choice(archive, &type, term_names);
    archive_int(archive, &term->key, 0, INT32_MAX);
    term->type = (TermType)type;
    Source *source = &encoding->sources[term->column];
    require(archive, term->key < key_count(source, term->type), "the column has no such term");
    source->needed = true;
}

static void terms_archive(Archive *archive, Encoding *encoding)
{
    archive_tag(archive, "terms");
    archive_double(archive, &encoding->bound);
    archive_bool(archive, &encoding->scaled_features);
    require(archive, encoding->bound > 0 && encoding->bound <= CODED_LIMIT,
            "the bound of the inputs is out of range");
    require(archive, !encoding->scaled_features || encoding->features <= encoding->inputs,
            "there are more copies of inputs than inputs");
    for (int i = 0; i < encoding->inputs; i++) {
        term_archive(archive, "input", encoding, &encoding->input_terms[i]);
        scale_archive(archive, &encoding->input_scales[i]);
    }
    for (int i = 0; i < encoding->features; i++)
        term_archive(archive, "feature", encoding, &encoding->feature_terms[i]);
}

Encoding *encoding_archive(Archive *archive, Encoding *encoding)
{
    Encoding sizes = archive->reading ? (Encoding){0} : *encoding;
    bool format1 = archive->version == 1;
    archive_tag(archive, "encoding");
    archive_int(archive, &sizes.columns, 1, 2 * INPUT_LIMIT);
    archive_int(archive, &sizes.inputs, format1, INPUT_LIMIT);
    if (format1)
        sizes.features = sizes.inputs;
    else
        archive_int(archive, &sizes.features, sizes.inputs == 0, INPUT_LIMIT);
    archive_int(archive, &sizes.outputs, 1, INPUT_LIMIT);
    archive_expect(archive,
                   4.0 * (sizes.columns + MAX(sizes.inputs, sizes.features) + sizes.outputs));
    if (archive->reading)
        encoding = encoding_new(sizes.columns, sizes.inputs, sizes.features, sizes.outputs);
    archive_bool(archive, &encoding->headed);
    archive_bool(archive, &encoding->classifies);
    columns_archive(archive, encoding);
    if (format1)
        encoding->scaled_features = true;
    else
        terms_archive(archive, encoding);
    for (int o = 0; o < encoding->outputs; o++) {
        archive_tag(archive, encoding->classifies ? "class" : "quantity");
        word_archive(archive, &encoding->labels, o);
        if (!encoding->classifies)
            scale_archive(archive, &encoding->output_scales[o]);
    }
    return encoding;
}
