/* A trainer's report: a row for each run, in order of seed, and what they say together. */
#ifndef BROOD_RUNREPORT_H
#define BROOD_RUNREPORT_H

#include "run/report.h"
#include "run/results.h"

typedef struct {
    const JobResults *job_results;
    Report report;
    Output *output;   /* NULL while the report is held back for the file of -j */
    int next_row;     /* the first run that is not printed yet */
    bool on_terminal; /* progress is shown */
    bool progress_shown;
} RunReport;

/* The first two comments of a report or a trace: the command, the algorithm and the network. */
void describe_job(Report *report, const Job *job);
/* The digits that the job's seeds and counts of wrong patterns need. */
int seed_width(const Job *job);
int wrong_width(const Job *job);

RunReport run_report_open(const JobResults *job_results);
/* Print the rows whose turn has come. */
void run_report_update(RunReport *results);
/* On a terminal, show where an open run stands. */
void run_report_show_progress(RunReport *results, int run);
/* Print the remaining rows and the closing comments, and return how many runs were solved. */
int run_report_close(RunReport *results);

#endif
