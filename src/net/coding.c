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

static void recode(const Shape *plain, InputKind input, float *weights, ptrdiff_t stride,
                   float scale, float shift)
{
    if (training_shape(plain).activation != HIDDEN_CENTRED)
        return;
    if (input == INPUT_BITS)
        recode_rows(weights, stride, plain->hidden, plain->inputs, scale, shift);
    recode_rows(weights + shape_second_layer(plain) * stride, stride, plain->outputs, plain->hidden,
                scale, shift);
}

void net_from_training(Net *net, InputKind input, const float *weights, int stride)
{
    for (ptrdiff_t i = 0, count = shape_weights(&net->shape); i < count; i++)
        net->weights[i] = weights[i * stride];
    recode(&net->shape, input, net->weights, 1, 2, -1);
}

void net_to_training(const Net *net, InputKind input, float *weights, int stride)
{
    for (ptrdiff_t i = 0, count = shape_weights(&net->shape); i < count; i++)
        weights[i * stride] = net->weights[i];
    recode(&net->shape, input, weights, stride, 0.5F, 0.5F);
}
