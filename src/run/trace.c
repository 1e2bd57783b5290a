#include "run/trace.h"

#include "base/fail.h"
#include "base/memory.h"
#include "run/runreport.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

struct Trace {
    JobResults *results;
    const char *name;
    Report report;
    Output *output; /* or NULL for a file that grows in place */
    FILE *stream;
};

static void add_row(Report *report, const Job *job, int run, const TimedRow *timed)
{
    const Problem *problem = &job->problem;
    const TraceRow *row = &timed->row;
    double error = problem->fitness ? fitness_shortfall(problem, row->fitness) : row->error;
    add_run_fields(report, job, run);
    report_field(report, "step", 9, "%" PRId64, row->step);
    report_field(report, "restarts", 0, "%" PRId64, row->restarts);
    report_field(report, "presentations", 15, "%" PRId64, row->presentations);
    add_error_field(report, problem, error);
    report_field(report, "wrong", digits_of(problem->patterns.count), "%d",
                 problem->fitness ? error != 0 : row->wrong);
    report_field(report, "seconds", 12, "%.6f", timed->seconds);
    add_fitness_fields(report, problem, row->fitness, row->evaluations);
}

static void start_report(Report *report, const Job *job)
{
    describe_job(report, job);
    note(&report->text, job->problem.fitness
                            ? "fitness: of each step's best network"
                            : "error and wrong: each step's best network, on that step's patterns");
    report->naming = true;
    add_row(report, job, 0, &(TimedRow){0});
    report_end_naming(report);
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
    JobResults *results = trace->results;
    const Bytes *heading = &trace->report.text;
    trace->stream = open_at_mark(trace->name, results->trace);
    if (trace->stream)
        return;
    if (results->trace.size > 0)
        notice("%s: this is not the checkpoint's trace, so it starts anew", trace->name);
    for (int run = 0; run < results->job->runs; run++)
        results->runs[run].traced = 0;
    file_write(trace->name, heading);
    results->trace =
        (TraceMark){(int64_t)heading->size, hash_bytes(HASH_START, heading->data, heading->size)};
    trace->stream = fopen(trace->name, "ab");
    if (!trace->stream)
        fail_errno("%s", trace->name);
}

Trace *trace_open(JobResults *results)
{
    const Job *job = results->job;
    Trace *trace = NEW(Trace, 1);
    *trace = (Trace){.results = results, .name = job->trace_path};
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

static void append_in_place(Trace *trace)
{
    Bytes *text = &trace->report.text;
    TraceMark *mark = &trace->results->trace;
    if (fwrite(text->data, 1, text->size, trace->stream) < text->size || fflush(trace->stream) != 0)
        fail_errno("%s", trace->name);
    mark->size += (int64_t)text->size;
    mark->hash = hash_bytes(mark->hash, text->data, text->size);
    bytes_resize(text, 0);
}

void trace_add(Trace *trace, const Update *update)
{
    RunRecord *record = &trace->results->runs[update->run];
    for (size_t at = 0; at < update->trace.size; at += sizeof(TimedRow)) {
        TimedRow timed;
        memcpy(&timed, update->trace.data + at, sizeof timed);
        if (timed.row.step < record->traced)
            continue;
        add_row(&trace->report, trace->results->job, update->run, &timed);
        record->traced = timed.row.step + 1;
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
