extern "C" {
#include "evolve.h"
}

#define INSTANTIATE_REAL_GENOME
#include <ga/GARealGenome.h>
#include <ga/ga.h>

#include <vector>

namespace
{

// GAlib keeps genes within their first range, so that must be wide enough to hold a solution.
GARealGenome first_genome(Search *search, GAGenome::Evaluator evaluate)
{
    auto range = static_cast<float>(search->range);
    GARealGenome genome(static_cast<unsigned>(search->dimensions), GARealAlleleSet(-range, range),
                        evaluate, search);
    genome.crossover(GARealBlendCrossover);
    return genome;
}

float evaluate(GAGenome &base)
{
    auto &genome = static_cast<GARealGenome &>(base);
    auto *search = static_cast<Search *>(genome.userData());
    static std::vector<double> weights;
    weights.resize(static_cast<size_t>(search->dimensions));
    for (unsigned i = 0; i < weights.size(); i++)
        weights[i] = genome.gene(i);
    return search->over ? 0 : static_cast<float>(search->error(search, weights.data()));
}

template <class Algorithm>
void evolve(Search *search)
{
    GARandomSeed(search->seed);
    Algorithm algorithm(first_genome(search, evaluate));
    algorithm.minimize();
    algorithm.scaling(GANoScaling());
    algorithm.selector(GARankSelector());
    algorithm.populationSize(static_cast<unsigned>(search->population));
    algorithm.pMutation(static_cast<float>(search->rate));
    algorithm.initialize(search->seed);
    while (!search->over)
        algorithm.step();
}

} // namespace

void galib_simple(Search *search)
{
    evolve<GASimpleGA>(search);
}

void galib_steady(Search *search)
{
    evolve<GASteadyStateGA>(search);
}
