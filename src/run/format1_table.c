/*
 * The encoding that 1.0 learned from a table. What looks like a copy of a rule elsewhere is that
 * rule as 1.0 had it, and must not change. The checkpoint's hash proves the result.
 */
#include "run/format1.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/number.h"
#include "encode/stream.h"
#include "model/model.h"
#include "run/rows.h"

#include <string.h>
#include <unistd.h>

enum { FOLD_LIMIT = 21 };

static const char *text_option(const Job *job, char letter)
{
    const Option *option = command_option(&job->command, letter);
    return !option ? NULL : option->text ? *option->text : option->input ? *option->input : NULL;
}

/* The problem will read the table again, so standard input is put in a file that can give it. */
static Bytes read_and_keep(const char *path)
{
    Bytes text = file_read(path);
    FILE *copy = is_dash(path) ? tmpfile() : NULL;
    if (is_dash(path) && (!copy || fwrite(text.data, 1, text.size, copy) < text.size ||
                          fflush(copy) != 0 || dup2(fileno(copy), STDIN_FILENO) < 0))
        fail_errno("a copy of standard input");
    if (copy) {
        fclose(copy);
        rewind(stdin);
    }
    return text;
}

/* A column that was loaded as text held numbers in 1.0 if all its words are numbers. */
static void retype(LabelledTable *labelled, int column)
{
    Table *table = &labelled->table;
    Words *words = &table->categories[column];
    const char *name = table->names.texts[column];
    double *numbers = NEW(double, words->count);
    bool numeric = words->count > 0;
    for (int k = 0; k < words->count; k++)
        numeric &= real_parse(words->texts[k], &numbers[k]);
    int filled = 0;
    for (int r = 0; r < table->rows; r++) {
        double *cell = &table_row(table, r)[column];
        filled += !isnan(*cell);
        *cell = numeric && !isnan(*cell) ? numbers[(int)*cell] : *cell;
    }
    bool named_as_key = strstr(name, "id") || strstr(name, "Id") || strstr(name, "ID") ||
                        strncmp(name, "Unnamed", 7) == 0 ||
                        (table->headed && strncmp(name, "column", 6) == 0);
    if (filled >= 2 && words->count == filled && (!numeric || named_as_key))
        labelled->roles[column] = ROLE_UNUSED;
    if (numeric) {
        words_free(words);
        *words = (Words){0};
        table->formats[column] = (ColumnFormat){0};
    }
    free(numbers);
}

static bool case_counted(const char *text, int count, int usual_count)
{
    return strlen(text) <= 2 && count >= 5 && 4 * count >= usual_count;
}

/* 1.0 had only numbers and categories, no groups unasked, and classes unless it filed -R. */
static LabelledTable load_as_before(const Job *job, bool regression)
{
    const char *path = job->command.operands[0], *group = text_option(job, 'G');
    TableOptions options = {.target = text_option(job, 'C'),
                            .excluded = text_option(job, 'X'),
                            .group = group ? group : "0",
                            .added = text_option(job, 'A'),
                            .regression = regression,
                            .former_rule = case_counted};
    Bytes text = read_and_keep(path), copy = {0};
    bytes_append(&copy, text.data, text.size);
    LabelledTable today = labelled_parse(copy, input_name(path), &options);
    const Table *table = &today.table;
    const ColumnFormat **formats = NEW(const ColumnFormat *, table->columns);
    const ColumnFormat words = {.type = CELLS_CATEGORIES};
    char target[16];
    for (int c = 0; c < table->columns; c++) {
        if (today.roles[c] != ROLE_TARGET) {
            bool plain = today.roles[c] == ROLE_INPUT && table->formats[c].type == CELLS_NUMBERS &&
                         affix_is_empty(&table->formats[c].affix);
            formats[c] = plain ? &table->formats[c] : &words;
        } else if (table->categories[c].count > 0 && !regression) {
            formats[c] = &words;
        } else if (!regression && !today.labels) {
            snprintf(target, sizeof target, "%d", c + 1);
            options.categorical = target;
        }
    }
    options.known =
        &(KnownColumns){{table->name, &table->names, table->headed}, today.roles, formats};
    LabelledTable labelled = labelled_parse(text, input_name(path), &options);
    for (int c = 0; c < table->columns; c++)
        if (labelled.roles[c] == ROLE_INPUT && formats[c] == &words)
            retype(&labelled, c);
    free(formats);
    labelled_free(&today);
    return labelled;
}

static int unit_of(const LabelledTable *labelled, int row)
{
    return labelled->groups ? labelled->groups[row] : row;
}

static int class_of(const LabelledTable *labelled, int row)
{
    return labelled->labels ? labelled->labels[row] : 0;
}

/* Class by class, each group or lone row went to the emptiest fold, and fold 0 was held back. */
static void hold_first_fold(const LabelledTable *labelled, bool *held)
{
    int folds = CLAMP(labelled->own_rows / 10000, 7, FOLD_LIMIT), in_all[FOLD_LIMIT] = {0},
        units = 0;
    int32_t *sizes = NEW(int32_t, labelled->rows), *firsts = NEW(int32_t, labelled->rows);
    int32_t *order = NEW(int32_t, labelled->rows);
    for (int r = 0; r < labelled->own_rows; r++)
        if (sizes[unit_of(labelled, r)]++ == 0)
            firsts[units++] = r;
    Rng rng = rng_seeded(0);
    for (int label = 0; label < MAX(labelled->classes.count, 1); label++) {
        int count = 0, of_class[FOLD_LIMIT] = {0};
        for (int u = 0; u < units; u++)
            if (class_of(labelled, firsts[u]) == label)
                order[count++] = unit_of(labelled, firsts[u]);
        rng_shuffle(&rng, order, count);
        for (int i = 0; i < count; i++) {
            int best = 0;
            for (int f = 1; f < folds; f++)
                if (of_class[f] != of_class[best] ? of_class[f] < of_class[best]
                                                  : in_all[f] < in_all[best])
                    best = f;
            held[order[i]] = best == 0;
            of_class[best] += sizes[order[i]];
            in_all[best] += sizes[order[i]];
        }
    }
    FREE_ALL(order, firsts, sizes);
}

/* Put the held-back rows last, and count them. Rows of -A and the last of a class never were. */
static int order_rows(const LabelledTable *labelled, bool holds_back, int32_t *order)
{
    bool *held = NEW(bool, labelled->rows), *class_kept = NEW(bool, labelled->classes.count + 1);
    if (holds_back)
        hold_first_fold(labelled, held);
    for (int r = 0; r < labelled->rows; r++)
        class_kept[class_of(labelled, r)] |= r >= labelled->own_rows || !held[unit_of(labelled, r)];
    for (int r = 0; r < labelled->rows; r++)
        held[unit_of(labelled, r)] &= r < labelled->own_rows && class_kept[class_of(labelled, r)];
    int count = 0;
    for (int r = 0; r < labelled->rows; r++)
        count += held[unit_of(labelled, r)];
    int next[] = {0, labelled->rows - count};
    for (int r = 0; r < labelled->rows; r++)
        order[next[held[unit_of(labelled, r)]]++] = r;
    free(class_kept);
    free(held);
    return count;
}

typedef struct {
    const LabelledTable *labelled;
    const int32_t *rows; /* those that trained */
    int count, inputs;
    Archive archive;
} Learning;

typedef struct {
    double mean, deviation, range;
} Moments;

static double cell_of(const Learning *learning, int i, int column)
{
    return table_row(&learning->labelled->table, learning->rows[i])[column];
}

static Moments measure(const Learning *learning, int column)
{
    double count = 0, mean = 0, squares = 0, low = HUGE_VAL, high = -HUGE_VAL;
    for (int i = 0; i < learning->count; i++) {
        double value = cell_of(learning, i, column);
        count += !isnan(value);
        mean += isnan(value) ? 0 : value;
        low = fmin(low, value);
        high = fmax(high, value);
    }
    mean /= MAX(count, 1);
    for (int i = 0; i < learning->count; i++) {
        double offset = cell_of(learning, i, column) - mean;
        squares += isnan(offset) ? 0 : offset * offset;
    }
    return (Moments){mean, sqrt(squares / MAX(count, 1)), high - low};
}

static void write_line(Archive *archive, const char *tag, char *text, int count, double *numbers)
{
    archive_tag(archive, tag);
    if (text)
        archive_text(archive, &text);
    for (int i = 0; i < count; i++)
        archive_double(archive, &numbers[i]);
}

typedef struct {
    char *text;
    int rows;
} Category;

static int by_text(const void *a, const void *b)
{
    return strcmp(((const Category *)a)->text, ((const Category *)b)->text);
}

static int by_rows(const void *a, const void *b)
{
    int more = ((const Category *)b)->rows - ((const Category *)a)->rows;
    return more ? more : by_text(a, b);
}

static void write_categories(Learning *learning, int column)
{
    const Words *all = &learning->labelled->table.categories[column];
    Category *found = NEW(Category, all->count);
    for (int i = 0; i < learning->count; i++)
        if (!isnan(cell_of(learning, i, column)))
            found[(int)cell_of(learning, i, column)].rows++;
    int count = 0, limit = CLAMP((1 << 23) / learning->count, 32, 256);
    for (int k = 0; k < all->count; k++)
        if (found[k].rows > 0)
            found[count++] = (Category){all->texts[k], found[k].rows};
    qsort(found, (size_t)count, sizeof *found, by_rows);
    if (count > limit)
        for (count = limit; count > 2 && found[count - 1].rows == 1;)
            count--;
    qsort(found, (size_t)count, sizeof *found, by_text);
    double rows = 0;
    for (int k = 0; k < count; k++)
        rows += found[k].rows;
    learning->inputs += count - (count == 2);
    bytes_printf(learning->archive.text, " input %d %d", count - (count == 2), count);
    for (int k = 0; k < count; k++) {
        double share = found[k].rows / rows, scale[] = {share, sqrt(sqrt(share * (1 - share)) / 2)};
        write_line(&learning->archive, "category", found[k].text, k == 0 && count == 2 ? 0 : 2,
                   scale);
    }
    free(found);
}

static void write_column(Learning *learning, int column)
{
    const Table *table = &learning->labelled->table;
    Role role = learning->labelled->roles[column];
    Archive *archive = &learning->archive;
    Moments moments = measure(learning, column);
    write_line(archive, "column", table->names.texts[column], 0, NULL);
    if (role != ROLE_INPUT) {
        bytes_puts(archive->text, role == ROLE_TARGET ? " target" : " unused");
    } else if (!(moments.range > 0)) {
        bytes_puts(archive->text, " input 0 0");
    } else if (table->categories[column].count > 0) {
        write_categories(learning, column);
    } else {
        learning->inputs++;
        bytes_puts(archive->text, " input 1 0");
        write_line(archive, "number", NULL, 2,
                   (double[]){moments.mean, sqrt(moments.deviation * moments.range / 2)});
    }
}

/* Return how many there are. */
static int write_outputs(Learning *learning)
{
    const LabelledTable *labelled = learning->labelled;
    int outputs = labelled->classes.count;
    for (int k = 0; k < outputs; k++)
        write_line(&learning->archive, "class", labelled->classes.texts[k], 0, NULL);
    for (int c = 0; !labelled->labels && c < labelled->table.columns; c++) {
        if (labelled->roles[c] != ROLE_TARGET)
            continue;
        Moments moments = measure(learning, c);
        write_line(&learning->archive, "quantity", labelled->table.names.texts[c], 2,
                   (double[]){moments.mean, moments.range > 0 ? moments.deviation : 1});
        outputs++;
    }
    return outputs;
}

/* In the model format of 1.0, with weights of 0. */
static Bytes learn_model(const LabelledTable *labelled, const int32_t *rows, int count, Shape shape)
{
    Bytes lines = {0}, text = {0};
    Learning learning = {labelled, rows, count, 0, archive_writer(&lines)};
    for (int c = 0; c < labelled->table.columns; c++)
        write_column(&learning, c);
    shape.outputs = write_outputs(&learning);
    shape.inputs = MAX(learning.inputs, 1);
    Archive archive = archive_writer(&text);
    archive_begin(&archive, "model", 1);
    bytes_printf(&text, "\nkind \"network\"\nencoding %d %d %d %d %d\n%s", labelled->table.columns,
                 shape.inputs, shape.outputs, labelled->table.headed, labelled->labels != NULL,
                 lines.data);
    Net net = net_new(&shape);
    net_archive(&archive, &net);
    archive_end(&archive);
    net_free(&net);
    bytes_free(&lines);
    return text;
}

static Shape filed_shape(const char *options, bool regression)
{
    const char *hidden = format1_find_option(options, 'M'),
               *kind = format1_find_option(options, 'K');
    Shape shape = {.hidden =
                       (int)CLAMP(hidden ? strtol(hidden + 3, NULL, 10) : 1, 1, NET_UNIT_LIMIT)};
    if (kind && strncmp(kind, " -K relu", 8) == 0)
        shape = (Shape){0, shape.hidden, 0, HIDDEN_RELU, HEAD_SOFTMAX, 0};
    if (kind && strncmp(kind, " -K replicant", 13) == 0)
        shape = (Shape){0, shape.hidden, 0, HIDDEN_COSINE, HEAD_ATTRACTOR, 2};
    if (regression)
        shape.head = HEAD_LINEAR;
    return shape;
}

static bool try_holdout(Checkpoint *checkpoint, const Job *job, const LabelledTable *labelled,
                        bool holds_back)
{
    int32_t *order = NEW(int32_t, labelled->rows);
    Problem problem = {.held_back = order_rows(labelled, holds_back, order)};
    Shape shape = filed_shape(checkpoint->filed.options.data, !labelled->labels);
    bytes_free(&checkpoint->table);
    checkpoint->table =
        job->start_path ? read_and_keep(job->start_path)
                        : learn_model(labelled, order, labelled->rows - problem.held_back, shape);
    const char *name = job->start_path ? input_name(job->start_path) : job->checkpoint_path;
    Net net = model_read_network(&checkpoint->table, name, &problem.encoding);
    Dataset train = encoding_apply(problem.encoding, labelled, order, labelled->rows), test = {0};
    if (text_option(job, 'T'))
        test = stream_load_test(problem.encoding, text_option(job, 'T'), team_solo());
    problem.shape = net.shape;
    problem.patterns = dataset_patterns(&train);
    problem.test = dataset_patterns(&test);
    bool proven =
        problem_hash(&problem, job->start_path ? &net : NULL) == checkpoint->filed.patterns;
    dataset_free(&test);
    dataset_free(&train);
    encoding_free(problem.encoding);
    net_free(&net);
    free(order);
    return proven;
}

void format1_recall_table(Checkpoint *checkpoint, const Job *job)
{
    const char *options = checkpoint->filed.options.data;
    if (strncmp(options, "tab ", 4) != 0 || job->command.operand_count != 1 ||
        !command_has(&job->command, 'K'))
        return;
    LabelledTable labelled = load_as_before(job, format1_find_option(options, 'R'));
    if (!try_holdout(checkpoint, job, &labelled, true) &&
        !try_holdout(checkpoint, job, &labelled, false))
        fail(
            "%s: this checkpoint is of other data or options (\"%s\"), or brood 1.0 read the table "
            "in another way: then save its network there with -o, and go on here with -w",
            job->checkpoint_path, options);
    labelled_free(&labelled);
}
