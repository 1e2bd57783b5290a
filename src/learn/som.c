#include "learn/som.h"

#include "base/lanes.h"
#include "base/memory.h"
#include "learn/som_kernels.h"
#include "model/source.h"

#include <math.h>

enum { GRID, STEPS, SIGMA, RATE };
enum { AUTOMATIC = -1, GRID_LIMIT = 256 };

static int cell_count(const Som *som)
{
    return som->grid * som->grid;
}

static float *weight_at(const Som *som, int cell, int input)
{
    return &som->weights[((size_t)(cell / LANES) * (size_t)som->inputs + (size_t)input) * LANES +
                         (size_t)(cell % LANES)];
}

static float *shares_of(const Som *som, int cell)
{
    return som->shares + (size_t)cell * (size_t)som->classes;
}

float som_weight(const Som *som, int cell, int input)
{
    return *weight_at(som, cell, input);
}

int som_label(const Som *som, int cell)
{
    return likeliest_class(shares_of(som, cell), som->classes);
}

static Som *som_new(int grid, int inputs, int classes)
{
    size_t cells = (size_t)DIVIDE_UP(grid * grid, LANES) * LANES;
    memory_require(4.0 * (double)cells * (inputs + 2.0 * classes), "the map");
    Som *som = NEW(Som, 1);
    *som = (Som){.grid = grid,
                 .inputs = inputs,
                 .classes = classes,
                 .weights = NEW_ALIGNED(float, (size_t)inputs *cells),
                 .shares = NEW(float, (size_t)classes *cells),
                 .hits = NEW(int32_t, cells)};
    return som;
}

static void release(void *body)
{
    Som *som = body;
    FREE_ALL(som->weights, som->shares, som->hits, som);
}

/* Copy a row of x, with 0 for each missing value. */
static const float *filled(const Som *som, const float *x, int row, float *copy)
{
    x += (size_t)row * (size_t)som->inputs;
    for (int i = 0; i < som->inputs; i++)
        copy[i] = isnan(x[i]) ? 0 : x[i];
    return copy;
}

int som_best_cell(const Som *som, const float *row)
{
    float *copy = NEW(float, som->inputs);
    int cell = SIMD_CHOOSE(cell_kernels)->nearest(som, filled(som, row, 0, copy));
    free(copy);
    return cell;
}

static void predict(const void *body, const Dataset *data, float *outputs)
{
    const float *x = data->x;
    int rows = data->rows;
    const Som *som = body;
    const CellKernels *kernels = SIMD_CHOOSE(cell_kernels);
    float *copy = NEW(float, som->inputs);
    for (int r = 0; r < rows; r++, outputs += som->classes)
        COPY(outputs, shares_of(som, kernels->nearest(som, filled(som, x, r, copy))), som->classes);
    free(copy);
}

/* Cells start on random rows. The rate and sigma both fall to a third, as 1 / (1 + 2 t / steps). */
static void organise(Som *som, const Dataset *data, const double *settings, Rng *rng)
{
    const CellKernels *kernels = SIMD_CHOOSE(cell_kernels);
    int steps = settings[STEPS] == AUTOMATIC ? 25 * cell_count(som) : (int)settings[STEPS];
    float *row = NEW(float, som->inputs);
    int32_t *order = NEW(int32_t, data->rows);
    for (int r = 0; r < data->rows; r++)
        order[r] = r;
    for (int cell = 0; cell < cell_count(som); cell++) {
        filled(som, data->x, rng_below(rng, data->rows), row);
        for (int i = 0; i < som->inputs; i++)
            *weight_at(som, cell, i) = row[i];
    }
    for (int step = 0; step < steps; step++) {
        if (step % data->rows == 0)
            rng_shuffle(rng, order, data->rows);
        double decay = 1 / (1 + 2.0 * step / steps);
        filled(som, data->x, order[step % data->rows], row);
        kernels->attract(som, row, kernels->nearest(som, row), (float)(settings[RATE] * decay),
                         (float)(settings[SIGMA] * decay));
    }
    free(row);
    free(order);
}

/* Cells by outputs: the sums of the targets of the training rows that fall in each cell. */
static double *sum_targets(Som *som, const Dataset *data)
{
    const CellKernels *kernels = SIMD_CHOOSE(cell_kernels);
    double *sums = NEW(double, (size_t)cell_count(som) * (size_t)som->classes);
    float *row = NEW(float, som->inputs);
    for (int r = 0; r < data->rows; r++) {
        int cell = kernels->nearest(som, filled(som, data->x, r, row));
        for (ptrdiff_t k = 0; k < som->classes; k++)
            sums[(ptrdiff_t)cell * som->classes + k] += target_of(data, r, (int)k);
        som->hits[cell]++;
    }
    free(row);
    return sums;
}

/* Add the rows within a radius on the map, scaled to a total weight. False if there are none. */
static bool add_rows_near(const Som *som, const double *sums, int cell, int radius, float weight)
{
    int grid = som->grid, top = MAX(cell / grid - radius, 0), left = MAX(cell % grid - radius, 0);
    int bottom = MIN(cell / grid + radius, grid - 1), right = MIN(cell % grid + radius, grid - 1);
    int rows = 0;
    for (int r = top; r <= bottom; r++)
        for (int c = left; c <= right; c++)
            rows += som->hits[r * grid + c];
    for (int r = top; r <= bottom && rows > 0; r++)
        for (int c = left; c <= right; c++) {
            const double *sum = sums + (size_t)(r * grid + c) * (size_t)som->classes;
            for (int k = 0; k < som->classes && som->hits[r * grid + c]; k++)
                shares_of(som, cell)[k] += (float)sum[k] * weight / (float)rows;
        }
    return rows > 0;
}

/* A cell's neighbourhood counts as one more row: it settles ties, and labels an empty cell. */
static void label_cells(Som *som, const Dataset *data)
{
    double *sums = sum_targets(som, data);
    for (int cell = 0, radius = 1; cell < cell_count(som); cell++) {
        float rows = (float)som->hits[cell];
        add_rows_near(som, sums, cell, 0, rows / (rows + 1));
        /* Rows are at most one cell nearer than they were to the cell on the left. */
        radius = cell % som->grid ? MAX(radius - 1, 1) : 1;
        while (!add_rows_near(som, sums, cell, radius, 1 / (rows + 1)))
            radius++;
        /* Rounding can carry a sum past 1. */
        for (float *share = shares_of(som, cell); share < shares_of(som, cell + 1); share++)
            *share = data->labels ? MIN(*share, 1) : *share;
    }
    free(sums);
}

static void *fit(const Dataset *train, const double *settings, Rng rng)
{
    int grid = (int)settings[GRID];
    if (grid == AUTOMATIC)
        grid = CLAMP((int)ceil(sqrt(train->rows / 3.0)), 3, 20);
    Som *som = som_new(grid, train->inputs, train->outputs);
    organise(som, train, settings, &rng);
    label_cells(som, train);
    return som;
}

static int64_t parameters(const void *body)
{
    const Som *som = body;
    return (int64_t)cell_count(som) * som->inputs;
}

static void archive_cell(Archive *archive, Som *som, int cell, bool classifies)
{
    archive_tag(archive, "cell");
    archive_int(archive, &som->hits[cell], 0, INT32_MAX);
    archive_floats(archive, shares_of(som, cell), (size_t)som->classes);
    for (int i = 0; i < som->inputs; i++)
        archive_floats(archive, weight_at(som, cell, i), 1);
    bool sound = true;
    for (int k = 0; k < som->classes; k++)
        sound &= classifies ? shares_of(som, cell)[k] >= 0 && shares_of(som, cell)[k] <= 1
                            : isfinite(shares_of(som, cell)[k]) != 0;
    for (int i = 0; i < som->inputs; i++)
        sound &= isfinite(som_weight(som, cell, i)) != 0;
    if (archive->reading && !sound)
        archive_fail(archive, "a cell has a number that is out of range");
}

static void *archive_som(Archive *archive, void *body, const Encoding *encoding)
{
    Som *som = body;
    int inputs = encoding->inputs, outputs = encoding->outputs;
    int grid = archive->reading ? 0 : som->grid;
    archive_tag(archive, "grid");
    archive_int(archive, &grid, 1, GRID_LIMIT);
    archive_expect(archive, (1.0 + inputs + outputs) * grid * grid);
    if (archive->reading)
        som = som_new(grid, inputs, outputs);
    for (int cell = 0; cell < cell_count(som); cell++)
        archive_cell(archive, som, cell, encoding->classifies);
    return som;
}

static void write_c(const void *body, const char *name, const CSource *source)
{
    const Som *som = body;
    FILE *stream = source->stream;
    size_t cells = (size_t)cell_count(som), inputs = (size_t)som->inputs;
    float *weights = NEW(float, cells *inputs);
    for (size_t i = 0; i < cells * inputs; i++)
        weights[i] = som_weight(som, (int)(i / inputs), (int)(i % inputs));
    source_float_array(source, name, "weights", weights, cells * inputs);
    source_float_array(source, name, "shares", som->shares, cells * (size_t)som->classes);
    free(weights);
    source_function(source, name);
    fprintf(stream,
            "    const long cells = %zu, inputs = %zu, classes = %d;\n"
            "    const float *weights = %s_weights, *shares = %s_shares;\n",
            cells, inputs, som->classes, name, name);
    fputs("    long nearest = 0;\n"
          "    float least = INFINITY;\n"
          "    for (long cell = 0; cell < cells; cell++) {\n"
          "        float distance = 0;\n"
          "        for (long i = 0; i < inputs; i++) {\n"
          "            float difference = *weights++ - (isnan(x[i]) ? 0 : x[i]);\n"
          "            float square = difference * difference;\n"
          "            distance += square;\n"
          "        }\n"
          "        if (distance < least) {\n"
          "            least = distance;\n"
          "            nearest = cell;\n"
          "        }\n"
          "    }\n"
          "    for (long c = 0; c < classes; c++)\n"
          "        y[c] = shares[nearest * classes + c];\n"
          "}\n",
          stream);
}

static const char *const automatic[] = {"auto", NULL};

const Kind som_kind = {.name = "som",
                       .settings = {[GRID] = {"grid", AUTOMATIC, 1, GRID_LIMIT, true, automatic},
                                    [STEPS] = {"steps", AUTOMATIC, 1, 1e9, true, automatic},
                                    [SIGMA] = {"sigma", 1.5, 0.1, GRID_LIMIT, false, NULL},
                                    [RATE] = {"rate", 0.5, 0.001, 1, false, NULL}},
                       .views = VIEW_INPUTS,
                       .picture = PICTURE_SOM,
                       .fit = fit,
                       .predict = predict,
                       .parameters = parameters,
                       .archive = archive_som,
                       .write_c = write_c,
                       .release = release};
