/* Trees in a model file, and as C. */
#include "base/memory.h"
#include "model/source.h"
#include "trees/trees.h"

#include <math.h>

static const char *const pooling_names[] = {"mean", "softmax", "sum", NULL};

static void archive_finite(Archive *archive, float *value)
{
    archive_floats(archive, value, 1);
    if (archive->reading && !isfinite(*value))
        archive_fail(archive, "expected a finite number");
}

static void archive_sizes(Archive *archive, Trees *trees)
{
    int pooling = (int)trees->pooling;
    archive_tag(archive, "trees");
    archive_int(archive, &trees->count, 1, TREE_LIMIT);
    archive_int(archive, &trees->node_count, 1, TREE_NODE_LIMIT);
    archive_int(archive, &trees->vote_count, 1, TREE_NODE_LIMIT);
    archive_choice(archive, &pooling, pooling_names);
    trees->pooling = (Pooling)pooling;
    if (!archive->reading)
        return;
    archive_expect(archive, trees->count + 2.0 * trees->node_count + 3.0 * trees->vote_count);
    trees->roots = NEW(int32_t, trees->count);
    trees->nodes = NEW(TreeNode, trees->node_count);
    trees->votes = NEW(Vote, trees->vote_count);
}

static void archive_gains(Archive *archive, Trees *trees)
{
    archive_tag(archive, "gains");
    for (int i = 0; i < trees->inputs; i++) {
        archive_double(archive, &trees->gains[i]);
        if (archive->reading && !(trees->gains[i] >= 0 && trees->gains[i] < 1e100))
            archive_fail(archive, "a gain is out of range");
    }
}

static void archive_votes(Archive *archive, Trees *trees)
{
    for (int i = 0; i < trees->vote_count; i++) {
        Vote *vote = &trees->votes[i];
        archive_tag(archive, "vote");
        archive_int(archive, &vote->output, 0, trees->outputs - 1);
        archive_finite(archive, &vote->amount);
        archive_bool(archive, &vote->last);
    }
    if (archive->reading && !trees->votes[trees->vote_count - 1].last)
        archive_fail(archive, "the last vote does not end its leaf");
}

/* A fork is the distance to its children, which is positive, so that every walk ends. */
static void archive_node(Archive *archive, Trees *trees, int at, int end)
{
    TreeNode *node = &trees->nodes[at];
    int distance = node->child - at;
    archive_int(archive, &distance, 0, MAX(end - 2 - at, 0));
    node->child = at + distance;
    if (distance > 0) {
        archive_int(archive, &node->column, 0, 2 * trees->inputs - 1);
        archive_finite(archive, &node->threshold);
    } else {
        archive_int(archive, &node->vote, 0, trees->vote_count - 1);
        trees_leaf(trees, at, node->vote);
    }
}

static void archive_nodes(Archive *archive, Trees *trees)
{
    for (int t = 0, at = 0; t < trees->count; t++) {
        int later = trees->count - 1 - t, most = trees->node_count - at - later;
        int size = later ? trees->roots[t + 1] - at : most;
        archive_tag(archive, "tree");
        archive_int(archive, &size, later ? 1 : most, most);
        trees->roots[t] = at;
        for (int end = at + size; at < end; at++)
            archive_node(archive, trees, at, end);
    }
}

void *trees_archive(Archive *archive, void *body, const Encoding *encoding)
{
    Trees *trees = archive->reading
                       ? trees_new(encoding_features(encoding), encoding->outputs, POOLING_MEAN)
                       : body;
    archive_sizes(archive, trees);
    archive_gains(archive, trees);
    archive_votes(archive, trees);
    archive_nodes(archive, trees);
    return trees;
}

/* The end of a table's row. */
static void write_last_field(float value, FILE *stream)
{
    source_float(stream, value);
    fputs("},\n", stream);
}

static void write_tables(const Trees *trees, const char *name, FILE *stream)
{
    fprintf(stream, "static const int %s_roots[] = {", name);
    for (int t = 0; t < trees->count; t++)
        fprintf(stream, "%s%d,", t % 10 ? " " : "\n    ", trees->roots[t]);
    fprintf(stream,
            "\n};\n\n/* A column is twice an input, plus 1 if gaps go right; a leaf's is -1. */\n"
            "static const struct %s_node { int column, next; float limit; } %s_nodes[] = {\n",
            name, name);
    for (int i = 0; i < trees->node_count; i++) {
        const TreeNode *node = &trees->nodes[i];
        bool leaf = node->child == i;
        fprintf(stream, "    {%d, %d, ", leaf ? -1 : node->column, leaf ? node->vote : node->child);
        write_last_field(leaf ? 0 : node->threshold, stream);
    }
    fprintf(
        stream,
        "};\n\nstatic const struct %s_vote { int output, last; float amount; } %s_votes[] = {\n",
        name, name);
    for (const Vote *vote = trees->votes; vote < trees->votes + trees->vote_count; vote++) {
        fprintf(stream, "    {%d, %d, ", vote->output, vote->last);
        write_last_field(vote->amount, stream);
    }
    fputs("};\n\n", stream);
}

static void write_pooling(const Trees *trees, FILE *stream)
{
    if (trees->pooling == POOLING_SUM)
        return;
    if (trees->pooling == POOLING_MEAN)
        fputs("    float total = (float)trees;\n", stream);
    else
        fputs("    float top = y[0], total = 0;\n"
              "    for (int o = 1; o < outputs; o++)\n"
              "        top = top > y[o] ? top : y[o];\n"
              "    for (int o = 0; o < outputs; o++)\n"
              "        total += y[o] = expf(y[o] - top);\n",
              stream);
    fputs("    for (int o = 0; o < outputs; o++)\n"
          "        y[o] /= total;\n",
          stream);
}

void trees_write_c(const void *body, const char *name, const CSource *source)
{
    const Trees *trees = body;
    FILE *stream = source->stream;
    write_tables(trees, name, stream);
    source_function(source, name);
    fprintf(stream,
            "    const int trees = %d, outputs = %d;\n"
            "    const int *roots = %s_roots;\n"
            "    const struct %s_node *nodes = %s_nodes;\n"
            "    const struct %s_vote *votes = %s_votes;\n",
            trees->count, trees->outputs, name, name, name, name, name);
    fputs(
        "    for (int o = 0; o < outputs; o++)\n"
        "        y[o] = 0;\n"
        "    for (int t = 0; t < trees; t++) {\n"
        "        int at = roots[t], column;\n"
        "        while ((column = nodes[at].column) >= 0) {\n"
        "            float value = (float)features[column / 2];\n"
        "            at = nodes[at].next + (isnan(value) ? column % 2 : value > nodes[at].limit);\n"
        "        }\n"
        "        at = nodes[at].next;\n"
        "        do\n"
        "            y[votes[at].output] += votes[at].amount;\n"
        "        while (!votes[at++].last);\n"
        "    }\n",
        stream);
    write_pooling(trees, stream);
    fputs("}\n", stream);
}
