extern "C" {
#include "evolve.h"
}

#include <pagmo/algorithms/cmaes.hpp>
#include <pagmo/algorithms/de.hpp>
#include <pagmo/algorithms/sga.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>

namespace
{

constexpr unsigned endless = 1U << 30;

// Thrown from the objective: pagmo has no other way to stop within a call.
struct Over : std::exception {
};

struct Objective {
    Search *search;

    pagmo::vector_double fitness(const pagmo::vector_double &weights) const
    {
        double error = search->error(search, weights.data());
        if (search->over)
            throw Over();
        return {error};
    }

    std::pair<pagmo::vector_double, pagmo::vector_double> get_bounds() const
    {
        auto size = static_cast<size_t>(search->dimensions);
        return {pagmo::vector_double(size, -search->range),
                pagmo::vector_double(size, search->range)};
    }
};

template <class Algorithm>
void evolve(Search *search, const Algorithm &algorithm)
{
    try {
        algorithm.evolve(pagmo::population(Objective{search},
                                           static_cast<size_t>(search->population), search->seed));
    } catch (const Over &) {
    }
}

} // namespace

// Where a number stands here, it is pagmo's default.
void pagmo_ga(Search *search)
{
    evolve(search, pagmo::sga(endless, 0.9, 1, search->rate, 1, 2, "exponential", "polynomial",
                              "tournament", search->seed));
}

void pagmo_de(Search *search)
{
    evolve(search, pagmo::de(endless, 0.8, search->rate, 2, 1e-6, 1e-6, search->seed));
}

void pagmo_cmaes(Search *search)
{
    evolve(search,
           pagmo::cmaes(endless, -1, -1, -1, -1, 0.5, 1e-6, 1e-6, false, false, search->seed));
}
