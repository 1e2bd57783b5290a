/* Trees as C: flat tables, and a loop that walks them. */
#include "base/memory.h"
#include "trees/trees.h"

static void write_edges(const Trees *trees, const char *name, const CSource *source)
{
    size_t count = (size_t)trees->first_edge[trees->features];
    int32_t *features = NEW(int32_t, count);
    for (int f = 0; f < trees->features; f++)
        for (int edge = trees->first_edge[f]; edge < trees->first_edge[f + 1]; edge++)
            features[edge] = f;
    source_int_array(source, name, "features", features, count);
    source_real_array(source, name, "edges", trees->edges, count);
    free(features);
}

static void write_nodes(const Trees *trees, const char *name, const CSource *source)
{
    size_t forks = (size_t)trees->fork_count, count = (size_t)trees->count;
    int32_t *words = NEW(int32_t, MAX(2 * forks, 3 * count));
    for (size_t i = 0; i < forks; i++)
        words[i] = 2 * trees_edge(trees, &trees->forks[i]) + trees->forks[i].column % 2;
    source_print(source, name, "/* Of each fork: twice its edge, plus 1 if NaN goes right. */\n");
    source_int_array(source, name, "tests", words, forks);
    for (size_t i = 0; i < forks; i++)
        COPY(words + 2 * i, trees->forks[i].next, 2);
    source_print(source, name, "/* Left and right: a fork of the same tree, or -1 - a leaf. */\n");
    source_int_array(source, name, "next", words, 2 * forks);
    for (size_t t = 0; t < count; t++)
        COPY(words + 3 * t,
             ((int32_t[]){trees->trees[t].first, trees->trees[t].root, trees->trees[t].output}), 3);
    source_print(source, name, "/* Of each tree: its first fork, its root, its first output. */\n");
    source_int_array(source, name, "trees", words, 3 * count);
    free(words);
}

static void write_walk(const Trees *trees, const char *name, const CSource *source)
{
    source_print(source, name,
                 "    for (int o = 0; o < outputs; o++)\n"
                 "        y[o] = @_bias[o];\n"
                 "    for (long t = 0; t < trees; t++) {\n"
                 "        long first = @_trees[3 * t], at = @_trees[3 * t + 1];\n"
                 "        while (at >= 0) {\n"
                 "            long test = @_tests[first + at];\n"
                 "            REAL value = features[@_features[test / 2]];\n"
                 "            long right = isnan(value) ? test %% 2 : value > @_edges[test / 2];\n"
                 "            at = @_next[2 * (first + at) + right];\n"
                 "        }\n"
                 "        at = -1 - at;\n");
    if (trees->width)
        source_print(
            source, name,
            "        for (int o = 0, width = %d; o < width; o++)\n"
            "            y[@_trees[3 * t + 2] + o] += @_amounts[(first + t + at) * width + o];\n"
            "    }\n",
            trees->width);
    else
        source_print(source, name,
                     "        do\n"
                     "            y[@_votes[at] / 2] += @_amounts[at];\n"
                     "        while (@_votes[at++] %% 2 == 0);\n"
                     "    }\n");
}

void trees_write_c(const void *body, const char *name, const CSource *source)
{
    const Trees *trees = body;
    write_edges(trees, name, source);
    write_nodes(trees, name, source);
    if (trees->width == 0)
        source_int_array(source, name, "votes", trees->votes, (size_t)trees->amount_count);
    source_float_array(source, name, "amounts", trees->amounts, (size_t)trees->amount_count);
    source_float_array(source, name, "bias", trees->bias, (size_t)trees->outputs);
    source_function(source, name);
    source_print(source, name, "    const long trees = %d, outputs = %d;\n", trees->count,
                 trees->outputs);
    write_walk(trees, name, source);
    if (trees->pooling == POOLING_MEAN)
        source_code(source, name,
                    "    for (int o = 0; o < outputs; o++)\n        y[o] /= (float)trees;\n");
    if (trees->pooling == POOLING_SOFTMAX)
        source_softmax(source, trees->outputs);
    source_code(source, name, "}\n");
}
