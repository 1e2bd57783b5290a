#include "model/network.h"

#include "base/memory.h"
#include "model/source.h"
#include "net/apply.h"

void *network_body(Net net, bool classifies)
{
    Network *body = NEW(Network, 1);
    *body = (Network){net, classifies};
    return body;
}

void network_predict(const void *body, const Dataset *rows, float *outputs)
{
    const Network *network = body;
    const Shape *shape = &network->net.shape;
    net_apply(&network->net, rows->x, rows->rows, outputs);
    if (!network->classifies || shape->head != HEAD_SIGMOID)
        return;
    for (int r = 0; r < rows->rows; r++, outputs += shape->outputs) {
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

void *network_archive(Archive *archive, void *body, const Encoding *encoding)
{
    if (archive->reading)
        body = network_body((Net){0}, encoding->classifies);
    Net *net = body;
    net_archive(archive, net);
    if (net->shape.inputs != encoding->inputs || net->shape.outputs != encoding->outputs)
        archive_fail(archive, "the network does not fit the model's inputs and outputs");
    return body;
}

/* An input's strength in a network: the squared products of the weights on each of its paths. */
void network_importance(const void *body, const Encoding *encoding, double *of_column)
{
    const Net *net = body;
    const Shape *shape = &net->shape;
    ptrdiff_t fan_in = shape_fan_in(shape);
    const float *second = net->weights + shape_second_layer(shape) + fan_in - shape->hidden;
    for (ptrdiff_t j = 0; j < shape->hidden; j++) {
        const float *first = net->weights + j * (shape->inputs + 1) + 1;
        double onward = 0;
        for (int k = 0; k < shape_width(shape); k++)
            onward += (double)second[k * fan_in + j] * second[k * fan_in + j];
        for (int i = 0; i < shape->inputs; i++)
            of_column[input_column(encoding, i)] += onward * first[i] * first[i];
    }
}

void network_release(void *body)
{
    net_free(body);
    free(body);
}

static void write_layers(const Shape *shape, const CSource *source)
{
    static const char *const activations[] = {
        [HIDDEN_SIGMOID] = "1 / (1 + exp$(-sum))",
        [HIDDEN_RELU] = "sum > 0 ? sum : 0",
        [HIDDEN_COSINE] = "cos$(sum)",
    };
    source_print(source, "",
                 "    for (int j = 0; j < %d; j++) {\n"
                 "        REAL sum = (REAL)*w++;\n"
                 "        for (int i = 0; i < %d; i++, w++)\n"
                 "            sum += isnan(x[i]) ? 0 : (REAL)*w * (REAL)x[i];\n"
                 "        hidden[j] = ",
                 shape->hidden, shape->inputs);
    source_code(source, "", activations[shape->activation]);
    source_print(source, "",
                 ";\n"
                 "    }\n"
                 "    for (int k = 0; k < %d; k++) {\n"
                 "        sums[k] = (REAL)%s;\n"
                 "        for (int j = 0; j < %d; j++)\n"
                 "            sums[k] += (REAL)*w++ * hidden[j];\n"
                 "    }\n",
                 shape_width(shape), shape->head == HEAD_ATTRACTOR ? "0" : "*w++", shape->hidden);
}

static void write_head(const Shape *shape, const CSource *source)
{
    static const char *const outputs[] = {
        [HEAD_SIGMOID] = "        y[k] = (float)(1 / (1 + exp$(-sums[k])));\n",
        [HEAD_LINEAR] = "        y[k] = (float)sums[k];\n",
        [HEAD_SOFTMAX] = "        y[k] = (float)sums[k];\n",
        [HEAD_ATTRACTOR] = "        y[k] = (float)(1 / (far * far));\n",
    };
    source_print(source, "", "    for (int k = 0; k < %d; k++) {\n", shape->outputs);
    if (shape->head == HEAD_ATTRACTOR)
        source_print(source, "",
                     "        REAL far = 1;\n"
                     "        for (int d = 0; d < %d; d++, w++)\n"
                     "            far += (sums[d] - (REAL)*w) * (sums[d] - (REAL)*w);\n",
                     shape->dimensions);
    source_code(source, "", outputs[shape->head]);
    source_code(source, "", "    }\n");
}

void network_write_c(const void *body, const char *name, const CSource *source)
{
    const Net *net = body;
    const Shape *shape = &net->shape;
    source_float_array(source, name, "weights", net->weights, (size_t)shape_weights(shape));
    source_function(source, name);
    source_print(source, name,
                 "    const float *w = @_weights;\n"
                 "    REAL hidden[%d], sums[%d];\n",
                 shape->hidden, shape_width(shape));
    write_layers(shape, source);
    write_head(shape, source);
    if (shape->head == HEAD_SOFTMAX)
        source_softmax(source, shape->outputs);
    else if (shape->head == HEAD_SIGMOID ? ((const Network *)body)->classifies
                                         : shape->head == HEAD_ATTRACTOR)
        source_print(source, name,
                     "    float total = 0;\n"
                     "    for (int k = 0; k < %d; k++)\n"
                     "        total += y[k];\n"
                     "    for (int k = 0; k < %d; k++)\n"
                     "        y[k] = total > 0 ? y[k] / total : 1.0f / %d;\n",
                     shape->outputs, shape->outputs, shape->outputs);
    source_code(source, name, "}\n\n");
}

const Kind network_kind = {.name = "network", NETWORK_OPERATIONS};
