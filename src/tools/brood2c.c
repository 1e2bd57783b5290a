/* Write a saved model as one C file. */
#include "base/fail.h"
#include "base/file.h"
#include "learn/kinds.h"
#include "model/export.h"

#include <ctype.h>

static void check_prefix(const char *prefix)
{
    bool valid = isalpha((unsigned char)*prefix);
    for (const char *c = prefix; *c; c++)
        valid = valid && (isalnum((unsigned char)*c) || *c == '_');
    if (!valid)
        fail("-n: \"%s\" is no name in C: use a letter, then letters, digits and _", prefix);
}

int main(int argc, char **argv)
{
    bool with_main = false;
    const char *prefix = "model";
    const Option rows[] = {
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
    Output *output = output_open(NULL);
    export_model(&model, prefix, output_stream(output));
    if (with_main)
        export_main(model.encoding, prefix, output_stream(output));
    output_close(output);
    model_free(&model);
    return STATUS_DONE;
}
