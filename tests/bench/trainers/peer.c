#include "peer.h"

#include "base/fail.h"

#include <math.h>
#include <time.h>

static const float tolerance = 0.4F;

static void centre(float *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = 2 * values[i] - 1;
}

static struct fann_train_data *write_out(const Problem *problem, Coding coding)
{
    const Shape *shape = &problem->shape;
    struct fann_train_data *data = fann_create_train(
        (unsigned)problem->patterns.count, (unsigned)shape->inputs, (unsigned)shape->outputs);
    if (!data)
        fail("FANN cannot hold the patterns");
    for (int k = 0; k < problem->patterns.count; k++) {
        pattern_input(&problem->patterns, k, shape->inputs, data->input[k]);
        pattern_target(&problem->patterns, k, shape->outputs, data->output[k]);
        if (coding >= CODING_INPUTS)
            centre(data->input[k], shape->inputs);
        if (coding == CODING_SYMMETRIC)
            centre(data->output[k], shape->outputs);
    }
    return data;
}

Peer peer_open(const Problem *problem, Coding coding)
{
    const Shape *shape = &problem->shape;
    struct fann *net = fann_create_standard(3, shape->inputs, shape->hidden, shape->outputs);
    if (!net)
        fail("FANN cannot hold the network");
    bool symmetric = coding == CODING_SYMMETRIC;
    fann_set_activation_function_hidden(net, coding == CODING_PLAIN ? FANN_SIGMOID
                                                                    : FANN_SIGMOID_SYMMETRIC);
    fann_set_activation_function_output(net, symmetric ? FANN_SIGMOID_SYMMETRIC : FANN_SIGMOID);
    return (Peer){net, write_out(problem, coding), symmetric ? 2 * tolerance : tolerance, 0};
}

void peer_close(Peer *peer)
{
    fann_destroy(peer->net);
    fann_destroy_train(peer->data);
}

/* Add pattern k's squared error to the sum, and say whether the pattern is right. */
static bool is_right(const Peer *peer, unsigned k, double *sum)
{
    const float *outputs = fann_run(peer->net, peer->data->input[k]);
    bool right = true;
    for (unsigned o = 0; o < peer->data->num_output; o++) {
        float miss = outputs[o] - peer->data->output[k][o];
        *sum += miss * miss;
        right &= fabsf(miss) < peer->tolerance;
    }
    return right;
}

bool peer_solved(Peer *peer)
{
    double unused = 0;
    for (unsigned seen = 0; seen < peer->data->num_data; seen++) {
        if (!is_right(peer, peer->last_wrong, &unused))
            return false;
        peer->last_wrong = (peer->last_wrong + 1) % peer->data->num_data;
    }
    return true;
}

double peer_error(Peer *peer, bool *solved)
{
    double sum = 0;
    *solved = true;
    for (unsigned k = 0; k < peer->data->num_data; k++)
        *solved &= is_right(peer, k, &sum);
    return sum;
}

double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}
