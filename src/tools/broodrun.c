/* Apply a saved model to the rows of a table, a block at a time. */
#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/number.h"
#include "csv/quote.h"
#include "encode/stream.h"
#include "learn/kinds.h"
#include "model/model.h"
#include "table/columns.h"

#include <string.h>

enum { BLOCK_ROWS = 1024, BLOCK_VALUES = 1 << 17, BLOCK_BYTES = 1 << 20 };

typedef struct {
    Model model;
    RowStream row_stream;
    bool probabilities, unbuffered;
    ColumnList copied;
    Bytes *labels; /* of each output, as a field */
    Dataset block;
    float *outputs;
    Bytes fronts; /* the copied fields of each row of a block, each row's ending in a NUL */
    Bytes text;   /* what is yet to be written */
} Job;

static void append_label(Job *job, int output)
{
    bytes_append(&job->text, job->labels[output].data, job->labels[output].size);
}

static void append_header(Job *job)
{
    const Encoding *encoding = job->model.encoding;
    for (int i = 0; i < job->copied.count; i++) {
        csv_append(&job->text, job->row_stream.reader->names.texts[job->copied.columns[i]]);
        bytes_puts(&job->text, ",");
    }
    bytes_puts(&job->text, encoding->classifies ? "predicted" : "");
    for (int k = 0; k < encoding->outputs && (job->probabilities || !encoding->classifies); k++) {
        bytes_puts(&job->text, k > 0 || encoding->classifies ? "," : "");
        append_label(job, k);
    }
    bytes_puts(&job->text, "\n");
}

static int format_number(char text[NUMBER_SIZE], float output, Scale scale)
{
    double value = scale.centre + scale.spread * output;
    return scale_suits_float(scale) ? float_format(text, (float)value)
                                    : snprintf(text, NUMBER_SIZE, "%.15g", value);
}

static void append_answer(Job *job, const float *outputs)
{
    const Encoding *encoding = job->model.encoding;
    int numbers = encoding->classifies && !job->probabilities ? 0 : encoding->outputs;
    if (encoding->classifies)
        append_label(job, likeliest_class(outputs, encoding->outputs));
    char *at = bytes_room(&job->text, (size_t)(numbers + 1) * (NUMBER_SIZE + 1));
    for (int k = 0; k < numbers; k++) {
        if (k > 0 || encoding->classifies)
            *at++ = ',';
        at += encoding->classifies ? float_format(at, outputs[k])
                                   : format_number(at, outputs[k], encoding->output_scales[k]);
    }
    *at++ = '\n';
    bytes_resize(&job->text, (size_t)(at - job->text.data));
}

static int read_block(Job *job, int limit)
{
    int rows = 0;
    bytes_resize(&job->fronts, 0);
    for (; rows < limit && job->fronts.size < BLOCK_BYTES; rows++) {
        if (!stream_next(&job->row_stream, &job->block, rows))
            break;
        for (int i = 0; i < job->copied.count; i++) {
            Field field = job->row_stream.reader->row.fields[job->copied.columns[i]];
            csv_append(&job->fronts, field_text(field, &job->row_stream.text));
            bytes_puts(&job->fronts, ",");
        }
        bytes_append(&job->fronts, "", 1);
    }
    return rows;
}

static void answer_all(Job *job, Output *output)
{
    const Encoding *encoding = job->model.encoding;
    int width = encoding->inputs + 2 * encoding->features + encoding->outputs;
    int limit = job->unbuffered ? 1 : CLAMP(BLOCK_VALUES / width, 64, BLOCK_ROWS);
    job->block = code_blank(encoding, limit);
    job->outputs = NEW(float, limit * encoding->outputs);
    append_header(job);
    if (job->unbuffered)
        output_send(output, &job->text);
    do {
        job->block.rows = read_block(job, limit);
        if (job->block.rows > 0)
            model_predict(&job->model, &job->block, job->outputs);
        const char *front = job->fronts.data;
        for (int r = 0; r < job->block.rows; r++, front += strlen(front) + 1) {
            bytes_puts(&job->text, front);
            append_answer(job, job->outputs + (size_t)r * (size_t)encoding->outputs);
        }
        output_send(output, &job->text);
    } while (job->block.rows > 0);
}

static void job_open(Job *job, const char *model_path, const char *path, const char *copied)
{
    if (is_dash(model_path) && is_dash(path))
        fail("the model and the rows cannot both come from standard input");
    job->model = model_load(model_path);
    const Encoding *encoding = job->model.encoding;
    if (job->probabilities && !encoding->classifies)
        notice("-p adds nothing: the model has no classes");
    job->row_stream = stream_open(
        encoding, (job->unbuffered ? reader_of_lines : reader_of_file)(path, &encoding->names));
    job->copied = columns_parse(job->row_stream.reader, 'I', copied);
    job->labels = NEW(Bytes, encoding->outputs);
    for (int k = 0; k < encoding->outputs; k++)
        csv_append(&job->labels[k], encoding->labels.texts[k]);
}

static void job_close(Job *job)
{
    for (int k = 0; k < job->model.encoding->outputs; k++)
        bytes_free(&job->labels[k]);
    free(job->labels);
    dataset_free(&job->block);
    free(job->outputs);
    free(job->copied.columns);
    bytes_free(&job->fronts);
    bytes_free(&job->text);
    stream_close(&job->row_stream);
    model_free(&job->model);
}

int main(int argc, char **argv)
{
    Job job = {0};
    const char *copied = NULL;
    const Option rows[] = {
        {'p', NULL, "add each class's probability", .flag = &job.probabilities},
        {'u', NULL, "answer each line as it comes", .flag = &job.unbuffered},
        {'I', "COLS", "columns to copy to the front, such as identifiers", .text = &copied},
    };
    Command command = {"Apply a saved model to the rows of a table.", "MODEL [FILE]",
                       .least_operands = 1, .most_operands = 2};
    COMMAND_ADD(&command, rows);
    if (!command_parse(&command, argc, argv))
        return STATUS_DONE;
    job_open(&job, command.operands[0], command.operand_count > 1 ? command.operands[1] : "-",
             copied);
    Output *output = output_open(NULL);
    answer_all(&job, output);
    output_close(output);
    job_close(&job);
    return STATUS_DONE;
}
