#include "model/model.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "model/network.h"

#include <string.h>

static void balance_archive(Archive *archive, Model *model)
{
    const Encoding *encoding = model->encoding;
    int balanced = model->balance != NULL;
    archive_tag(archive, "balance");
    archive_int(archive, &balanced, 0, encoding->classifies);
    if (archive->reading && balanced)
        model->balance = NEW(float, encoding->outputs);
    if (!model->balance)
        return;
    archive_floats(archive, model->balance, (size_t)encoding->outputs);
    for (int k = 0; k < encoding->outputs; k++)
        if (!(model->balance[k] > 0 && model->balance[k] <= 1))
            archive_fail(archive, "a class's factor must be above 0 and at most 1");
}

/* What every kind's file starts with. A reader allocates the name and the encoding. */
static void start_archive(Archive *archive, char **kind, Model *model)
{
    archive_begin(archive, "model", MODEL_VERSION);
    archive_tag(archive, "kind");
    archive_text(archive, kind);
    model->encoding = encoding_archive(archive, model->encoding);
    if (archive->version > 1)
        balance_archive(archive, model);
}

static void body_archive(Archive *archive, Model *model)
{
    Encoding *encoding = model->encoding;
    Views views = model->kind->views;
    if (archive->version == 1 && !(views & VIEW_FEATURES))
        encoding->features = 0;
    if (archive->reading && ((views & VIEW_INPUTS && encoding->inputs == 0) ||
                             (views & VIEW_FEATURES && encoding->features == 0)))
        archive_fail(archive, "the model lacks the inputs or features that its kind reads");
    model->body = model->kind->archive(archive, model->body, model->encoding);
    archive_end(archive);
}

Model model_read(Bytes *text, const char *name, const Kind *const *kinds)
{
    Archive archive = archive_reader(text, name);
    Model model = {.kind = &network_kind};
    char *kind;
    start_archive(&archive, &kind, &model);
    while (model.kind && strcmp(model.kind->name, kind) != 0)
        model.kind = *kinds++;
    if (!model.kind)
        fail("%s: this release of brood has no kind of model called \"%s\"", name, kind);
    free(kind);
    if (archive.version == 1 && model.kind->fit && !model.encoding->classifies)
        fail("%s: a model of the kind %s must have classes", name, model.kind->name);
    body_archive(&archive, &model);
    return model;
}

Bytes model_text(const Model *model)
{
    Bytes text = {0};
    Archive archive = archive_writer(&text);
    Model written = *model;
    char *kind = (char *)model->kind->name;
    start_archive(&archive, &kind, &written);
    body_archive(&archive, &written);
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
    if (model->body)
        model->kind->release(model->body);
    encoding_free(model->encoding);
    free(model->balance);
    *model = (Model){0};
}

void model_balance(Model *model, const Dataset *train)
{
    if (!train->labels)
        return;
    int32_t *rows = NEW(int32_t, train->outputs), most = 1;
    for (int r = 0; r < train->rows; r++)
        rows[train->labels[r]]++;
    for (int k = 0; k < train->outputs; k++)
        most = MAX(most, rows[k]);
    RESIZE(model->balance, train->outputs);
    /* A class that had no row gains nothing: it counts as the commonest. */
    for (int k = 0; k < train->outputs; k++)
        model->balance[k] = 1 / (float)(rows[k] > 0 ? rows[k] : most);
    free(rows);
}

void model_rebalance(const Model *model, int rows, float *outputs)
{
    int classes = model->encoding->outputs;
    for (int r = 0; model->balance && r < rows; r++, outputs += classes) {
        float total = 0;
        for (int k = 0; k < classes; k++)
            total += outputs[k] *= model->balance[k];
        for (int k = 0; k < classes; k++)
            outputs[k] /= total;
    }
}

void model_predict(const Model *model, const Dataset *rows, float *outputs)
{
    model->kind->predict(model->body, rows, outputs);
    model_rebalance(model, rows->rows, outputs);
}

void model_save_network(const char *path, const Net *net, const Encoding *encoding)
{
    Encoding *identity = encoding ? NULL : encoding_identity(net->shape.inputs, net->shape.outputs);
    if (identity)
        identity->features = 0;
    Network body = {.net = *net};
    model_save(&(Model){.kind = &network_kind,
                        .body = &body,
                        .encoding = encoding ? (Encoding *)encoding : identity},
               path);
    encoding_free(identity);
}

Net model_read_network(Bytes *text, const char *name, Encoding **encoding)
{
    static const char body_start[] = "\nnetwork ";
    Archive archive = archive_reader(text, name);
    Model model = {.kind = &network_kind};
    char *kind;
    start_archive(&archive, &kind, &model);
    if (strncmp(text->data + archive.at, body_start, strlen(body_start)) != 0)
        fail("%s: a model of the kind %s is not a network", name, kind);
    free(kind);
    body_archive(&archive, &model);
    Net net = ((Network *)model.body)->net;
    free(model.body);
    free(model.balance);
    *encoding = model.encoding;
    return net;
}
