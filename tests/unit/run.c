/* The run layer, around a stand-in algorithm and a problem of six rows. */
#include "run/run.h"

#include "base/fail.h"
#include "base/file.h"
#include "model/model.h"
#include "run/results.h"
#include "tests/check.h"
#include "tests/unit/climber.h"

#include <string.h>
#include <unistd.h>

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

static void held_back_rows_validator_and_test_rows_do_not(void)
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
    outcome_score(&outcome, &quarter, &problem, 0.4);
    CHECK_NEAR(outcome.test, 10 * sqrt((0.0625 + 0.0625 + 0.5625) / 3), 1e-6);
    problem.held_back = 1;
    outcome_score(&outcome, &quarter, &problem, 0.4);
    CHECK_NEAR(outcome.merit.error, 0.5625, 1e-6);
    CHECK_NEAR(outcome.error, 100 * 0.3125, 1e-4);
    CHECK(outcome.wrong == problem.patterns.count && outcome.merit.wrong == 0);
    encoding_free(problem.encoding);
}

static void the_order_of_news_cannot_change_the_saved_network(void)
{
    static const Merit merits[] = {{2, 0.1}, {1, 0.5}, {1, 0.3}, {1, 0.3}, {1, HUGE_VAL}};
    Job job = {.problem = step_function(), .runs = LENGTH(merits)};
    int32_t order[] = {0, 1, 2, 3, 4};
    Rng rng = rng_seeded(1);
    for (int trial = 0; trial < 50; trial++) {
        JobResults job_results = job_results_new(&job);
        rng_shuffle(&rng, order, job.runs);
        for (int i = 0; i < job.runs; i++) {
            float weights[4] = {(float)order[i]};
            News news = {.run = order[i], .weights = {(char *)weights, sizeof weights, 0}};
            news.outcome = (Outcome){.scored = true}; /* a pause, at which it was the best of all */
            job_results_record(&job_results, &news);
            news.outcome.phase = order[i] % 2 ? PHASE_CLOSED : PHASE_SPENT;
            news.outcome.merit = merits[order[i]];
            job_results_record(&job_results, &news);
        }
        CHECK(job_results_winner(&job_results)->net.weights[0] == 2);
        job_results_free(&job_results);
    }
}

int main(void)
{
    char folder[] = "/tmp/brood-test-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        fail_errno("%s", folder);
    notices_mute(true);
    RUN(a_sweep_decides_solved_when_the_budget_ends_a_run);
    RUN(dropped_states_resume_to_the_same_bytes);
    RUN(held_back_rows_validator_and_test_rows_do_not);
    RUN(the_order_of_news_cannot_change_the_saved_network);
    unlink("report");
    rmdir(folder);
}
