#include "csv/header.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <string.h>

enum { CAPTION_LIMIT = 2 };

static bool is_word(Field field)
{
    return !field_tells_nothing(field) && !field_is_number(field);
}

static bool same_text(Field a, Field b)
{
    return a.size == b.size && memcmp(a.text, b.text, a.size) == 0;
}

/* Whether a column holds more numbers than words in the full rows below this one. */
static bool numbers_below(const Preview *preview, int row, int column)
{
    int lead = 0;
    for (int r = row + 1; r < preview->count && abs(lead) < 8; r++) {
        Field field = preview_field(preview, r, column);
        if (preview->rows[r].count >= preview->width && !field_tells_nothing(field))
            lead += field_is_number(field) ? 1 : -1;
    }
    return lead > 0;
}

/* Going by its first fields, which is enough and keeps wide tables quick. */
static bool same_row(const Preview *preview, int row, int other)
{
    for (int c = 0; c < MIN(preview->width, 64); c++)
        if (!same_text(preview_field(preview, row, c), preview_field(preview, other, c)))
            return false;
    return true;
}

/* One or two copies of a whole row do not count: files that were joined repeat their header. */
static bool recurs_below(const Preview *preview, int row, int column)
{
    int copies = 0;
    for (int r = row + 1; r < preview->count; r++)
        if (same_text(preview_field(preview, r, column), preview_field(preview, row, column)) &&
            (preview->count <= 8 || !same_row(preview, row, r) || ++copies > 2))
            return true;
    return false;
}

/* How a row compares with the columns below it. */
typedef struct {
    int numbers;
    int over_numbers; /* words at the top of columns of numbers */
    int unique;       /* words that are not seen again in columns whose next words are */
    int fillers;      /* words such as - */
    int recurring;    /* words that are seen again */
    bool ascending;   /* its numbers are in order, as years or wavelengths would be */
} Evidence;

static Evidence examine(const Preview *preview, int row)
{
    Evidence seen = {.ascending = true};
    double last = -HUGE_VAL, value;
    for (int c = 0; c < preview->rows[row].count; c++) {
        Field field = preview_field(preview, row, c);
        if (field_any_number(field, &value)) {
            seen.numbers++;
            seen.ascending &= value > last;
            last = value;
        } else if (field_tells_nothing(field)) {
            seen.fillers += !field_is_missing(field);
        } else if (recurs_below(preview, row, c) && !numbers_below(preview, row, c)) {
            seen.recurring++;
        } else if (numbers_below(preview, row, c)) {
            seen.over_numbers++;
        } else {
            seen.unique += row + 1 < preview->count && recurs_below(preview, row + 1, c);
        }
    }
    return seen;
}

/* Columns that pandas numbered: 0, 1, 2, 3, after a blank if the rows are numbered too. */
static bool counts_from_zero(const Preview *preview, int row)
{
    int first = preview_field(preview, row, 0).size == 0, count = preview->rows[row].used;
    double value;
    for (int c = first; c < count; c++)
        if (!field_number(preview_field(preview, row, c), '.', &value) || value != c - first)
            return false;
    return count >= 4;
}

static bool is_header(const Preview *preview, int row, bool expecting)
{
    Evidence seen = examine(preview, row);
    if (seen.numbers == 0 && seen.over_numbers > 0)
        return true;
    if (seen.numbers == 0)
        return expecting ? seen.unique > seen.recurring : seen.unique >= seen.recurring;
    if (counts_from_zero(preview, row))
        return true;
    if (seen.recurring > 0)
        return seen.over_numbers > seen.numbers;
    if (seen.over_numbers + seen.unique > seen.numbers)
        return seen.over_numbers > 0;
    /* Names that are numbers, beside a word or two. Rows of data may well be in order too. */
    if (!seen.ascending || seen.over_numbers + seen.unique == 0)
        return false;
    bool next_ascending = row + 1 < preview->count && examine(preview, row + 1).ascending;
    return seen.numbers >= (seen.over_numbers > 0 && !next_ascending ? 3 : 6) &&
           (seen.over_numbers > 0 || !next_ascending);
}

/* The fields that the full rows use: a separator may trail on all of them. */
static int used_width(const Preview *preview)
{
    int used = 1;
    for (int r = 0; r < preview->count; r++)
        if (preview->rows[r].count == preview->width)
            used = MAX(used, preview->rows[r].used);
    return used;
}

static bool is_full(const PreviewRow *row, int width, int used)
{
    return row->count >= used && row->used <= width && 2 * row->filled > used;
}

static int distinct_fields(const Preview *preview, int row)
{
    Words seen = {0};
    for (int c = 0; c < preview->rows[row].count; c++)
        if (preview_field(preview, row, c).size > 0)
            words_add(&seen, preview_field(preview, row, c).text,
                      preview_field(preview, row, c).size);
    int count = seen.count;
    words_free(&seen);
    return count;
}

/* Whether a row is all words, over columns of numbers, two unless it has nothing else, and like no
 * row of data. */
static bool is_caption(const Preview *preview, int row)
{
    if (row >= preview->count)
        return false;
    Evidence seen = examine(preview, row);
    bool bare = preview->width > 2 && seen.over_numbers + seen.fillers == preview->rows[row].filled;
    return seen.numbers == 0 && seen.recurring == 0 && seen.over_numbers >= (bare ? 1 : 2);
}

/* The first full row, or the one below if that has more names; the first if none is full. */
static int likely_header(const Preview *preview)
{
    int row = 0, used = used_width(preview);
    while (row < preview->count && !is_full(&preview->rows[row], preview->width, used))
        row++;
    if (row >= MIN(preview->count, PREAMBLE_LIMIT))
        return 0;
    if (is_caption(preview, row + 1) &&
        distinct_fields(preview, row + 1) > distinct_fields(preview, row))
        row++;
    return row;
}

/* The row with the most expected names, unless it is data that happens to hold one; or -1. */
static int expected_header(const Preview *preview, const Words *expected)
{
    int best = -1, most = 0, last = MIN(likely_header(preview) + 1, preview->count - 1);
    for (int r = 0; r <= last; r++) {
        int matches = 0;
        for (int c = 0; c < preview->rows[r].count; c++) {
            Field field = preview_field(preview, r, c);
            matches += words_match(expected, field.text, field.size) >= 0;
        }
        if (matches > most &&
            2 * matches > MIN(MIN(preview->rows[r].filled, expected->count - 1), 4)) {
            most = matches;
            best = r;
        }
    }
    return best;
}

/* Whether the rows below this one start with a name or a number that it has no field for. */
static bool has_row_names(const Preview *preview, int row)
{
    if (row < 0 || row + 1 >= preview->count || preview->rows[row].count != preview->width - 1 ||
        used_width(preview) != preview->width || examine(preview, row).numbers > 0)
        return false;
    if (preview_field(preview, row, 0).escape)
        return preview_field(preview, row + 1, 0).escape && !recurs_below(preview, row + 1, 0);
    double value;
    for (int r = row + 1; r < preview->count; r++)
        if (!field_number(preview_field(preview, r, 0), '.', &value) || value != r - row)
            return false;
    return preview->count - row > 3;
}

/* With no header to mark the start, only what cannot be a row or a header is passed over. */
static bool is_title(const Preview *preview, int row)
{
    const PreviewRow *title = &preview->rows[row];
    if (!is_word(preview_field(preview, row, 0)))
        return false;
    return title->filled == 1 || *title->fields[0].text == '#' ||
           (examine(preview, row).numbers == 0 &&
            (preview->separator == ' ' || 2 * title->filled < preview->width));
}

static Layout headed_layout(const Preview *preview, int header)
{
    Layout layout = {.titles = header, .header = header, .data = header + 1};
    layout.row_names = has_row_names(preview, header);
    layout.columns = preview->rows[header].count + layout.row_names;
    layout.columns = MIN(layout.columns, MAX(preview->rows[header].used, used_width(preview)));
    while (layout.data <= header + CAPTION_LIMIT && is_caption(preview, layout.data))
        layout.data++;
    return layout;
}

/* An empty line counts; #ff0000 and #12 do not, since they may start a row of data. */
static bool is_comment(const char *line)
{
    return *line == '\r' || *line == '\n' || (*line == '#' && strchr("# \t\r\n,;", line[1]));
}

/* By the text, since comments can mislead the choice of a separator. */
Comments layout_comments(const Preview *preview)
{
    const char *start = preview->text.data, *end = start;
    long lines = -1 - CAPTION_LIMIT;
    for (const char *line = start; line && is_comment(line); line = next_line(line))
        end = ++lines > 0 ? next_line(end) : end;
    return (Comments){(size_t)(end - start), MAX(lines, 0)};
}

bool layout_is_one_column(const Preview *preview, const Words *expected)
{
    const PreviewRow *first = &preview->rows[0];
    if (!expected || first->count == 0)
        return false;
    const char *start = first->fields[0].text;
    Field last = first->fields[first->count - 1];
    return words_match(expected, start, (size_t)(last.text + last.size - start)) >= 0 &&
           expected_header(preview, expected) <= 0;
}

Layout layout_find(const Preview *preview, const Words *expected)
{
    int row = expected ? expected_header(preview, expected) : -1;
    if (row >= 0)
        return headed_layout(preview, row);
    row = likely_header(preview);
    if (has_row_names(preview, row - 1))
        return headed_layout(preview, row - 1);
    if (is_header(preview, row, expected != NULL))
        return headed_layout(preview, row);
    int first = 0;
    while (first < row && is_title(preview, first))
        first++;
    /* Words that do not fit the rows are a header still, and the reader will say so. */
    if (first < row && preview->rows[first].count != preview->width &&
        examine(preview, first).numbers == 0)
        return headed_layout(preview, first);
    /* A separator that trails on every row makes no column, where none is expected. */
    bool trailing =
        used_width(preview) == preview->width - 1 && expected && preview->width > expected->count;
    return (Layout){
        .titles = first, .header = -1, .data = first, .columns = preview->width - trailing};
}

int name_original(const Words *names, int column)
{
    const char *name = names->texts[column], *dot = strrchr(name, '.');
    int64_t number;
    if (!dot || !integer_parse(dot + 1, &number) || number != column + 1)
        return column;
    int first = words_find(names, name, (size_t)(dot - name));
    return first >= 0 && first < column ? first : column;
}
