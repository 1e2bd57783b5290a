/* A trainer's report: a row for each run, in order of seed, and what they say together. */
#ifndef BROOD_RUNREPORT_H
#define BROOD_RUNREPORT_H

#include "run/report.h"
#include "run/results.h"

typedef struct {
    const JobResults *results;
    Report report;
    Output *output;   /* NULL while the report is held back for the file of -j */
    int next_row;     /* the first run that is not printed yet */
    bool on_terminal; /* progress is shown */
    bool progress_shown;
} RunReport;

/* The first two comments of a report or a trace: the command, the algorithm and the network. */
void describe_job(Report *report, const Job *job);
/* The fields that both have: algorithm and seed; error; and any fitness and evaluations. */
void add_run_fields(Report *report, const Job *job, int run);
void add_error_field(Report *report, const Problem *problem, double error);
void add_fitness_fields(Report *report, const Problem *problem, double fitness,
                        int64_t evaluations);
int digits_of(int64_t number);

/* The comments, which may be NULL, follow the problem's. */
RunReport run_report_open(const JobResults *results, const Bytes *comments);
/* Print the rows whose turn has come. */
void run_report_update(RunReport *self);
/* On a terminal, show where an open run stands. */
void run_report_show_progress(RunReport *self, int run);
/* Print the remaining rows and the closing comments, and return how many runs were solved. */
int run_report_close(RunReport *self);

/* With a 95% confidence interval. The formulas are in brood-report(5). */
typedef struct {
    double value, low, high;
} Estimate;

/* The share of runs that succeed, with Wilson's interval. */
Estimate success_rate(int solved, int runs);
/* All runs' seconds over the number solved. If none is, only the lower bound is finite. */
Estimate expected_time(const double *seconds, const bool *solved, int runs);

#endif
