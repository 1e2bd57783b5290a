#include "run/dump.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/number.h"
#include "csv/quote.h"
#include "encode/encoding.h"

#include <math.h>

enum { BLOCK_BYTES = 1 << 16 };

static void add_names(Bytes *text, const Encoding *encoding)
{
    Bytes name = {0};
    for (int input = 0; input < encoding->inputs; input++) {
        bytes_resize(&name, 0);
        encoding_input_name(encoding, input, &name);
        csv_append(text, name.data);
        bytes_puts(text, ",");
    }
    for (int output = 0; output < encoding->outputs; output++) {
        csv_append(text, encoding->labels.texts[output]);
        bytes_puts(text, output + 1 < encoding->outputs ? "," : "\n");
    }
    bytes_free(&name);
}

/* Bits are the bulk of the work, and are written without a branch on their value. */
static void add_row(Bytes *text, const float *values, int count)
{
    char *end = bytes_room(text, (size_t)count * NUMBER_SIZE);
    for (int i = 0; i < count; i++) {
        if (values[i] * (values[i] - 1) == 0 || isnan(values[i]))
            *end++ = (char)('0' + (values[i] > 0));
        else
            end += float_format(end, values[i]);
        *end++ = ',';
    }
    end[-1] = '\n';
    text->size = (size_t)(end - text->data);
}

void dump_patterns(const Problem *problem, const char *path)
{
    int inputs = problem->shape.inputs, outputs = problem->shape.outputs;
    Encoding *identity = problem->encoding ? NULL : encoding_identity(inputs, outputs);
    Output *output = output_open(path);
    Bytes csv = {0};
    float *values = NEW(float, inputs + outputs);
    add_names(&csv, problem->encoding ? problem->encoding : identity);
    for (int32_t k = 0; k < problem->patterns.count; k++) {
        pattern_input(&problem->patterns, k, inputs, values);
        pattern_target(&problem->patterns, k, outputs, values + inputs);
        add_row(&csv, values, inputs + outputs);
        if (csv.size >= BLOCK_BYTES)
            output_send(output, &csv);
    }
    output_send(output, &csv);
    output_close(output);
    free(values);
    bytes_free(&csv);
    encoding_free(identity);
}
