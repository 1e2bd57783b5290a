/* broodplot: draw a model, or the learning curves of traces, as SVG. */
#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "encode/stream.h"
#include "learn/kinds.h"
#include "plot/chart.h"
#include "plot/picture.h"
#include "plot/tracefile.h"

#include <math.h>
#include <string.h>

enum { TRACE_LIMIT = 1000 };

static const char *const x_names[] = {"presentations", "step", "seconds", "evaluations", NULL};
static const char *const y_names[] = {"error", "wrong", "fitness", NULL};

/* What an operand turned out to hold: the text of a model, or else a trace. */
typedef struct {
    Bytes model;
    TraceFile *trace;
} Operand;

/* The first line tells which, so a pipe serves as well as a file. */
static Operand read_operand(const char *path, const char *x, const char *y)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf", archive_start[] = "brood ";
    Operand operand = {.trace = trace_file_new(input_name(path), x, y)};
    FILE *stream = input_open(path);
    char *line = NULL;
    size_t room = 0;
    for (ssize_t size; (size = getline(&line, &room, stream)) > 0;) {
        bool first = operand.trace->line == 0;
        char *text = line + (first && strncmp(line, byte_order_mark, 3) == 0 ? 3 : 0);
        if (operand.model.size > 0 || (first && strstr(text, archive_start) == text))
            bytes_append(&operand.model, line, (size_t)size);
        else
            trace_file_read(operand.trace, text);
    }
    if (!feof(stream))
        fail_errno("%s", input_name(path));
    free(line);
    input_close(stream);
    return operand;
}

/* Of several numeric targets, the first. */
static void draw_predictions(Svg *svg, const Model *model, const Dataset *rows, const char *name)
{
    const char *target = model->encoding->labels.texts[0];
    Scale scale = model->encoding->output_scales[0];
    double *predicted = picture_answers(model, rows);
    Point *points = NEW(Point, rows->rows);
    int count = 0;
    for (ptrdiff_t r = 0; rows->values && r < rows->rows; r++)
        if (!isnan(rows->values[r * rows->outputs]))
            points[count++] = (Point){scale.centre + scale.spread * rows->values[r * rows->outputs],
                                      predicted[r]};
    if (count == 0)
        fail("%s: no row has the target %s, to draw the predictions against", name, target);
    predictions_draw(svg, points, count, target);
    bytes_printf(&svg->title, "Predicted against true: %s", model->kind->name);
    free(points);
    free(predicted);
}

/* None, unless the picture has a use for them. */
static Dataset load_rows(const Model *model, const char *path)
{
    if (!path)
        return (Dataset){0};
    if (model->encoding->classifies && !picture_is_map(model)) {
        fclose(input_open(path));
        notice("%s is not used: this model's picture shows no rows", path);
        return (Dataset){0};
    }
    Dataset rows = stream_load(model->encoding, path, team_solo());
    if (rows.rows == 0)
        fail("%s: there are no rows to draw", input_name(path));
    return rows;
}

static void draw_model(Svg *svg, Bytes *text, const Command *command)
{
    const char *path = command->operand_count > 1 ? command->operands[1] : NULL;
    if (command->operand_count > 2)
        fail("unexpected argument %s: a model takes one FILE of rows", command->operands[2]);
    if (command_gave(command, 'x') || command_gave(command, 'y'))
        fail("-x and -y choose columns of a trace, and %s is a model", command->operands[0]);
    Model model = model_parse(text, input_name(command->operands[0]));
    Dataset rows = load_rows(&model, path);
    Bytes rows_name = {0};
    if (path)
        bytes_printf(&rows_name, "rows of %s",
                     strrchr(path, '/') ? strrchr(path, '/') + 1 : input_name(path));
    if (path && !model.encoding->classifies)
        draw_predictions(svg, &model, &rows, input_name(path));
    else
        picture_draw(svg, &model, &rows, rows_name.data);
    bytes_free(&rows_name);
    dataset_free(&rows);
    model_free(&model);
}

static void draw(Svg *svg, const Command *command, const char *x, const char *y)
{
    TraceFile *traces[TRACE_LIMIT];
    for (int i = 0; i < command->operand_count; i++) {
        Operand operand = read_operand(command->operands[i], x, y);
        if (operand.model.size > 0) {
            trace_file_free(operand.trace);
            if (i > 0)
                fail("%s: a model cannot be drawn with traces", input_name(command->operands[i]));
            draw_model(svg, &operand.model, command);
            bytes_free(&operand.model);
            return;
        }
        trace_file_finish(traces[i] = operand.trace);
        y = operand.trace->columns[TRACE_Y];
    }
    curves_draw(svg, traces, command->operand_count);
    for (int i = 0; i < command->operand_count; i++)
        trace_file_free(traces[i]);
}

int main(int argc, char **argv)
{
    const char *title = NULL;
    int x = 0, y = -1;
    const Option options[] = {
        {'t', "TITLE", "the picture's title (default: what it shows)", .text = &title},
        {'x', "COLUMN", "across, for traces: presentations (default), step, seconds or evaluations",
         .integer = &x, .choices = x_names},
        {'y', "COLUMN",
         "upwards, for traces: error, wrong or fitness (default: any fitness, or error)",
         .integer = &y, .choices = y_names},
    };
    Command command = {.summary = "Draw a saved model, or the learning curves of traces, as SVG.",
                       .synopsis = "MODEL [FILE] | TRACE...",
                       .least_operands = 1,
                       .most_operands = TRACE_LIMIT};
    COMMAND_ADD(&command, options);
    if (!command_parse(&command, argc, argv))
        return STATUS_DONE;

    Svg svg = {0};
    Bytes text = {0};
    draw(&svg, &command, x_names[x], y < 0 ? NULL : y_names[y]);
    if (title) {
        bytes_resize(&svg.title, 0);
        bytes_puts(&svg.title, title);
    }
    svg_finish(&svg, &text);
    file_write(NULL, &text);
    bytes_free(&text);
    return STATUS_DONE;
}
