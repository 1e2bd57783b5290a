#include "encode/encoding.h"

#include "base/memory.h"

#include <stdio.h>

Encoding *encoding_new(int columns, int inputs, int features, int outputs)
{
    Encoding *encoding = NEW(Encoding, 1);
    *encoding = (Encoding){
        .columns = columns,
        .inputs = inputs,
        .features = features,
        .outputs = outputs,
        .sources = NEW(Source, columns),
        .input_terms = NEW(Term, inputs),
        .feature_terms = NEW(Term, features),
        .input_scales = NEW(Scale, inputs),
        .bound = CODED_LIMIT,
        .output_scales = NEW(Scale, outputs),
    };
    return encoding;
}

Encoding *encoding_identity(int inputs, int outputs)
{
    Encoding *encoding = encoding_new(inputs + outputs, inputs, inputs, outputs);
    encoding->headed = true;
    char name[16];
    for (int i = 0; i < inputs; i++) {
        words_add(&encoding->names, name, (size_t)snprintf(name, sizeof name, "i%d", i + 1));
        encoding->sources[i] = (Source){.role = ROLE_INPUT, .needed = true};
        encoding->input_terms[i].column = encoding->feature_terms[i].column = i;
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
    for (int c = 0; c < encoding->columns; c++) {
        words_free(&encoding->sources[c].categories);
        free(encoding->sources[c].ramp.knots);
        free(encoding->sources[c].statistics);
    }
    words_free(&encoding->names);
    words_free(&encoding->labels);
    FREE_ALL(encoding->sources, encoding->input_terms, encoding->feature_terms,
             encoding->input_scales, encoding->output_scales, encoding);
}

void encoding_input_name(const Encoding *encoding, int input, Bytes *name)
{
    Term term = encoding->input_terms[input];
    const Source *source = &encoding->sources[term.column];
    bytes_puts(name, encoding->names.texts[term.column]);
    if (term.type == TERM_RAMP)
        bytes_puts(name, " (evened)");
    else if (term.type == TERM_MISSING)
        bytes_puts(name, " (missing)");
    else if (term.type == TERM_INDICATOR)
        bytes_printf(name, "=%s", source->categories.texts[term.key]);
    else if (term.type == TERM_STATISTIC)
        bytes_printf(name, " (statistic %d)", term.key + 1);
}

bool input_is_numeric(const Encoding *encoding, int input)
{
    TermType type = encoding ? encoding->input_terms[input].type : TERM_NUMBER;
    return type == TERM_NUMBER || type == TERM_RAMP || type == TERM_STATISTIC;
}
