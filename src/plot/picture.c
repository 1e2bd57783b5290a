#include "plot/picture.h"

#include "base/fail.h"
#include "base/memory.h"
#include "plot/markup.h"
#include "plot/subject.h"

static const Net *network_of(const Model *model)
{
    return model->kind->picture == PICTURE_NETWORK ? model->body : NULL;
}

bool picture_is_map(const Model *model)
{
    const Net *net = network_of(model);
    return model->kind->picture == PICTURE_SOM || (net && net->shape.head == HEAD_ATTRACTOR);
}

static const char *target_name(const Encoding *encoding)
{
    const char *name = NULL;
    int targets = 0;
    for (int column = 0; column < encoding->columns; column++)
        if (encoding->sources[column].role == ROLE_TARGET) {
            name = encoding->names.texts[column];
            targets++;
        }
    return targets == 1 && encoding->headed ? name : "class";
}

static bool is_scaled(const Encoding *encoding)
{
    for (int i = 0; i < encoding->inputs; i++)
        if (encoding->input_scales[i].centre != 0 || encoding->input_scales[i].spread != 1)
            return true;
    return false;
}

static void draw_network(Svg *svg, const Net *net, const Encoding *encoding, Subject subject)
{
    char **names = NEW(char *, encoding->inputs);
    for (int i = 0; i < encoding->inputs; i++) {
        const char *category = encoding_category(encoding, i);
        Bytes name = {0};
        bytes_puts(&name, encoding->names.texts[encoding->column_of[i]]);
        if (category)
            bytes_printf(&name, " = %s", category);
        names[i] = name.data;
    }
    subject.inputs = names;
    network_draw(svg, net, &subject);
    if (is_scaled(encoding))
        bytes_puts(&svg->caption, "The weights apply to the inputs after scaling.");
    texts_free(names, encoding->inputs);
}

static void draw_importance(Svg *svg, const Model *model)
{
    const Encoding *encoding = model->encoding;
    double *shares = NEW(double, encoding->columns), total = 0;
    char **names = NEW(char *, encoding->columns);
    int count = 0;
    model->kind->importance(model->body, encoding, shares);
    for (int column = 0; column < encoding->columns; column++) {
        const Source *source = &encoding->sources[column];
        if (source->role != ROLE_INPUT)
            continue;
        total += shares[count] = shares[column];
        names[count++] = encoding->names.texts[column];
    }
    for (int i = 0; i < count; i++)
        shares[i] = total > 0 ? shares[i] / total : 1.0 / count;
    bytes_printf(&svg->title, "Importance of the inputs: %s", model->kind->name);
    importance_draw(svg, shares, names, count);
    free(shares);
    free(names);
}

void picture_draw(Svg *svg, const Model *model, const Dataset *rows, const char *rows_name)
{
    const Encoding *encoding = model->encoding;
    const Net *net = network_of(model);
    Subject subject = {NULL, encoding->labels.texts, target_name(encoding), rows, rows_name};
    if (model->kind->picture == PICTURE_SOM)
        cells_draw(svg, model->body, &subject);
    else if (net && picture_is_map(model))
        states_draw(svg, net, &subject);
    else if (net)
        draw_network(svg, net, encoding, subject);
    else if (model->kind->importance)
        draw_importance(svg, model);
    else
        fail("a model of the kind %s has no picture", model->kind->name);
}
