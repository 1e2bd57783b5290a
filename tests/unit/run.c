/* The run layer, around a stand-in algorithm and a problem of six rows. */
#include "run/run.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "model/model.h"
#include "run/results.h"
#include "tests/check.h"
#include "tests/unit/climber.h"

#include <setjmp.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static const float rows[] = {-1, -0.5F, 0.5F, 1, -0.8F, 0.8F}, values[] = {0, 0, 1, 1, 0, 1};
static Problem given;

void problem_declare(Command *command)
{
    command->summary = "A test.";
}

void problem_define(Problem *problem, const Command *command, Team *team)
{
    (void)command, (void)team;
    *problem = given;
}

static Problem step_function(void)
{
    return (Problem){.name = "step",
                     .shape = {.inputs = 1, .hidden = 1, .outputs = 1},
                     .patterns = {LENGTH(rows), INPUT_ROWS, rows, TARGET_VALUES, .values = values}};
}

static int run_command(const char *options)
{
    char line[256], *words[32];
    int count = 0;
    snprintf(line, sizeof line, "test -j report %s", options);
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " "))
        words[count++] = word;
    words[count] = NULL;
    Trainer *trainer = NEW(Trainer, 1);
    *trainer = climber();
    return run_main(count, words, trainer, team_solo());
}

/* The file is removed once it is read. */
static Bytes take_file(const char *path)
{
    Bytes text = file_read(path);
    unlink(path);
    return text;
}

static int take_line_count(const char *path)
{
    Bytes text = take_file(path);
    int lines = 0;
    for (size_t i = 0; i < text.size; i++)
        lines += text.data[i] == '\n';
    bytes_free(&text);
    return lines;
}

static void a_sweep_decides_solved_when_the_budget_ends_a_run(void)
{
    given = step_function();
    CHECK(run_command("-g 500") == STATUS_DONE);
    CHECK(run_command("-g 0") == STATUS_UNSOLVED);
    given.noisy = true;
    CHECK(run_command("-g 0") == STATUS_DONE);
}

static void dropped_states_resume_to_the_same_bytes(void)
{
    given = step_function();
    run_command("-r 6 -g 40 -o unbroken -l trace");
    int trace_lines = take_line_count("trace");
    climber_padding = 1 << 20; /* 8 MB a state: two are kept */
    run_command("-r 6 -g 10 -k checkpoint -l trace");
    climber_fresh_starts = 0;
    run_command("-r 6 -g 40 -k checkpoint -l trace -o resumed");
    climber_padding = 0;
    Bytes unbroken = take_file("unbroken"), resumed = take_file("resumed");
    Bytes checkpoint = take_file("checkpoint");
    CHECK(climber_fresh_starts == 4);
    CHECK(checkpoint.size < 17 << 20);
    CHECK(strcmp(unbroken.data, resumed.data) == 0);
    CHECK(take_line_count("trace") == trace_lines);
    bytes_free(&unbroken);
    bytes_free(&resumed);
    bytes_free(&checkpoint);
}

/* Give the checkpoint another release, another default, and states that this one cannot read. */
static void age_checkpoint(void)
{
    static const char *const changes[][2] = {
        {"\nrelease \"", "\nrelease \"0"}, {" -u 0", " -u 7"}, {"\nstate \"", "\nstate \"?"}};
    Bytes text = take_file("checkpoint"), aged = {0};
    for (const char *c = text.data; strncmp(c, "\nend ", 5) != 0;) {
        int i = 0;
        while (i < LENGTH(changes) && strncmp(c, changes[i][0], strlen(changes[i][0])) != 0)
            i++;
        bytes_puts(&aged, i < LENGTH(changes) ? changes[i][1] : (char[]){*c, '\0'});
        c += i < LENGTH(changes) ? strlen(changes[i][0]) : 1;
    }
    Archive archive = archive_writer(&aged);
    archive_end(&archive);
    file_write("checkpoint", &aged);
    bytes_free(&aged);
    bytes_free(&text);
}

/* The climber ignores the network that it is to start from, and one step cannot match forty. */
static void another_release_keeps_the_counts_and_the_best_network(void)
{
    given = step_function();
    run_command("-r 3 -g 40 -k checkpoint -o before");
    age_checkpoint();
    run_command("-r 3 -g 41 -k checkpoint -o after -l trace");
    Bytes before = take_file("before"), after = take_file("after"), report = file_read("report");
    CHECK(strcmp(before.data, after.data) == 0);
    CHECK(strstr(report.data, " 41 ") && strstr(report.data, "saved\n") &&
          strstr(report.data, "-u 7"));
    CHECK(take_line_count("trace") == 4 + 3);
    unlink("checkpoint");
    bytes_free(&before);
    bytes_free(&after);
    bytes_free(&report);
}

static void held_back_rows_validate_and_test_rows_do_not(void)
{
    Problem problem = step_function();
    problem.shape.head = HEAD_LINEAR;
    problem.noisy = true;
    problem.held_back = 2;
    problem.test = problem.patterns;
    problem.test.count = 3;
    problem.encoding = encoding_identity(1, 1);
    problem.encoding->output_scales[0].spread = 10;
    Net quarter = {problem.shape, (float[]){0, 0, 0.25F, 0}};
    Outcome outcome = {0};
    Scoring scoring = {&problem, 0.4, team_solo(), HUGE_VAL, 0};
    outcome_score(&outcome, &quarter, &scoring);
    CHECK_NEAR(outcome.test, 10 * sqrt((0.0625 + 0.0625 + 0.5625) / 3), 1e-6);
    CHECK_NEAR(outcome.validation, 10 * sqrt(0.3125), 1e-6);
    CHECK_NEAR(outcome.r2, 1 - 0.3125 / 0.25, 1e-6);
    problem.held_back = 1;
    outcome_score(&outcome, &quarter, &scoring);
    CHECK_NEAR(outcome.merit.error, 0.5625, 1e-6);
    CHECK_NEAR(outcome.error, 100 * 0.3125, 1e-4);
    CHECK(outcome.wrong == problem.patterns.count && outcome.merit.wrong == 0);
    encoding_free(problem.encoding);
}

static void the_order_of_updates_cannot_change_the_saved_network(void)
{
    static const Merit merits[] = {{2, 0.1}, {1, 0.5}, {1, 0.3}, {1, 0.3}, {1, HUGE_VAL}};
    Job job = {.problem = step_function(), .runs = LENGTH(merits)};
    int32_t order[] = {0, 1, 2, 3, 4};
    Rng rng = rng_seeded(1);
    for (int trial = 0; trial < 50; trial++) {
        JobResults results = job_results_new(&job);
        rng_shuffle(&rng, order, job.runs);
        for (int i = 0; i < job.runs; i++) {
            float weights[4] = {(float)order[i]};
            Update update = {.run = order[i], .best = {(char *)weights, sizeof weights, 0}};
            update.outcome =
                (Outcome){.scored = true}; /* a pause, at which it was the best of all */
            job_results_record(&results, &update);
            update.outcome.phase = order[i] % 2 ? PHASE_CLOSED : PHASE_SPENT;
            update.outcome.merit = merits[order[i]];
            job_results_record(&results, &update);
        }
        CHECK(job_results_winner(&results)->net.weights[0] == 2);
        job_results_free(&results);
    }
}

static int32_t lowest_bits(int32_t k)
{
    return k & 3;
}

/* The inputs are a pattern's number, so they tell which patterns went where. */
static void a_split_puts_each_pattern_on_one_side(void)
{
    enum { BITS = 10, HELD_BACK = 2 };
    for (int count = HELD_BACK + 2; count <= 1 << BITS; count += count < 40 ? 1 : 123) {
        Problem problem = {.shape = {.inputs = BITS, .hidden = 2, .outputs = 2},
                           .patterns = {.count = count, .code = lowest_bits},
                           .held_back = HELD_BACK};
        Net net = net_new(&problem.shape);
        Rng rng = rng_seeded(1);
        for (int i = 0; i < shape_weights(&net.shape); i++)
            net.weights[i] = rng_normal(&rng);
        double whole = count * net_score(&net, &problem.patterns, 0).error;
        problem_split(&problem, 0.25);
        const Patterns *train = &problem.patterns, *test = &problem.test;
        int seen[1 << BITS] = {0};
        for (int k = 0; k < count; k++) {
            int number =
                k < test->count ? pattern_number(test, k) : pattern_number(train, k - test->count);
            CHECK(number < count && seen[number]++ == 0 && (k < count - HELD_BACK || number == k));
        }
        CHECK(test->count == lround(0.25 * (count - HELD_BACK)));
        CHECK_NEAR(train->count * net_score(&net, train, 0).error +
                       test->count * net_score(&net, test, 0).error,
                   whole, 1e-3);
        net_free(&net);
    }
}

static void a_split_favours_no_bit(void)
{
    enum { BITS = 30, TAKEN = 10000 };
    for (int bit = 0; bit < BITS; bit++) {
        int ones = 0;
        for (int k = 0; k < TAKEN; k++)
            ones += pattern_shuffle(k, 1 << BITS) >> bit & 1;
        CHECK_NEAR(ones, TAKEN / 2.0, 4 * sqrt(TAKEN / 4.0));
    }
}

/* Outputs of 0.5 miss every bit by as much, so any sample has the whole set's figures. */
static void a_sweep_past_its_deadline_is_an_estimate(void)
{
    Problem problem = {.shape = {.inputs = 30, .hidden = 200, .outputs = 2},
                       .patterns = {.count = 1 << 30, .code = lowest_bits}};
    Net zero = net_new(&problem.shape);
    Outcome outcome = {.phase = PHASE_SPENT};
    outcome_score(&outcome, &zero, &(Scoring){&problem, 0.4, team_solo(), 0, 0});
    CHECK(outcome.estimated && outcome.wrong == 1 << 30);
    CHECK_NEAR(outcome.error, 0.25, 1e-6);
    outcome_score(&outcome, &zero, &(Scoring){&problem, 0.6, team_solo(), 0, 0});
    CHECK(outcome.wrong == 0 && !outcome_solved(&outcome));
    net_free(&zero);
}

static jmp_buf refused;
static char cause[256];

static void catch_cause(const char *text)
{
    snprintf(cause, sizeof cause, "%s", text);
    longjmp(refused, 1);
}

static bool is_refused(Patterns patterns, const char *text)
{
    Problem problem = {
        .name = "bad", .shape = {.inputs = 2, .hidden = 1, .outputs = 2}, .patterns = patterns};
    *cause = '\0';
    fail_handler_set(catch_cause);
    if (setjmp(refused) == 0)
        problem_check(&problem);
    fail_handler_set(NULL);
    return strstr(cause, text);
}

static void bad_problems_are_refused(void)
{
    static const float odd[] = {0, 1, 2, INFINITY};
    CHECK(!is_refused((Patterns){.count = 4, .code = lowest_bits}, "bad"));
    CHECK(is_refused((Patterns){.code = lowest_bits}, "count is 0"));
    CHECK(is_refused((Patterns){.count = 5, .code = lowest_bits}, "as bits"));
    CHECK(is_refused((Patterns){.count = 4}, "both NULL"));
    CHECK(is_refused((Patterns){3, INPUT_ONE_HOT, .code = lowest_bits}, "one-hot"));
    CHECK(is_refused((Patterns){3, INPUT_ROWS, .code = lowest_bits}, "rows, which is NULL"));
    CHECK(is_refused((Patterns){2, INPUT_ROWS, odd, .code = lowest_bits}, "row 1 "));
    CHECK(is_refused((Patterns){4, .target = TARGET_CLASS, .code = lowest_bits}, "of class 2"));
    CHECK(is_refused((Patterns){2, .target = TARGET_VALUES}, "values, which is NULL"));
    CHECK(is_refused((Patterns){2, .target = TARGET_VALUES, .values = odd}, "not finite"));
}

/* The files of a mock /proc and /sys, and the folders that they need, parents first. */
static void a_parent_control_group_limits_memory(void)
{
    static const char *const tree[][2] = {{"proc"},
                                          {"proc/self"},
                                          {"proc/self/cgroup", "4:memory:/old/job\n0::/job/step\n"},
                                          {"sys"},
                                          {"sys/fs"},
                                          {"sys/fs/cgroup"},
                                          {"sys/fs/cgroup/job"},
                                          {"sys/fs/cgroup/job/step"},
                                          {"sys/fs/cgroup/job/step/memory.max", "max\n"},
                                          {"sys/fs/cgroup/job/memory.max", "5000\n"},
                                          {"sys/fs/cgroup/memory"},
                                          {"sys/fs/cgroup/memory/memory.limit_in_bytes", "3000\n"}};
    for (int i = 0; i < LENGTH(tree); i++) {
        double limit = memory_cgroup_limit(".");
        CHECK(i < 10 ? isinf(limit) : limit == 5000);
        if (tree[i][1])
            file_write(tree[i][0], &(Bytes){(char *)tree[i][1], strlen(tree[i][1]), 0});
        else
            mkdir(tree[i][0], 0700);
    }
    CHECK(memory_cgroup_limit(".") == 3000);
    for (int i = LENGTH(tree) - 1; i >= 0; i--)
        remove(tree[i][0]);
}

/* The system is asked to clear its whole pages, and the rest is cleared by hand. */
static void a_vast_block_is_clear(void)
{
    enum { SIZE = (32 << 20) + 12345 };
#ifdef __GLIBC__
    mallopt(M_PERTURB, 1); /* new blocks are filled with other bytes */
#endif
    char *block = NEW_ALIGNED(char, SIZE);
    CHECK(block[0] == 0 && memcmp(block, block + 1, SIZE - 1) == 0);
    free(block);
}

int main(void)
{
    char folder[] = "/tmp/brood-test-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        fail_errno("%s", folder);
    notices_mute(true);
    RUN(a_sweep_decides_solved_when_the_budget_ends_a_run);
    RUN(dropped_states_resume_to_the_same_bytes);
    RUN(another_release_keeps_the_counts_and_the_best_network);
    RUN(held_back_rows_validate_and_test_rows_do_not);
    RUN(the_order_of_updates_cannot_change_the_saved_network);
    RUN(a_split_puts_each_pattern_on_one_side);
    RUN(a_split_favours_no_bit);
    RUN(a_sweep_past_its_deadline_is_an_estimate);
    RUN(bad_problems_are_refused);
    RUN(a_parent_control_group_limits_memory);
    RUN(a_vast_block_is_clear);
    unlink("report");
    rmdir(folder);
}
