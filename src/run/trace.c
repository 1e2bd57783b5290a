#include "run/trace.h"

#include "base/fail.h"
#include "base/memory.h"
#include "run/runreport.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

struct Trace {
    JobResults *job_results;
    const char *name;
    Report report;
    Output *output; /* or NULL for a file that grows in place */
    FILE *stream;
};

static void start_report(Report *report, const Job *job)
{
    const ReportColumn columns[] = {
        {"algorithm", (int)strlen(job->trainer->algorithm), true},
        {"seed", seed_width(job), false},
        {"step", 9, false},
        {"restarts", 0, false},
        {"presentations", 15, false},
        {"error", 12, false},
        {"wrong", wrong_width(job), false},
        {"seconds", 12, false},
        {"fitness", 12, false},
        {"evaluations", 0, false},
    };
    describe_job(report, job);
    note(&report->text, "error and wrong: each step's best network, on that step's patterns");
    report_columns(report, columns, LENGTH(columns) - (job->problem.fitness ? 0 : 2));
}

static bool starts_as_marked(FILE *stream, TraceMark mark)
{
    char block[1 << 16];
    uint64_t hash = HASH_START;
    for (int64_t left = mark.size; left > 0;) {
        size_t got = fread(block, 1, (size_t)MIN(left, (int64_t)sizeof block), stream);
        if (got == 0)
            return false;
        hash = hash_bytes(hash, block, got);
        left -= (int64_t)got;
    }
    return mark.size > 0 && hash == mark.hash;
}

/* Rows past the mark were written after the checkpoint, and will come again. */
static FILE *open_at_mark(const char *path, TraceMark mark)
{
    FILE *stream = fopen(path, "r+b");
    if (stream && !starts_as_marked(stream, mark)) {
        fclose(stream);
        return NULL;
    }
    if (stream && (ftruncate(fileno(stream), mark.size) != 0 || fseeko(stream, 0, SEEK_END) != 0))
        fail_errno("%s", path);
    return stream;
}

static void open_in_place(Trace *trace)
{
    JobResults *job_results = trace->job_results;
    const Bytes *heading = &trace->report.text;
    trace->stream = open_at_mark(trace->name, job_results->trace);
    if (trace->stream)
        return;
    if (job_results->trace.size > 0)
        notice("%s: this is not the checkpoint's trace, so it starts anew", trace->name);
    for (int run = 0; run < job_results->job->runs; run++)
        job_results->accounts[run].traced = 0;
    file_write(trace->name, heading);
    job_results->trace =
        (TraceMark){(int64_t)heading->size, hash_bytes(HASH_START, heading->data, heading->size)};
    trace->stream = fopen(trace->name, "ab");
    if (!trace->stream)
        fail_errno("%s", trace->name);
}

Trace *trace_open(JobResults *job_results)
{
    const Job *job = job_results->job;
    Trace *trace = NEW(Trace, 1);
    *trace = (Trace){.job_results = job_results, .name = job->trace_path};
    start_report(&trace->report, job);
    if (job->checkpoint_path && !path_is_stream(trace->name)) {
        open_in_place(trace);
        bytes_resize(&trace->report.text, 0);
    } else {
        trace->output = output_open(trace->name);
        output_send(trace->output, &trace->report.text);
    }
    return trace;
}

static void add_row(Report *report, const Job *job, int run, const TimedRow *timed)
{
    report_cell(report, "%s", job->trainer->algorithm);
    report_cell(report, "%" PRId64, job->first_seed + run);
    report_cell(report, "%" PRId64, timed->row.step);
    report_cell(report, "%" PRId64, timed->row.restarts);
    report_cell(report, "%" PRId64, timed->row.presentations);
    double shortfall = fmax(job->problem.goal - timed->row.fitness, 0);
    report_cell(report, "%.6g", job->problem.fitness ? shortfall : timed->row.error);
    report_cell(report, "%d", job->problem.fitness ? shortfall > 0 : timed->row.wrong);
    report_cell(report, "%.6f", timed->seconds);
    if (job->problem.fitness) {
        report_cell(report, "%.9g", timed->row.fitness);
        report_cell(report, "%" PRId64, timed->row.evaluations);
    }
}

static void append_in_place(Trace *trace)
{
    Bytes *text = &trace->report.text;
    TraceMark *mark = &trace->job_results->trace;
    if (fwrite(text->data, 1, text->size, trace->stream) < text->size || fflush(trace->stream) != 0)
        fail_errno("%s", trace->name);
    mark->size += (int64_t)text->size;
    mark->hash = hash_bytes(mark->hash, text->data, text->size);
    bytes_resize(text, 0);
}

void trace_add(Trace *trace, const News *news)
{
    Account *account = &trace->job_results->accounts[news->run];
    for (size_t at = 0; at < news->trace.size; at += sizeof(TimedRow)) {
        TimedRow timed;
        memcpy(&timed, news->trace.data + at, sizeof timed);
        if (timed.row.step < account->traced)
            continue;
        add_row(&trace->report, trace->job_results->job, news->run, &timed);
        account->traced = timed.row.step + 1;
    }
    if (trace->output)
        output_send(trace->output, &trace->report.text);
    else
        append_in_place(trace);
}

void trace_sync(Trace *trace)
{
    if (trace->stream && fsync(fileno(trace->stream)) != 0)
        fail_errno("%s", trace->name);
}

void trace_close(Trace *trace)
{
    if (trace->output)
        output_close(trace->output);
    else if (fclose(trace->stream) != 0)
        fail_errno("%s", trace->name);
    report_free(&trace->report);
    free(trace);
}
