#include "net/net.h"

#include "base/fail.h"
#include "base/memory.h"

const char *const activation_names[] = {"sigmoid", "relu", "cosine", NULL};
const char *const head_names[] = {"sigmoid", "linear", "softmax", "attractor", NULL};

bool shape_equal(const Shape *a, const Shape *b)
{
    return a->inputs == b->inputs && a->hidden == b->hidden && a->outputs == b->outputs &&
           a->activation == b->activation && a->head == b->head && shape_width(a) == shape_width(b);
}

static bool within_limits(const Shape *shape)
{
    double width = shape_width(shape);
    double weights = shape->hidden * (shape->inputs + 1.0 + width) +
                     shape->outputs * (shape->head == HEAD_ATTRACTOR ? width : 1);
    return MAX(MAX(shape->inputs, shape->hidden), shape->outputs) <= NET_UNIT_LIMIT &&
           weights <= NET_WEIGHT_LIMIT;
}

void shape_check(const Shape *shape)
{
    if (!within_limits(shape))
        fail("a %d-%d-%d network is past the limits of %d units a layer and %d weights",
             shape->inputs, shape->hidden, shape->outputs, NET_UNIT_LIMIT, NET_WEIGHT_LIMIT);
}

Net net_new(const Shape *shape)
{
    shape_check(shape);
    return (Net){*shape, NEW(float, shape_weights(shape))};
}

Net net_copy(const Net *net)
{
    Net copy = net_new(&net->shape);
    COPY(copy.weights, net->weights, shape_weights(&net->shape));
    return copy;
}

void net_free(Net *net)
{
    free(net->weights);
    net->weights = NULL;
}

static void shape_archive(Archive *archive, Shape *shape)
{
    int activation = (int)shape->activation, head = (int)shape->head;
    archive_tag(archive, "network");
    archive_int(archive, &shape->inputs, 1, NET_UNIT_LIMIT);
    archive_int(archive, &shape->hidden, 1, NET_UNIT_LIMIT);
    archive_int(archive, &shape->outputs, 1, NET_UNIT_LIMIT);
    archive_choice(archive, &activation, activation_names);
    archive_choice(archive, &head, head_names);
    shape->activation = (Activation)activation;
    shape->head = (Head)head;
    if (shape->head == HEAD_ATTRACTOR)
        archive_int(archive, &shape->dimensions, 1, NET_DIMENSION_LIMIT);
}

static float *rows_archive(Archive *archive, const char *tag, float *weights, int rows, int length)
{
    for (int row = 0; row < rows; row++, weights += length) {
        archive_tag(archive, tag);
        archive_floats(archive, weights, (size_t)length);
    }
    return weights;
}

void net_archive(Archive *archive, Net *net)
{
    Shape shape = archive->reading ? (Shape){0} : net->shape;
    shape_archive(archive, &shape);
    if (archive->reading) {
        if (!within_limits(&shape))
            archive_fail(archive, "the network is past the limit of weights");
        archive_expect(archive, shape_weights(&shape));
        *net = net_new(&shape);
    }
    bool attracts = shape.head == HEAD_ATTRACTOR;
    float *next = rows_archive(archive, "hidden", net->weights, shape.hidden, shape.inputs + 1);
    next = rows_archive(archive, attracts ? "state" : "output", next, shape_width(&shape),
                        shape_fan_in(&shape));
    if (attracts)
        rows_archive(archive, "attractor", next, shape.outputs, shape.dimensions);
}
