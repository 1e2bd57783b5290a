/* The C that turns a cell's text into a value, as csv/format.c and csv/words.c do. */
#include "model/export.h"

#include "base/memory.h"
#include "csv/cell.h"

static const char matching_code[] =
    "/* Take a byte or two of UTF-8, in lower case and with no-break spaces plain. */\n"
    "static unsigned long @_take(const char **text)\n"
    "{\n"
    "    unsigned long c = (unsigned char)*(*text)++;\n"
    "    if (c < 0x80)\n"
    "        return c >= 'A' && c <= 'Z' ? c + 32 : c;\n"
    "    if (c < 0xc2 || c > 0xdf || (**text & 0xc0) != 0x80)\n"
    "        return c << 16;\n"
    "    c = (c & 0x1f) << 6 | ((unsigned char)*(*text)++ & 0x3fu);\n"
    "    if ((c >= 0xc0 && c <= 0xde && c != 0xd7) || (c >= 0x391 && c <= 0x3ab))\n"
    "        return c + 32;\n"
    "    return c >= 0x410 && c <= 0x42f ? c + 32 : c == 0xa0 ? ' ' : c;\n"
    "}\n"
    "\n"
    "/* The first place in a list that has this text in any letter case, or -1. */\n"
    "static long @_find(const char *const *list, long count, const char *text)\n"
    "{\n"
    "    for (long k = 0; k < count; k++) {\n"
    "        const char *a = list[k], *b = text;\n"
    "        int same = 1;\n"
    "        while (same && *a && *b)\n"
    "            same = @_take(&a) == @_take(&b);\n"
    "        if (same && !*a && !*b)\n"
    "            return k;\n"
    "    }\n"
    "    return -1;\n"
    "}\n"
    "\n"
    "#define @_among(list, text) (@_find(list, sizeof list / sizeof *list, text) >= 0)\n"
    "\n"
    "static int @_compare(const void *text, const void *entry)\n"
    "{\n"
    "    return strcmp((const char *)text, *(const char *const *)entry);\n"
    "}\n"
    "\n"
    "static int @_is_missing(int column, const char *text)\n"
    "{\n"
    "    if (@_types[column] == 'l')\n"
    "        return !*text || strcmp(text, \"?\") == 0;\n"
    "    for (size_t k = 0; k < sizeof @_missing / sizeof *@_missing; k++)\n"
    "        if (strcmp(text, @_missing[k]) == 0)\n"
    "            return 1;\n"
    "    return @_types[column] != 'c' && @_among(@_fillers, text);\n"
    "}\n"
    "\n";

static const char date_code[] =
    "/* The seconds in a time such as 14:30, 2:30:15 PM, 14:30+01:00 or 45:12.3. */\n"
    "static REAL @_time(const char *text)\n"
    "{\n"
    "    char *at;\n"
    "    long hours = strtol(text, &at, 10), minutes = *at == ':' ? strtol(at + 1, &at, 10) : -1;\n"
    "    REAL seconds = *at == ':' ? @_strtoreal(at + 1, &at) : 0;\n"
    "    if (hours < 0 || hours > 999 || minutes < 0 || minutes > 60)\n"
    "        return *text ? (REAL)NAN : 0;\n"
    "    if (*at == '.')\n"
    "        return (REAL)(60 * hours + minutes) + @_strtoreal(at, &at);\n"
    "    at += strspn(at, \" \");\n"
    "    if (*at && strchr(\"aApP\", *at) && (at[1] | 32) == 'm') {\n"
    "        hours = hours % 12 + ((*at | 32) == 'p' ? 12 : 0);\n"
    "        at += 2;\n"
    "    }\n"
    "    if ((*at == '+' || *at == '-') && strspn(at + 1, \"0123456789\") >= 2) {\n"
    "        long sign = *at++ == '+' ? 1 : -1;\n"
    "        for (long unit = 60; unit > 0 && strspn(at, \"0123456789\") >= 2; unit /= 60) {\n"
    "            minutes -= sign * unit * (10 * (at[0] - '0') + at[1] - '0');\n"
    "            at += 2 + (at[2] == ':');\n"
    "        }\n"
    "    }\n"
    "    if (at[*at == 'Z'] && strcmp(at, \"UTC\") != 0)\n"
    "        return (REAL)NAN;\n"
    "    return (REAL)(3600 * hours + 60 * minutes) + seconds;\n"
    "}\n"
    "\n"
    "static REAL @_days(long year, long month, long day)\n"
    "{\n"
    "    year += year < 40 ? 2000 : year < 100 ? 1900 : 0;\n"
    "    int leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);\n"
    "    if (year > 9999 || month < 1 || month > 12 || day < 1 ||\n"
    "        day > (month == 2 ? 28 + leap : 30 + (month + month / 8) % 2))\n"
    "        return (REAL)NAN;\n"
    "    year -= month <= 2;\n"
    "    day += 365 * year + year / 4 - year / 100 + year / 400 + (153 * ((month + 9) % 12) + 2) / "
    "5;\n"
    "    return (REAL)(day - 719469);\n"
    "}\n"
    "\n"
    "/* The order is that of 01/02/03: d, m or y for what is first, or ? if it is unknown. */\n"
    "static REAL @_date(const char *text, int order)\n"
    "{\n"
    "    static const char *const months[] = {\"jan\", \"feb\", \"mar\", \"apr\", \"may\", "
    "\"jun\",\n"
    "                                         \"jul\", \"aug\", \"sep\", \"oct\", \"nov\", "
    "\"dec\"};\n"
    "    long n[3] = {0, 0, 0}, month = 0;\n"
    "    int count = 0;\n"
    "    const char *days = strstr(text, \" day\");\n"
    "    if (days && strchr(days, ':'))\n"
    "        return (REAL)strtol(text, NULL, 10) + @_time(days + strspn(days, \" days,+\")) / "
    "86400;\n"
    "    while (*text && count + (month > 0) < 3 && text[strspn(text, \"0123456789\")] != ':') {\n"
    "        char name[4] = \"\", *end;\n"
    "        if (*text >= '0' && *text <= '9') {\n"
    "            n[count++] = strtol(text, &end, 10);\n"
    "            text = end;\n"
    "        } else if (month || !(month = 1 + @_find(months, 12, strncat(name, text, 3)))) {\n"
    "            return (REAL)NAN;\n"
    "        }\n"
    "        while (*name && (*text | 32) >= 'a' && (*text | 32) <= 'z')\n"
    "            text++;\n"
    "        text += strspn(text, \" -/.,T\");\n"
    "    }\n"
    "    REAL time = @_time(text) / 86400;\n"
    "    int year_first = n[0] > 999 || (count == 3 && order == 'y');\n"
    "    if (count + month == 0 || (count == 1 && !month))\n"
    "        return n[0] > 9999999 ? time + @_days(n[0] / 10000, n[0] / 100 % 100, n[0] % 100)\n"
    "               : count == 0   ? time\n"
    "                              : (REAL)NAN;\n"
    "    if (month && count == 1 && !year_first)\n"
    "        return (REAL)NAN;\n"
    "    if (month)\n"
    "        return time + (count == 1 ? @_days(n[0], month, 1)\n"
    "                                  : @_days(n[!year_first], month, n[year_first]));\n"
    "    if (count == 2)\n"
    "        return n[!year_first] > 999 ? @_days(n[!year_first], n[year_first], 1) : (REAL)NAN;\n"
    "    if (year_first)\n"
    "        return time + @_days(n[0], n[1], n[2]);\n"
    "    return order == '?' ? (REAL)NAN : time + @_days(n[2], n[order == 'd'], n[order != 'd']);\n"
    "}\n"
    "\n";

static const char category_code[] =
    "REAL @_category(int column, const char *text)\n"
    "{\n"
    "    const char *const *texts = @_texts + @_first_text[column];\n"
    "    long count = @_first_text[column + 1] - @_first_text[column];\n"
    "    int type = @_types[column], missing = @_is_missing(column, text);\n"
    "    if (type == 't')\n"
    "        return missing || @_among(@_false, text) || !text[strspn(text, \"0.\")] ? 0.0$ : "
    "1.0$;\n"
    "    if (missing || type == 'n')\n"
    "        return (REAL)NAN;\n"
    "    if (type == 'b')\n"
    "        return @_among(@_true, text) ? 1.0$ : @_among(@_false, text) ? 0.0$ : (REAL)NAN;\n"
    "    if (type == 'c' || type == 'l') {\n"
    "        const void *found = bsearch(text, texts, (size_t)count, sizeof *texts, @_compare);\n"
    "        long k = found ? (const char *const *)found - texts : @_find(texts, count, text);\n"
    "        return k < 0 && !@_flagged[column] ? (REAL)NAN : (REAL)k;\n"
    "    }\n";

static void write_list(const char *const *texts, const char *prefix, const char *suffix,
                       const CSource *source)
{
    source_print(source, prefix, "static const char *const @_%s[] = {\n", suffix);
    for (; *texts; texts++)
        source_text_line(source, *texts);
    source_code(source, prefix, "};\n\n");
}

static void write_names(const Encoding *encoding, const char *prefix, const CSource *source)
{
    int columns = 0;
    source_code(source, prefix, "const char *const @_columns[] = {\n");
    for (int c = 0; c < encoding->columns; c++)
        if (encoding->sources[c].needed) {
            source_text_line(source, encoding->names.texts[c]);
            columns++;
        }
    source_code(source, prefix, "};\n\nconst char *const @_outputs[] = {\n");
    for (int k = 0; k < encoding->outputs; k++)
        source_text_line(source, encoding->labels.texts[k]);
    source_print(source, prefix, "};\n\nconst int @_column_count = %d, @_output_count = %d;\n\n",
                 columns, encoding->outputs);
}

static void write_categories(const Encoding *encoding, const char *prefix, const CSource *source)
{
    int32_t *first = NEW(int32_t, encoding->columns + 1);
    size_t count = 0;
    source_code(
        source, prefix,
        "/* The categories of each column in turn. */\nstatic const char *const @_texts[] = {\n");
    for (const Source *from = encoding->sources; from < encoding->sources + encoding->columns;
         from++) {
        if (!from->needed)
            continue;
        for (int k = 0; k < from->categories.count; k++)
            source_text_line(source, from->categories.texts[k]);
        first[count + 1] = first[count] + from->categories.count;
        count++;
    }
    source_code(source, prefix, "    NULL,\n};\n\n");
    source_int_array(source, prefix, "first_text", first, count + 1);
    free(first);
}

/* Only where a term marks missing values does an unseen category need a value of its own. */
static void write_flagged(const Encoding *encoding, const char *prefix, const CSource *source)
{
    int32_t *flagged = NEW(int32_t, encoding->columns);
    size_t count = 0;
    for (int c = 0; c < encoding->columns; c++)
        if (encoding->sources[c].needed)
            flagged[count++] = encoding->sources[c].missing > 0;
    source_int_array(source, prefix, "flagged", flagged, count);
    free(flagged);
}

/* Returns whether any column has dates. */
static bool write_types(const Encoding *encoding, const char *prefix, const CSource *source)
{
    static const char types[] = {[CELLS_NUMBERS] = 'n',
                                 [CELLS_CATEGORIES] = 'c',
                                 [CELLS_LITERALS] = 'l',
                                 [CELLS_BOOLEANS] = 'b',
                                 [CELLS_TICKS] = 't'};
    static const char orders[] = {
        [ORDER_UNKNOWN] = '?', [DAY_FIRST] = 'd', [MONTH_FIRST] = 'm', [YEAR_FIRST] = 'y'};
    bool dates = false;
    source_code(source, prefix,
                "/* Numbers, categories, literal ones, booleans, ticks, or the order of dates. */\n"
                "static const char @_types[] = {");
    for (int c = 0, count = 0; c < encoding->columns; c++) {
        const ColumnFormat *format = &encoding->sources[c].format;
        if (!encoding->sources[c].needed)
            continue;
        dates |= format->type == CELLS_DATES;
        source_print(source, prefix, "%s'%c',", count++ % 16 ? " " : "\n    ",
                     format->type == CELLS_DATES ? orders[format->order] : types[format->type]);
    }
    source_code(source, prefix, "\n};\n\n");
    return dates;
}

void export_cells(const Encoding *encoding, const char *prefix, const CSource *source)
{
    write_names(encoding, prefix, source);
    write_categories(encoding, prefix, source);
    write_flagged(encoding, prefix, source);
    bool dates = write_types(encoding, prefix, source);
    write_list(missing_words, prefix, "missing", source);
    write_list(filler_words, prefix, "fillers", source);
    write_list(true_words, prefix, "true", source);
    write_list(false_words, prefix, "false", source);
    source_print(source, prefix, "#define @_strtoreal strto%c\n\n", *source->real);
    source_code(source, prefix, matching_code);
    source_code(source, prefix, dates ? date_code : "");
    source_code(source, prefix, category_code);
    source_code(source, prefix,
                dates ? "    return @_date(text, type);\n}\n\n" : "    return (REAL)NAN;\n}\n\n");
}
