/* Write a saved model as one C file. */
#include "base/fail.h"
#include "base/file.h"
#include "learn/kinds.h"
#include "model/export.h"

#include <ctype.h>
#include <float.h>
#include <math.h>

static void check_prefix(const char *prefix)
{
    bool valid = isalpha((unsigned char)*prefix);
    for (const char *c = prefix; *c; c++)
        valid = valid && (isalnum((unsigned char)*c) || *c == '_');
    if (!valid)
        fail("-n: \"%s\" is no name in C: use a letter, then letters, digits and _", prefix);
}

/* A float has 7 digits. A column that varies only in the later ones would lose its signal. */
static void check_digits(const char *name, double size, double spread)
{
    if (spread > 0 && (size > FLT_MAX / 4 || spread < FLT_MIN || spread < 1e-5 * size))
        fail("-f: a float cannot tell the values of %s apart: leave out -f, or train on the "
             "column less an offset, in a unit that brings it near 1",
             name);
}

static void check_scale(const char *name, Scale scale)
{
    check_digits(name, fabs(scale.centre) + scale.spread, 4 * scale.spread);
}

static void check_floats(const Encoding *encoding)
{
    for (int c = 0; c < encoding->columns; c++) {
        const Source *source = &encoding->sources[c];
        check_digits(encoding->names.texts[c], MAX(fabs(source->low), fabs(source->high)),
                     source->high - source->low);
    }
    for (int i = 0; i < encoding->inputs; i++)
        if (encoding->input_terms[i].type == TERM_NUMBER)
            check_scale(encoding->names.texts[input_column(encoding, i)],
                        encoding->input_scales[i]);
    for (int k = 0; k < encoding->outputs && !encoding->classifies; k++)
        check_scale(encoding->labels.texts[k], encoding->output_scales[k]);
}

int main(int argc, char **argv)
{
    bool with_main = false, floats = false;
    const char *prefix = "model";
    const Option rows[] = {
        {'f', NULL, "use float alone, and never double", .flag = &floats},
        {'m', NULL, "add a main that acts as broodrun does on clean CSV", .flag = &with_main},
        {'n', "NAME", "what the file's names start with (default: model)", .text = &prefix},
    };
    Command command = {"Write a saved model as one C file that needs nothing else.", "MODEL",
                       .least_operands = 1, .most_operands = 1};
    COMMAND_ADD(&command, rows);
    if (!command_parse(&command, argc, argv))
        return STATUS_DONE;
    check_prefix(prefix);
    Model model = model_load(command.operands[0]);
    if (floats)
        check_floats(model.encoding);
    Output *output = output_open(NULL);
    int64_t bytes = 0;
    CSource source = {output_stream(output), floats ? "float" : "double", &bytes};
    export_model(&model, prefix, &source);
    int64_t model_bytes = bytes;
    if (with_main)
        export_main(model.encoding, prefix, &source);
    output_close(output);
    notice("%lld parameters; the constants take about %.1f kB once compiled",
           (long long)model.kind->parameters(model.body), (double)model_bytes / 1000);
    model_free(&model);
    return STATUS_DONE;
}
