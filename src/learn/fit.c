#include "learn/fit.h"

#include "base/clock.h"
#include "base/memory.h"

Fit fit_rows(const Spec *spec, const LabelledTable *labelled, const int32_t *rows, int count,
             bool balanced, Rng rng, Team *team)
{
    Dataset train;
    const Kind *kind = spec->kind;
    Fit fit = {.model = {.kind = kind,
                         .encoding = encoding_fit(labelled, rows, count, kind->views, &train)}};
    double start = clock_seconds();
    if (kind->fit_shared)
        fit.model.body = kind->fit_shared(&train, rng, team, &fit.held_out);
    else if (team->rank == 0)
        fit.model.body = spec_fit(spec, &train, rng);
    fit.seconds = clock_seconds() - start;
    if (balanced) {
        model_balance(&fit.model, &train);
        model_rebalance(&fit.model, fit.held_out.count, fit.held_out.outputs);
    }
    dataset_free(&train);
    return fit;
}

void fit_free(Fit *fit)
{
    model_free(&fit->model);
    free(fit->held_out.rows);
    free(fit->held_out.outputs);
}
