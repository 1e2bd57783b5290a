/* Trees in a model file. Its nodes go level by level, so it need not say where children are. */
#include "trees/file.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { DIGIT_BITS = 6 };
static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

typedef struct {
    uint32_t *at;
    int count;
} Array;

/* The bits of a word that differ within an array, and the rest, which all its words share. */
typedef struct {
    int shift, bits;
    int64_t rest;
} Span;

static Span span_of(Array words)
{
    uint32_t varied = 0, first = words.count ? words.at[0] : 0;
    for (int i = 0; i < words.count; i++)
        varied |= words.at[i] ^ first;
    varied += varied == 0;
    int shift = __builtin_ctz(varied), bits = 32 - __builtin_clz(varied) - shift;
    return (Span){shift, bits, first & ~(UINT32_MAX >> (32 - bits) << shift)};
}

static void pack(Array words, Span span, Bytes *text, size_t size)
{
    char *digit = bytes_room(text, size);
    uint64_t held = 0;
    for (int i = 0, bits = 0; digit < text->data + size; bits -= DIGIT_BITS, held >>= DIGIT_BITS) {
        for (; bits < DIGIT_BITS && i < words.count; bits += span.bits)
            held |= (uint64_t)((words.at[i++] ^ (uint32_t)span.rest) >> span.shift) << bits;
        *digit++ = digits[held % 64];
    }
    bytes_resize(text, size);
}

static void unpack(Array words, Span span, const char *digit)
{
    uint8_t values[256] = {0};
    for (int i = 0; digits[i]; i++)
        values[(uint8_t)digits[i]] = (uint8_t)i;
    uint64_t held = 0, mask = UINT32_MAX >> (32 - span.bits);
    for (int i = 0, bits = 0; i < words.count; bits -= span.bits, held >>= span.bits) {
        for (; bits < span.bits; bits += DIGIT_BITS)
            held |= (uint64_t)values[(uint8_t)*digit++] << bits;
        words.at[i++] = (uint32_t)((held & mask) << span.shift) | (uint32_t)span.rest;
    }
}

/* A line that holds an array in base 64. A reader allocates it. */
static void archive_packed(Archive *archive, const char *tag, Array *words)
{
    Span span = archive->reading ? (Span){0} : span_of(*words);
    archive_tag(archive, tag);
    archive_int(archive, &words->count, 0, TREES_LIMIT);
    archive_int(archive, &span.bits, 1, 32);
    archive_int(archive, &span.shift, 0, 32 - span.bits);
    archive_large(archive, &span.rest, 0, UINT32_MAX);
    size_t size = DIVIDE_UP((size_t)words->count * (size_t)span.bits, DIGIT_BITS);
    Bytes text = {0};
    if (!archive->reading)
        pack(*words, span, &text, size);
    archive_bytes(archive, &text);
    if (archive->reading) {
        if (text.size != size || strspn(text.data, digits) != size)
            archive_fail(archive, "the digits do not suit the array's size");
        words->at = NEW(uint32_t, words->count);
        unpack(*words, span, text.data);
    }
    bytes_free(&text);
}

void archive_pooling(Archive *archive, Trees *trees)
{
    int pooling = (int)trees->pooling;
    archive_choice(archive, &pooling, (const char *const[]){"mean", "softmax", "sum", NULL});
    trees->pooling = (Pooling)pooling;
}

void archive_gains(Archive *archive, Trees *trees)
{
    archive_tag(archive, "gains");
    for (int f = 0; f < trees->features; f++) {
        archive_double(archive, &trees->gains[f]);
        if (archive->reading && !(trees->gains[f] >= 0 && trees->gains[f] < 1e100))
            archive_fail(archive, "a gain is out of range");
    }
}

/* All but the last, which is infinite. */
static void archive_edges(Archive *archive, Trees *trees, int feature)
{
    int count = trees_bins(trees, feature) - 1;
    archive_tag(archive, "edges");
    archive_int(archive, &count, 0, TREES_LIMIT);
    archive_expect(archive, count);
    double *edges =
        archive->reading ? NEW(double, count + 1) : trees->edges + trees->first_edge[feature];
    for (int i = 0; i < count; i++)
        archive_double(archive, &edges[i]);
    if (!archive->reading)
        return;
    edges[count] = INFINITY;
    for (int i = 0; i < count; i++)
        if (!(edges[i] < edges[i + 1]))
            archive_fail(archive, "the edges do not ascend");
    trees_add_edges(trees, feature, edges, count + 1);
    free(edges);
}

/* The arrays of the file, in its order. Leaves and votes are empty unless there are lists. */
enum { OUTPUTS, SHAPES, TESTS, LEAVES, VOTES, AMOUNTS, ARRAYS };
static const char *const tags[ARRAYS] = {"outputs", "shapes", "tests",
                                         "leaves",  "votes",  "amounts"};

static void put(Array *words, int word)
{
    words->at[words->count++] = (uint32_t)word;
}

static void put_words(Array *words, const void *from, int count)
{
    COPY(words->at + words->count, from, count);
    words->count += count;
}

static void flatten_tree(const Trees *trees, int t, Array *arrays)
{
    Tree tree = trees->trees[t];
    int32_t *queue = NEW(int32_t, 2 * tree.forks + 1), *end = queue;
    *end++ = tree.root;
    put(&arrays[OUTPUTS], tree.output);
    for (const int32_t *node = queue; node < end; node++) {
        put(&arrays[SHAPES], *node >= 0);
        if (*node >= 0) {
            const Fork *fork = &trees->forks[tree.first + *node];
            put(&arrays[TESTS], 2 * trees_edge(trees, fork) + fork->column % 2);
            *end++ = fork->next[0];
            *end++ = fork->next[1];
        } else if (trees->width) {
            put_words(&arrays[AMOUNTS], trees->amounts + trees_amount(trees, t, ~*node),
                      trees->width);
        } else {
            put(&arrays[LEAVES], ~*node);
        }
    }
    free(queue);
}

static void flatten(const Trees *trees, Array *arrays)
{
    for (int a = 0; a < ARRAYS; a++)
        arrays[a].at = NEW(uint32_t, a >= VOTES ? trees->amount_count : trees_parameters(trees));
    for (int t = 0; t < trees->count; t++)
        flatten_tree(trees, t, arrays);
    if (trees->width == 0) {
        put_words(&arrays[VOTES], trees->votes, trees->amount_count);
        put_words(&arrays[AMOUNTS], trees->amounts, trees->amount_count);
    }
}

/* Takes words from the front of the arrays, and checks them. */
typedef struct {
    Archive *archive;
    Array rest[ARRAYS];
    int32_t *features; /* of each edge */
} Unpacker;

static uint32_t take(Unpacker *reader, int array, int64_t bound)
{
    Array *words = &reader->rest[array];
    if (words->count-- == 0 || *words->at >= bound)
        archive_fail(reader->archive, "the trees' arrays do not agree");
    return *words->at++;
}

static float take_amount(Unpacker *reader)
{
    uint32_t word = take(reader, AMOUNTS, INT64_MAX);
    float amount;
    memcpy(&amount, &word, sizeof amount);
    if (!isfinite(amount))
        archive_fail(reader->archive, "an amount is not finite");
    return amount;
}

static void rebuild_tree(Unpacker *reader, Trees *trees)
{
    trees_add_tree(trees, (int)take(reader, OUTPUTS, trees->outputs - trees->width + 1));
    for (int slot = ROOT_SLOT, end = 0; slot < end; slot++)
        if (take(reader, SHAPES, 2)) {
            int test = (int)take(reader, TESTS, 2 * (int64_t)trees->first_edge[trees->features]);
            int feature = reader->features[test / 2],
                bin = test / 2 - trees->first_edge[feature] + 1;
            end = trees_add_fork(trees, slot, 2 * feature + test % 2, bin) + 2;
        } else if (trees->width) {
            float *amounts = trees_add_leaf(trees, slot);
            for (int o = 0; o < trees->width; o++)
                amounts[o] = take_amount(reader);
        } else {
            trees_add_list(trees, slot, (int)take(reader, LEAVES, trees->amount_count));
        }
}

static void rebuild(Archive *archive, Trees *trees, const Array *arrays)
{
    Unpacker reader = {.archive = archive,
                       .features = NEW(int32_t, trees->first_edge[trees->features])};
    COPY(reader.rest, arrays, ARRAYS);
    for (int f = 0; f < trees->features; f++)
        for (int edge = trees->first_edge[f]; edge < trees->first_edge[f + 1]; edge++)
            reader.features[edge] = f;
    for (int vote = 1; trees->width == 0 && (reader.rest[VOTES].count || vote % 2 == 0);) {
        vote = (int)take(&reader, VOTES, 2 * (int64_t)trees->outputs);
        trees_add_vote(trees, vote / 2, take_amount(&reader), vote % 2);
    }
    while (reader.rest[OUTPUTS].count || (trees->count == 0 && trees->pooling == POOLING_MEAN))
        rebuild_tree(&reader, trees);
    for (int a = 0; a < ARRAYS; a++)
        if (reader.rest[a].count)
            archive_fail(archive, "the trees' arrays do not agree");
    free(reader.features);
}

void *trees_archive(Archive *archive, void *body, const Encoding *encoding)
{
    Trees *trees = archive->reading
                       ? trees_new(encoding_features(encoding), encoding->outputs, 0, POOLING_MEAN)
                       : body;
    archive_tag(archive, "trees");
    if (archive->reading && archive->version == 1) {
        trees_read_format1(archive, trees);
        return trees;
    }
    archive_int(archive, &trees->width, 0, trees->outputs);
    archive_pooling(archive, trees);
    if (archive->reading &&
        trees->pooling == (encoding->classifies ? POOLING_SUM : POOLING_SOFTMAX))
        archive_fail(archive, "the trees do not suit the target");
    archive_floats(archive, trees->bias, (size_t)trees->outputs);
    for (int o = 0; archive->reading && o < trees->outputs; o++)
        if (!isfinite(trees->bias[o]))
            archive_fail(archive, "expected a finite number");
    archive_gains(archive, trees);
    for (int f = 0; f < trees->features; f++)
        archive_edges(archive, trees, f);
    Array arrays[ARRAYS] = {0};
    if (!archive->reading)
        flatten(trees, arrays);
    for (int a = 0; a < ARRAYS; a++)
        archive_packed(archive, tags[a], &arrays[a]);
    if (archive->reading)
        rebuild(archive, trees, arrays);
    for (int a = 0; a < ARRAYS; a++)
        free(arrays[a].at);
    return trees;
}
