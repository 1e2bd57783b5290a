#include "model/network.h"

#include "base/memory.h"
#include "model/saved.h"
#include "model/source.h"
#include "net/apply.h"

void *network_body(Net net)
{
    Net *body = NEW(Net, 1);
    *body = net;
    return body;
}

static void network_predict(const void *body, const float *x, int rows, float *outputs)
{
    net_apply(body, x, rows, outputs);
}

void network_classify(const void *body, const float *x, int rows, float *outputs)
{
    const Shape *shape = &((const Net *)body)->shape;
    net_apply(body, x, rows, outputs);
    for (int r = 0; shape->head == HEAD_SIGMOID && r < rows; r++, outputs += shape->outputs) {
        float sum = 0;
        for (int k = 0; k < shape->outputs; k++)
            sum += outputs[k];
        for (int k = 0; k < shape->outputs; k++)
            outputs[k] = sum > 0 ? outputs[k] / sum : 1 / (float)shape->outputs;
    }
}

int64_t network_parameters(const void *body)
{
    return shape_weights(&((const Net *)body)->shape);
}

void *network_archive(Archive *archive, void *body, int inputs, int outputs)
{
    if (archive->reading)
        body = network_body((Net){0});
    saved_body_archive(archive, body, inputs, outputs);
    return body;
}

void network_release(void *body)
{
    net_free(body);
    free(body);
}

static void write_layers(const Shape *shape, FILE *stream)
{
    static const char *const activations[] = {
        [HIDDEN_SIGMOID] = "1 / (1 + exp(-sum))",
        [HIDDEN_RELU] = "sum > 0 ? sum : 0",
        [HIDDEN_COSINE] = "cos(sum)",
    };
    fprintf(stream,
            "    for (int j = 0; j < %d; j++) {\n"
            "        double sum = *w++;\n"
            "        for (int i = 0; i < %d; i++, w++)\n"
            "            sum += isnan(x[i]) ? 0 : (double)*w * (double)x[i];\n"
            "        hidden[j] = %s;\n"
            "    }\n",
            shape->hidden, shape->inputs, activations[shape->activation]);
    fprintf(stream,
            "    for (int k = 0; k < %d; k++) {\n"
            "        sums[k] = %s;\n"
            "        for (int j = 0; j < %d; j++)\n"
            "            sums[k] += (double)*w++ * hidden[j];\n"
            "    }\n",
            shape_width(shape), shape->head == HEAD_ATTRACTOR ? "0" : "*w++", shape->hidden);
}

static void write_head(const Shape *shape, FILE *stream)
{
    if (shape->head == HEAD_SOFTMAX)
        fprintf(stream,
                "    double top = sums[0];\n"
                "    for (int k = 1; k < %d; k++)\n"
                "        top = sums[k] > top ? sums[k] : top;\n",
                shape->outputs);
    fprintf(stream, "    for (int k = 0; k < %d; k++) {\n", shape->outputs);
    if (shape->head == HEAD_ATTRACTOR)
        fprintf(stream,
                "        double far = 1;\n"
                "        for (int d = 0; d < %d; d++, w++)\n"
                "            far += (sums[d] - (double)*w) * (sums[d] - (double)*w);\n",
                shape->dimensions);
    static const char *const outputs[] = {
        [HEAD_SIGMOID] = "1 / (1 + exp(-sums[k]))",
        [HEAD_LINEAR] = "sums[k]",
        [HEAD_SOFTMAX] = "exp(sums[k] - top)",
        [HEAD_ATTRACTOR] = "1 / (far * far)",
    };
    fprintf(stream, "        y[k] = (float)(%s);\n    }\n", outputs[shape->head]);
}

static void write_network(const Net *net, const char *name, bool classifies, FILE *stream)
{
    const Shape *shape = &net->shape;
    source_floats(stream, name, "weights", net->weights, (size_t)shape_weights(shape));
    fprintf(stream,
            "static void %s(const float *x, float *y)\n{\n"
            "    const float *w = %s_weights;\n"
            "    double hidden[%d], sums[%d];\n",
            name, name, shape->hidden, shape_width(shape));
    write_layers(shape, stream);
    write_head(shape, stream);
    if (shape->head == HEAD_SIGMOID ? classifies : shape->head != HEAD_LINEAR)
        fprintf(stream,
                "    float total = 0;\n"
                "    for (int k = 0; k < %d; k++)\n"
                "        total += y[k];\n"
                "    for (int k = 0; k < %d; k++)\n"
                "        y[k] = total > 0 ? y[k] / total : 1.0f / %d;\n",
                shape->outputs, shape->outputs, shape->outputs);
    fputs("}\n\n", stream);
}

static void network_write_c(const void *body, const char *name, FILE *stream)
{
    write_network(body, name, false, stream);
}

void network_classifier_write_c(const void *body, const char *name, FILE *stream)
{
    write_network(body, name, true, stream);
}

const Kind network_kind = {
    .name = "network",
    .predict = network_predict,
    .parameters = network_parameters,
    .archive = network_archive,
    .write_c = network_write_c,
    .release = network_release,
};

const Kind network_classifier_kind = {.name = "network", NETWORK_OPERATIONS};
