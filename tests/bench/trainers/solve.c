/*
 * The peers' driver: linked with a problem, it makes attempt after attempt from random weights and
 * prints the expected time to a solution. Times are CPU times, and leave out building the network
 * and writing out the patterns.
 */
#include "evolve.h"
#include "peer.h"

#include "base/memory.h"

enum { ONLINE, RPROP, QUICKPROP, FIRST_EVOLUTION };
static const char *const method_names[] = {"online",       "rprop",        "quickprop",
                                           "galib-simple", "galib-steady", "pagmo-ga",
                                           "pagmo-de",     "pagmo-cmaes",  NULL};
static const enum fann_train_enum rules[] = {FANN_TRAIN_INCREMENTAL, FANN_TRAIN_RPROP,
                                             FANN_TRAIN_QUICKPROP};
static void (*const evolutions[])(Search *) = {galib_simple, galib_steady, pagmo_ga, pagmo_de,
                                               pagmo_cmaes};
static const char *const coding_names[] = {"plain", "hidden", "inputs", "symmetric", NULL};

static int method = RPROP, coding = CODING_PLAIN, population = 50, restart = 1000, seed = 1;
static double range = 0.1, rate = 0.7, momentum, budget = 1;

static const Option options[] = {
    {'a', "METHOD", "the library and its algorithm", .integer = &method, .choices = method_names},
    {'c', "CODING", "how much is symmetric", .integer = &coding, .choices = coding_names},
    {'w', "RANGE", "of the first weights", .real = &range, .high = 1e3},
    {'l', "RATE", "of learning, mutation or crossover", .real = &rate, .high = 1e3},
    {'m', "MOMENTUM", "of online learning", .real = &momentum, .high = 1},
    {'p', "SIZE", "the population", .integer = &population, .low = 5, .high = 1e6},
    {'u', "STEPS", "epochs or evaluations an attempt", .integer = &restart, .low = 1, .high = 1e9},
    {'t', "SECONDS", "start no attempt after this", .real = &budget, .high = 1e6},
    {'s', "SEED", "the first seed", .integer = &seed, .low = 1, .high = 1e9},
};

typedef struct {
    int steps;
    bool solved;
} Attempt;

typedef struct {
    Search search;
    Peer *peer;
    Attempt attempt;
    double deadline; /* CMA-ES can spend minutes on one attempt */
} Evolution;

static Attempt descend(Peer *peer)
{
    fann_randomize_weights(peer->net, (float)-range, (float)range);
    if (peer->net->prev_weights_deltas)
        CLEAR(peer->net->prev_weights_deltas, peer->net->total_connections);
    Attempt attempt = {0};
    for (; attempt.steps < restart && !attempt.solved; attempt.steps++) {
        fann_train_epoch(peer->net, peer->data);
        attempt.solved = peer_solved(peer);
    }
    return attempt;
}

static double evaluate(Search *search, const double *weights)
{
    Evolution *evolution = (Evolution *)search;
    Attempt *attempt = &evolution->attempt;
    for (int i = 0; i < search->dimensions; i++)
        evolution->peer->net->weights[i] = (float)weights[i];
    double error = peer_error(evolution->peer, &attempt->solved);
    search->over = ++attempt->steps == restart || attempt->solved ||
                   (attempt->steps % 1024 == 0 && cpu_seconds() > evolution->deadline);
    return error;
}

static Attempt evolve(Peer *peer, int number)
{
    Evolution evolution = {.search = {(int)peer->net->total_connections, population, range, rate,
                                      (unsigned)(seed + number), evaluate, false},
                           .peer = peer,
                           .deadline = cpu_seconds() + budget};
    evolutions[method - FIRST_EVOLUTION](&evolution.search);
    return evolution.attempt;
}

/* Steps for each solution, had every attempt been cut off at the limit. */
static double expected_steps(const Attempt *attempts, int count, int limit)
{
    double steps = 0;
    int solved = 0;
    for (int i = 0; i < count; i++) {
        steps += MIN(attempts[i].steps, limit);
        solved += attempts[i].solved && attempts[i].steps <= limit;
    }
    return steps / solved;
}

static void report(const Attempt *attempts, int count, double seconds)
{
    int solved = 0, best = restart;
    double steps = 0;
    for (int i = 0; i < count; i++) {
        solved += attempts[i].solved;
        steps += attempts[i].steps;
    }
    /* A shorter limit must be clearly better, since it is chosen on the attempts that it suits. */
    for (int limit = restart; limit > 0; limit = (int)(limit * 0.7))
        if (expected_steps(attempts, count, limit) < 0.9 * expected_steps(attempts, count, best))
            best = limit;
    printf("attempts solved seconds best_restart best_seconds\n%d %d %.6f %d %.9f\n", count, solved,
           seconds, best, solved ? expected_steps(attempts, count, best) * seconds / steps : 1e9);
}

static void prepare_descent(Peer *peer)
{
    fann_set_training_algorithm(peer->net, rules[method]);
    fann_set_learning_rate(peer->net, (float)rate);
    fann_set_learning_momentum(peer->net, (float)momentum);
    if (method == ONLINE)
        fann_shuffle_train_data(peer->data);
}

int main(int argc, char **argv)
{
    static Command command;
    static Problem problem;
    problem_declare(&command);
    COMMAND_ADD(&command, options);
    if (!command_parse(&command, argc, argv))
        return 0;
    problem_define(&problem, &command, team_solo());
    Peer peer = peer_open(&problem, (Coding)coding);
    srand((unsigned)seed);
    if (method < FIRST_EVOLUTION)
        prepare_descent(&peer);

    enum { ATTEMPT_LIMIT = 10000 };
    static Attempt attempts[ATTEMPT_LIMIT];
    int count = 0;
    double start = cpu_seconds(), seconds = 0;
    for (; count < ATTEMPT_LIMIT && seconds <= budget; count++) {
        attempts[count] = method < FIRST_EVOLUTION ? descend(&peer) : evolve(&peer, count);
        seconds = cpu_seconds() - start;
    }
    report(attempts, count, seconds);
    peer_close(&peer);
    return 0;
}
