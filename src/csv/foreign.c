#include "csv/foreign.h"

#include "base/fail.h"
#include "base/number.h"

#include <string.h>

void foreign_refuse_start(const Bytes *text, const char *name)
{
    static const char workbook[] =
        "a workbook (.xlsx, .xls, .ods) or a zip file: save the sheet as CSV";
    static const char wide[] = "UTF-16, or no text at all: save it as CSV in UTF-8";
    static const struct {
        const char *start, *cause;
    } formats[] = {
        {"PK\3\4", workbook},
        {"\xd0\xcf\x11\xe0", workbook},
        {"\x1f\x8b", "a compressed file: unpack it with gunzip, or pipe it from zcat"},
        {"\xff\xfe", wide},
        {"\xfe\xff", wide},
        {"PAR1\x15", "a Parquet file: save it as CSV"},
        {"{\"", "JSON: save it as CSV"},
        {"[{", "JSON: save it as CSV"},
        {"brood model ", "a saved model, where a table should be"},
    };
    for (int i = 0; i < LENGTH(formats); i++)
        if (strncmp(text->data, formats[i].start, strlen(formats[i].start)) == 0)
            fail("%s: this is %s", name, formats[i].cause);
    if (memchr(text->data, '\0', MIN(text->size, 4)))
        fail("%s: this is %s", name, wide);
}

static const char *row_text(const Preview *preview, int row)
{
    const char *text = preview->text.data + preview->rows[row].offset;
    return text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
}

/* Whether a line is a label and pairs such as 3:0.25. Counts those that cannot be a time. */
static bool is_libsvm_line(const char *at, int *pairs)
{
    at += strspn(at, " \t");
    if (*at != '#' && !strchr("+-0123456789", *at))
        return false;
    for (at += strspn(at, "+-.,e0123456789"); *at == ' ' || *at == '\t';) {
        at += strspn(at, " \t");
        size_t index = strncmp(at, "qid:", 4) == 0 ? 3 : strspn(at, "0123456789");
        if (index == 0 || at[index] != ':')
            break;
        size_t value = strspn(at + index + 1, "+-.eE0123456789");
        *pairs += value != 2 || !is_digit(at[index + 1]) || at[index + 1] > '5';
        at += index + 1 + value;
    }
    return strchr("#\r\n", *at) != NULL;
}

static bool is_libsvm(const Preview *preview)
{
    int pairs = 0;
    for (int r = 0; r < preview->count; r++)
        if (!is_libsvm_line(row_text(preview, r), &pairs))
            return false;
    return pairs > 0;
}

static double count_lines(const char *text)
{
    double lines = 0;
    for (; *(text += strspn(text, " \t\r\n")); text += strcspn(text, "\r\n"))
        lines++;
    return lines;
}

/* The first line counts the patterns, inputs and outputs. Returns the lines to a pattern, or 0. */
static int fann_lines(const Preview *preview, double counts[3])
{
    if (preview->count < 3 || strpbrk(preview->text.data, ",;"))
        return 0;
    const char *at = row_text(preview, 0);
    for (int i = 0; i < 3; i++)
        if (!(at = decimal_scan(at + strspn(at, " \t"), '.', &counts[i])))
            return 0;
    if (!strchr("\r\n", at[strspn(at, " \t")]))
        return 0;
    bool in_turns = true, in_lines = true;
    for (int r = 1; r < preview->count; r++) {
        int fields = 0;
        at = row_text(preview, r);
        for (; !strchr("\r\n", *(at += strspn(at, " \t"))); at += strcspn(at, " \t\r\n"))
            fields++;
        in_turns &= fields == counts[2 - r % 2];
        in_lines &= fields == counts[1] + counts[2] && counts[1] >= 1 && counts[2] >= 1;
    }
    return in_turns ? 2 : in_lines;
}

/* FANN's format may look like a table of three columns. */
bool foreign_needs_whole(const Preview *preview)
{
    double counts[3];
    int lines = fann_lines(preview, counts);
    return lines == 2 ? counts[1] == 3 && counts[2] == 3 : lines == 1 && counts[1] + counts[2] == 3;
}

static int count_among(const Preview *preview, int row, const char *const *words)
{
    int count = 0;
    for (int c = 0; row < preview->count && c < preview->rows[row].count; c++)
        count += field_is_among(preview_field(preview, row, c), words);
    return count;
}

/* A line of types and a line of roles follow the names. */
static bool is_orange(const Preview *preview)
{
    static const char *const types[] = {"continuous", "discrete", "string", "time", NULL};
    static const char *const letters[] = {"c", "d", "s", "t", NULL};
    static const char *const roles[] = {"class", "meta", "ignore", "weight", NULL};
    static const char *const role_letters[] = {"c", "m", "i", "w", NULL};
    if (preview->separator == ' ' || preview->count < 3 || count_among(preview, 0, types) > 1)
        return false;
    int typed = count_among(preview, 1, types), lettered = count_among(preview, 1, letters);
    int named = count_among(preview, 2, roles), filled = preview->rows[2].filled;
    bool has_roles = named + count_among(preview, 2, role_letters) == filled;
    return typed == preview->width || (has_roles && filled < preview->width &&
                                       (named > 0 || typed + lettered == preview->width));
}

/* In its shorter form, a name such as cD#y starts with its role and type. */
static bool has_orange_flags(const Preview *preview)
{
    for (int c = 0; c < preview->rows[0].count; c++) {
        Field name = preview->rows[0].fields[c];
        if (name.size > 3 && strchr("cmi", name.text[0]) && strchr("CDST", name.text[1]) &&
            name.text[2] == '#')
            return true;
    }
    return false;
}

void foreign_refuse_rows(const Preview *preview, const char *whole, const char *name)
{
    if (is_libsvm(preview))
        fail("%s: this is LibSVM's sparse format: convert it to CSV with a column for each index, "
             "as scikit-learn's load_svmlight_file can",
             name);
    double counts[3];
    int lines = fann_lines(preview, counts);
    if (foreign_needs_whole(preview) ? whole && count_lines(whole) == lines * counts[0] + 1
                                     : lines > 0)
        fail("%s: this is FANN's training format: convert it with sed 1d FILE%s", name,
             lines == 2 ? " | paste -d ' ' - -" : "");
    if (has_orange_flags(preview))
        fail("%s: this is Orange's format, with flags such as cD# before the names: convert it by "
             "deleting them, and name the target with -C",
             name);
    if (is_orange(preview))
        fail("%s: this is Orange's format, with types and roles below the header: convert it with "
             "sed 2,3d FILE, or save it as CSV",
             name);
}
