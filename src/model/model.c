#include "model/model.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "learn/kinds.h"
#include "model/network.h"
#include "model/saved.h"

#include <string.h>

static const Kind *kind_for(const char *name, const Encoding *encoding)
{
    if (strcmp(name, network_kind.name) == 0)
        return encoding->classifies ? &network_classifier_kind : &network_kind;
    return kind_named(name);
}

Model model_parse(Bytes *text, const char *name)
{
    Archive archive = archive_reader(text, name);
    char *kind;
    Model model = {.encoding = saved_head_read(&archive, &kind)};
    model.kind = kind_for(kind, model.encoding);
    if (!model.kind)
        fail("%s: this release of brood has no kind of model called \"%s\"", name, kind);
    free(kind);
    if (model.kind->fit && !model.encoding->classifies)
        fail("%s: a model of the kind %s must have classes", name, model.kind->name);
    model.body =
        model.kind->archive(&archive, NULL, model.encoding->inputs, model.encoding->outputs);
    archive_end(&archive);
    return model;
}

Model model_load(const char *path)
{
    Bytes text = file_read(path);
    Model model = model_parse(&text, input_name(path));
    bytes_free(&text);
    return model;
}

Bytes model_text(const Model *model)
{
    Bytes text = {0};
    Archive archive = archive_writer(&text);
    saved_head_write(&archive, model->kind->name, model->encoding);
    model->kind->archive(&archive, model->body, model->encoding->inputs, model->encoding->outputs);
    archive_end(&archive);
    return text;
}

void model_save(const Model *model, const char *path)
{
    Bytes text = model_text(model);
    file_write(path, &text);
    bytes_free(&text);
}

void model_free(Model *model)
{
    model->kind->release(model->body);
    encoding_free(model->encoding);
    *model = (Model){0};
}

void model_predict(const Model *model, const float *x, int rows, float *outputs)
{
    model->kind->predict(model->body, x, rows, outputs);
}
