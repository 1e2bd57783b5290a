// A driver that gives a problem's fitness to pagmo, and prints the columns of brood's report that
// the benchmark reads.
#define _Noreturn [[noreturn]] // NOLINT: C spells it so
extern "C" {
#include "base/clock.h"
#include "net/coding.h"
#include "run/problem.h"
}

#include <pagmo/algorithms/cmaes.hpp>
#include <pagmo/algorithms/de.hpp>
#include <pagmo/algorithms/sga.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>

#include <cstdio>

namespace
{

struct Settings {
    int algorithm = 0, population = 16, restart = 10000, runs = 1, budget = 20000;
    double range = 1;
};

// Thrown from the objective: pagmo has no other way to stop within a call.
struct Over : std::exception {
};

struct Run {
    const Problem *problem;
    const Settings *settings;
    Net net;
    int evaluations;
    bool solved;
};

struct Objective {
    Run *run;

    // The peers search the same centred weights as brood does, which suits them too.
    pagmo::vector_double fitness(const pagmo::vector_double &genes) const
    {
        std::vector<float> weights(genes.begin(), genes.end());
        Shape centred = training_shape(&run->net.shape);
        net_from_weights(&run->net, &centred, INPUT_ROWS, weights.data(), 1);
        double value = run->problem->fitness(&run->net);
        run->solved = value >= run->problem->goal;
        if (++run->evaluations == run->settings->budget || run->solved)
            throw Over();
        return {-value};
    }

    std::pair<pagmo::vector_double, pagmo::vector_double> get_bounds() const
    {
        auto size = static_cast<size_t>(shape_weights(&run->net.shape));
        return {pagmo::vector_double(size, -run->settings->range),
                pagmo::vector_double(size, run->settings->range)};
    }
};

// Where a number stands here, it is pagmo's default; but no plateau ends a search.
void attempt(Run *run, unsigned seed)
{
    const Settings &settings = *run->settings;
    auto generations = static_cast<unsigned>(settings.restart / settings.population);
    pagmo::population population(Objective{run}, static_cast<size_t>(settings.population), seed);
    if (settings.algorithm == 0)
        pagmo::cmaes(generations, -1, -1, -1, -1, 0.5, 0, 0, false, false, seed).evolve(population);
    else if (settings.algorithm == 1)
        pagmo::de(generations, 0.8, 0.9, 2, 0, 0, seed).evolve(population);
    else
        pagmo::sga(generations, 0.9, 1, 0.02, 1, 2, "exponential", "polynomial", "tournament", seed)
            .evolve(population);
}

void search(Run *run, unsigned seed)
{
    try {
        for (unsigned restarts = 0;; restarts++)
            attempt(run, seed + 1000 * restarts);
    } catch (const Over &) {
    }
}

Option whole(char letter, const char *argument, const char *help, int *target, double low)
{
    Option option{};
    option.letter = letter, option.argument = argument, option.help = help;
    option.integer = target, option.low = low, option.high = 1e9;
    return option;
}

void declare(Command *command, Settings *settings)
{
    static const char *const names[] = {"cmaes", "de", "ga", nullptr};
    Option rows[] = {whole('a', "NAME", "cmaes, de or ga", &settings->algorithm, 0),
                     whole('w', "RANGE", "bound of the first weights", nullptr, 0),
                     whole('p', "SIZE", "individuals", &settings->population, 5),
                     whole('u', "CALLS", "evaluations between restarts", &settings->restart, 100),
                     whole('r', "RUNS", "runs", &settings->runs, 1),
                     whole('g', "CALLS", "budget of a run in evaluations", &settings->budget, 1)};
    rows[0].choices = names;
    rows[1].real = &settings->range;
    COMMAND_ADD(command, rows);
}

} // namespace

int main(int argc, char **argv)
{
    Settings settings;
    Command command{};
    Problem problem{};
    problem_declare(&command);
    declare(&command, &settings);
    if (!command_parse(&command, argc, argv))
        return 0;
    problem_define(&problem, &command, team_solo());
    std::puts("solved evaluations seconds");
    for (unsigned seed = 1; seed <= static_cast<unsigned>(settings.runs); seed++) {
        Run run{&problem, &settings, net_new(&problem.shape), 0, false};
        double start = clock_seconds();
        search(&run, seed);
        std::printf("%d %d %f\n", run.solved, run.evaluations, clock_seconds() - start);
        net_free(&run.net);
    }
    return 0;
}
