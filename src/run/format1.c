#include "run/format1.h"

#include "base/memory.h"
#include "net/apply.h"
#include "net/coding.h"

#include <ctype.h>
#include <string.h>

enum { OLD_LANES = 16, SAMPLE_WORK = 1 << 26 };

const char *format1_find_option(const char *options, char letter)
{
    bool quoted = false;
    for (const char *c = options; *c; c++) {
        quoted ^= *c == '\'' && (c == options || c[-1] != '\\');
        if (!quoted && c[0] == ' ' && c[1] == '-' && c[2] == letter && (c[3] == ' ' || !c[3]))
            return c;
    }
    return NULL;
}

static size_t option_size(const char *option)
{
    const char *end = option + strlen(option);
    for (int letter = 'A'; letter <= 'z'; letter++) {
        const char *next = format1_find_option(option + 1, (char)letter);
        end = next && next < end ? next : end;
    }
    return (size_t)(end - option);
}

static bool same_option(const char *filed, const char *options)
{
    const char *option = filed ? format1_find_option(options, filed[2]) : NULL;
    return option && option_size(option) == option_size(filed) &&
           strncmp(option, filed, option_size(filed)) == 0;
}

/*
 * The file does not tell which options were typed. Those that are typed now must agree with it; so
 * must the problem's, and those whose default did not follow the problem.
 */
static bool agrees(const Checkpoint *checkpoint, char letter)
{
    static const char defaults[] = " -s 1 -r 1 -e 0.4 -a auto -b 24 -c 0.2";
    const char *filed = format1_find_option(checkpoint->filed.options.data, letter);
    const char *given = format1_find_option(checkpoint->own.given.data, letter);
    if (!filed)
        return !given || same_option(given, " -a auto -f 0");
    if (same_option(filed, checkpoint->own.options.data))
        return true;
    if (given)
        return same_option(filed, given);
    return format1_find_option(defaults, letter) ? same_option(filed, defaults) : islower(letter);
}

bool format1_same_options(const Checkpoint *checkpoint, const Job *job)
{
    const char *filed = checkpoint->filed.options.data, *name = job->problem.name;
    bool same = strncmp(filed, name, strlen(name)) == 0 && filed[strlen(name)] == ' ' &&
                (format1_find_option(filed, 'p') != NULL) == command_has(&job->command, 'p');
    for (int i = 0; same && i < job->command.option_count; i++)
        same = agrees(checkpoint, job->command.options[i].letter);
    return same;
}

/* For the best of the networks in a run's state. */
typedef struct {
    const Problem *problem;
    double tolerance;
    Net net;
    Merit merit;
    Bytes *best;
} Search;

/* On the held-back patterns, or on a sample of the others. */
static void consider(Search *search)
{
    const Problem *problem = search->problem;
    int weights = shape_weights(&problem->shape), pool = problem->patterns.count;
    Patterns sample =
        patterns_part(&problem->patterns, pool - problem->held_back, problem->held_back);
    if (problem->held_back == 0) {
        sample = patterns_part(&problem->patterns, 0, CLAMP(SAMPLE_WORK / weights, 1, pool));
        sample.shuffled = pool;
    }
    Score score = net_score(&search->net, &sample, search->tolerance);
    Merit merit = merit_of_errors(problem, (double)score.wrong / sample.count, score.error);
    if (!merit_beats(merit, search->merit))
        return;
    search->merit = merit;
    bytes_resize(search->best, 0);
    bytes_append(search->best, search->net.weights, (size_t)weights * sizeof(float));
}

static void consider_centred(Search *search, const float *weights, int stride)
{
    Shape shape = training_shape(&search->net.shape);
    net_from_weights(&search->net, &shape, search->problem->patterns.input, weights, stride);
    consider(search);
}

static float *read_floats(Archive *line, size_t count)
{
    archive_expect(line, (double)count);
    float *floats = NEW(float, count);
    archive_words(line, floats, count);
    return floats;
}

/* "champion DEMERIT SOLVED WEIGHTS", all zeros until a network has been validated. */
static void read_champion(Archive *line, Search *search)
{
    double demerit;
    bool solved;
    archive_double(line, &demerit);
    archive_bool(line, &solved);
    archive_words(line, search->net.weights, (size_t)shape_weights(&search->net.shape));
    if (!isinf(demerit))
        consider(search);
}

/* "attempt RNG UPDATES LOSS KEPT CURRENT...": the best of the attempt under way, centred. */
static void read_attempt(Archive *line, Search *search)
{
    uint64_t rng;
    double updates, loss;
    archive_bits(line, &rng);
    archive_double(line, &updates);
    archive_double(line, &loss);
    float *kept = read_floats(line, (size_t)shape_weights(&search->net.shape));
    consider_centred(search, kept, 1);
    free(kept);
}

/* "population LOSS ERROR WRONG ... GENES", centred, with 16 individuals side by side. */
static void read_population(Archive *line, Search *search)
{
    size_t size = 0, fittest = 0, weights = (size_t)shape_weights(&search->net.shape);
    double least = HUGE_VAL;
    for (; memchr(line->text->data + line->at + 1, ' ', line->end - line->at - 1); size++) {
        double loss, other;
        archive_double(line, &loss);
        archive_double(line, &other);
        archive_double(line, &other);
        fittest = loss < least ? size : fittest;
        least = fmin(least, loss);
        archive_expect(line, 1);
    }
    size_t block = fittest / OLD_LANES * weights * OLD_LANES;
    float *genes = read_floats(line, block + weights * OLD_LANES);
    consider_centred(search, genes + block + fittest % OLD_LANES, OLD_LANES);
    free(genes);
}

void format1_find_best(SavedRun *saved, const Job *job, const char *name)
{
    static const struct {
        const char *tag;
        void (*read)(Archive *line, Search *search);
    } readers[] = {
        {"champion ", read_champion}, {"attempt ", read_attempt}, {"population ", read_population}};
    Search search = {&job->problem, job->task.tolerance, net_new(&job->problem.shape), MERIT_WORST,
                     &saved->best};
    Archive line = archive_reader(&saved->state, name);
    for (size_t at = 0; at < saved->state.size; at = line.end + 1) {
        line.end = at + strcspn(saved->state.data + at, "\n");
        for (int i = 0; i < LENGTH(readers); i++) {
            line.at = at + strlen(readers[i].tag) - 1;
            if (strncmp(saved->state.data + at, readers[i].tag, strlen(readers[i].tag)) == 0)
                readers[i].read(&line, &search);
        }
    }
    bytes_free(&saved->state);
    net_free(&search.net);
}
