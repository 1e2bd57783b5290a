#include "net/coding.h"

Shape training_shape(const Shape *plain)
{
    Shape shape = *plain;
    if (shape.activation == HIDDEN_SIGMOID && shape.head != HEAD_ATTRACTOR)
        shape.activation = HIDDEN_CENTRED;
    return shape;
}

/* Rewrite each row's bias + sum w x in terms of y, where x = scale y + shift. */
static void recode_rows(float *row, ptrdiff_t stride, int rows, int fan_in, float scale,
                        float shift)
{
    for (; rows > 0; rows--, row += (fan_in + 1) * stride) {
        double sum = 0;
        for (int i = 1; i <= fan_in; i++) {
            sum += row[i * stride];
            row[i * stride] *= scale;
        }
        row[0] = (float)(row[0] + shift * sum);
    }
}

static void recode(const Shape *shape, InputKind input, float *weights, ptrdiff_t stride,
                   float scale, float shift)
{
    if (input == INPUT_BITS)
        recode_rows(weights, stride, shape->hidden, shape->inputs, scale, shift);
    recode_rows(weights + shape_second_layer(shape) * stride, stride, shape->outputs, shape->hidden,
                scale, shift);
}

void weights_uncentre(const Shape *shape, InputKind input, float *weights, int stride)
{
    recode(shape, input, weights, stride, 2, -1);
}

void net_from_weights(Net *net, const Shape *shape, InputKind input, const float *weights,
                      int stride)
{
    for (ptrdiff_t i = 0, count = shape_weights(shape); i < count; i++)
        net->weights[i] = weights[i * stride];
    if (shape->activation == HIDDEN_CENTRED)
        weights_uncentre(shape, input, net->weights, 1);
}

void net_to_weights(const Net *net, const Shape *shape, InputKind input, float *weights, int stride)
{
    for (ptrdiff_t i = 0, count = shape_weights(shape); i < count; i++)
        weights[i * stride] = net->weights[i];
    if (shape->activation == HIDDEN_CENTRED)
        recode(shape, input, weights, stride, 0.5F, 0.5F);
}
