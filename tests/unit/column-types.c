/* The type that a column is given, in many spellings, and the groups that its rows fall into. */
#include "base/memory.h"
#include "base/rng.h"
#include "table/labelled.h"
#include "tests/check.h"

#include <string.h>
#include <time.h>

enum { ROWS = 120 };

static const TableOptions defaults;

static LabelledTable parse(Bytes text, TableOptions options)
{
    return labelled_parse(text, "table", &options);
}

static bool says(const LabelledTable *labelled, const char *text)
{
    return strstr(labelled->comments.data, text) != NULL;
}

static void add_row(Bytes *text, const char *cell, int row)
{
    Rng rng = rng_seeded((uint64_t)row);
    bytes_printf(text, "\"%s\",%.6f,%c\n", cell, rng_unit(&rng), 'a' + rng_below(&rng, 2));
}

/* A column whose cells take turns through a list that | separates, then noise and a class. */
static LabelledTable of_cells(const char *name, const char *list, TableOptions options)
{
    Bytes text = {0};
    bytes_printf(&text, "%s,noise,y\n", name);
    const char *at = list;
    for (int r = 0; r < ROWS; r++) {
        char cell[64];
        size_t size = strcspn(at, "|");
        snprintf(cell, sizeof cell, "%.*s", (int)size, at);
        add_row(&text, cell, r);
        at = at[size] ? at + size + 1 : list;
    }
    return parse(text, options);
}

static double first_cell(const LabelledTable *labelled, int row)
{
    return table_row(&labelled->table, row)[0];
}

static time_t random_time(int row, int step)
{
    Rng rng = rng_seeded((uint64_t)row + 1000);
    return 1500000000 / step * step + (time_t)rng_below(&rng, 200000000 / step) * step;
}

static void check_dates(const char *pattern, int step)
{
    Bytes text = {0};
    bytes_puts(&text, "day,noise,y\n");
    for (int r = 0; r < ROWS; r++) {
        char cell[64];
        time_t time = random_time(r, step);
        struct tm parts;
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
        strftime(cell, sizeof cell, pattern, gmtime_r(&time, &parts));
        add_row(&text, r % 30 == 29 ? "null" : cell, r);
    }
    LabelledTable labelled = parse(text, defaults);
    int wrong = labelled.table.formats[0].type != CELLS_DATES || labelled.roles[0] != ROLE_INPUT;
    for (int r = 0; r < ROWS; r++)
        wrong +=
            r % 30 == 29
                ? !isnan(first_cell(&labelled, r))
                : !(fabs(first_cell(&labelled, r) * 86400 - (double)random_time(r, step)) < 1e-3);
    check_that(wrong == 0, pattern, __FILE__, __LINE__);
    labelled_free(&labelled);
}

static void every_spelling_of_a_date_gives_its_day(void)
{
    static const char *const days[] = {"%Y-%m-%d",
                                       "%Y/%m/%d",
                                       "%d/%m/%Y",
                                       "%m/%d/%Y",
                                       "%d.%m.%y",
                                       "%m-%d-%y",
                                       "%y-%m-%d",
                                       "%y/%m/%d",
                                       "%Y%m%d",
                                       "%d-%b-%y",
                                       "%d%b%Y",
                                       "%b %e, %Y",
                                       "%A, %dth of %B %Y",
                                       "%m/%d/%Y 12:00 AM",
                                       "%Y_%m_%d",
                                       "%Y-%m-%dT00",
                                       "%d-%m-%Y 12 AM"};
    static const char *const times[] = {"%Y-%m-%dT%H:%M:%SZ",
                                        "%Y-%m-%d %H:%M:%S.000+00:00",
                                        "%d.%m.%Y, %H.%M.%S",
                                        "%m/%d/%Y %I:%M:%S %p",
                                        "%a, %d %b %Y %H:%M:%S GMT",
                                        "%a %b %e %H:%M:%S UTC %Y",
                                        "%Y%m%dT%H%M%S",
                                        "%Y%m%d%H%M%S",
                                        "%d/%b/%Y:%H:%M:%S +0000",
                                        "%Y-%m-%d %H:%M:%S",
                                        "%Y:%m:%d %H:%M:%S",
                                        "%Y-%m-%d_%H-%M-%S",
                                        "%d.%m.%Y %H:%M:%S Uhr",
                                        "%Y/%m/%d %H:%M:%S Etc/UTC"};
    for (int i = 0; i < LENGTH(days); i++)
        check_dates(days[i], 86400);
    for (int i = 0; i < LENGTH(times); i++)
        check_dates(times[i], 1);
}

static void cells_give_their_values(void)
{
    static const struct {
        const char *cells;
        CellType type;
        double first, second;
    } cases[] = {
        {"1970-01-02 06:00 +06:00|1969-12-31T18:00-0600", CELLS_DATES, 1, 0},
        {"Feb 1970|1970-Q2", CELLS_DATES, 31, 90},
        {"1970-W02|1970-03", CELLS_DATES, 4, 59},
        {"1970M02|Mar '70", CELLS_DATES, 31, 59},
        {"1970-01-02|Jan 3 1970", CELLS_DATES, 1, 2},
        {"31/12/68|1/1/70", CELLS_DATES, -366, 0},
        {"1970-01-02 6:00 GMT+6|1970-01-01 18h00", CELLS_DATES, 1, 0.75},
        {"RM 1200|RM 30", CELLS_NUMBERS, 1200, 30},
        {"1200,-|30,-|1,-|2,-|3,-|4,-", CELLS_NUMBERS, 1200, 30},
        {"6:00 pm|00:00:00", CELLS_DATES, 0.75, 0},
        {"3. M\xc3\xa4rz 1972|29 febrero 1972", CELLS_DATES, 792, 789},
        {"R$ 2.501,72|-R$ 3,50", CELLS_NUMBERS, 2501.72, -3.5},
        {"\xa3\x32,501.72|(\xa3\x37.00)", CELLS_NUMBERS, 2501.72, -7},
        {"1\xa0\x32\x33\x34,50\xa0\x80|7,25\xa0\x80", CELLS_NUMBERS, 1234.5, 7.25},
        {"EUR 12|EUR -3", CELLS_NUMBERS, 12, -3},
        {"\xe2\x82\xb9\x31,23,456|\xe2\x82\xb9 5", CELLS_NUMBERS, 123456, 5},
        {"12.5 kg|1.5e+02 kg", CELLS_NUMBERS, 12.5, 150},
        {"1 year|2 years|3 years|4 years|5 years|6 years", CELLS_NUMBERS, 1, 2},
        {"270.65-|3.5", CELLS_NUMBERS, -270.65, 3.5},
        {"-Inf|infinity|3", CELLS_NUMBERS, -INFINITY, INFINITY},
        {"x||", CELLS_TICKS, 1, 0},
        {"X||x", CELLS_TICKS, 1, 0},
        {"|1|", CELLS_TICKS, 0, 1},
        {"TRUE|false|True", CELLS_BOOLEANS, 1, 0},
        {"no|Y|YES|n|", CELLS_BOOLEANS, 0, 1},
    };
    for (int i = 0; i < LENGTH(cases); i++) {
        LabelledTable labelled = of_cells("v", cases[i].cells, defaults);
        check_that(labelled.table.formats[0].type == cases[i].type &&
                       labelled.roles[0] == ROLE_INPUT &&
                       first_cell(&labelled, 0) == cases[i].first &&
                       first_cell(&labelled, 1) == cases[i].second,
                   cases[i].cells, __FILE__, __LINE__);
        labelled_free(&labelled);
    }
}

static void fillers_among_numbers_are_missing_and_counted(void)
{
    LabelledTable labelled = of_cells("v", "null|None|na|-|.|#DIV/0!|NA|1.5|inf|2", defaults);
    for (int r = 0; r < 7; r++)
        CHECK(isnan(first_cell(&labelled, r)));
    CHECK(first_cell(&labelled, 7) == 1.5 && labelled.table.categories[0].count == 0);
    CHECK(says(&labelled, "missing values: v (84 cells, 72 of them"));
    CHECK(says(&labelled, "infinite values: v (12 cells"));
    labelled_free(&labelled);
}

static void categories_are_told_apart(void)
{
    static const struct {
        const char *cells;
        int count;
    } cases[] = {
        {"A11|A12|A14", 3},
        {"p17|p3|p250", 3},
        {"E11.9|E10.1", 2},
        {"Room 1|Room 12", 2},
        {"00501|10001|02134", 3},
        {"0|1|2|3+", 4},
        {"10-19|20-29", 2},
        {"1st|2nd|3rd", 3},
        {"None|mild|NA|severe", 3},
        {"+|-", 2},
        {"f|n|t", 3},
        {"Jan|Feb|Mar", 3},
        {"05-Jan|17-Feb", 2},
        {"10.0.1.1|10.0.1.2", 2},
        {"No|no|NO|maybe", 2},
        {"ny|NY|Ny|la|LA", 2},
        {"New York|new york|NEW YORK|Rome", 2},
        {"M|m|F|f", 2},
        {"bid|bId|bed|bEd", 4},
        {"AA|Aa|aa", 3},
        {"AaBb|AABB|aabb", 3},
        {"a|A|b|B", 4},
        {"AB|Ab|aB|ab", 4},
        {"K\xc3\xbc\x63he 1|K\xc3\xbc\x63he 2", 2},
        {"\xd0\x90\x31\x31|\xd0\x90\x31\x32", 2},
        {"2001_1_2|2002_1_3", 2},
        {"2024-01-01|2024-01-02|soon|never", 4},
    };
    for (int i = 0; i < LENGTH(cases); i++) {
        LabelledTable labelled = of_cells("v", cases[i].cells, defaults);
        check_that(labelled.table.categories[0].count == cases[i].count &&
                       labelled.roles[0] == ROLE_INPUT,
                   cases[i].cells, __FILE__, __LINE__);
        labelled_free(&labelled);
    }
}

static void options_reverse_each_decision(void)
{
    static const char *const lists[] = {"NA|EU|null|?", "1|2|3", "no|No|NO",
                                        "2024-01-01|2024-01-02|2024-01-03"};
    for (int i = 0; i < LENGTH(lists); i++) {
        LabelledTable labelled = of_cells("v", lists[i], (TableOptions){.categorical = "v"});
        CHECK(labelled.table.categories[0].count == 3);
        labelled_free(&labelled);
    }
    static const char *const codes[] = {"0011|0012", "A11|A12", "11|12|13|14|15|16"};
    for (int i = 0; i < LENGTH(codes); i++) {
        LabelledTable labelled = of_cells("user_id", codes[i], (TableOptions){.numeric = "1"});
        CHECK(first_cell(&labelled, 1) == 12 && labelled.roles[0] == ROLE_INPUT &&
              !labelled.groups);
        labelled_free(&labelled);
    }
}

static void subjects_are_groups_and_no_inputs(void)
{
    static const char *const subjects[] = {"patient", "Subject#", "participant code",
                                           "cow_id",  "DonorID",  "pat_no"};
    static const char *const inputs[] = {"patients", "patient_age", "shop", "acid", "type_id"};
    static const char values[] = "11|12|13|14|15|16|17|18";
    for (int i = 0; i < LENGTH(subjects); i++) {
        LabelledTable labelled =
            of_cells(subjects[i], i % 2 ? values : "a|b|7|d|e|f|g|h", defaults);
        CHECK(labelled.roles[0] == ROLE_UNUSED && labelled.own_groups == 8);
        CHECK(labelled.groups && labelled.groups[3] == labelled.groups[11] &&
              says(&labelled, "-G 0"));
        labelled_free(&labelled);
        labelled = of_cells(subjects[i], values, (TableOptions){.group = "0"});
        CHECK(!labelled.groups && labelled.table.categories[0].count == 8);
        labelled_free(&labelled);
    }
    for (int i = 0; i < LENGTH(inputs); i++) {
        LabelledTable labelled = of_cells(inputs[i], values, defaults);
        CHECK(labelled.roles[0] == ROLE_INPUT && !labelled.groups && !says(&labelled, "-G"));
        labelled_free(&labelled);
    }
}

static void subjects_may_be_few_or_have_long_numbers(void)
{
    static const struct {
        const char *cells;
        int groups;
    } cases[] = {{"1|2|3", 3},
                 {"S1|S2|S3|S4", 4},
                 {"1000000000000000001|1000000000000000002|1000000000000000003", 3},
                 {"web|shop|phone", 0}};
    for (int i = 0; i < LENGTH(cases); i++) {
        LabelledTable labelled = of_cells("client", cases[i].cells, defaults);
        CHECK(labelled.own_groups == cases[i].groups);
        labelled_free(&labelled);
    }
}

static void identifiers_are_grouped_by_their_shared_start(void)
{
    static const struct {
        const char *start, *middle;
        int groups;
    } cases[] = {{"", "_", 20},
                 {"voice_R1_S", "_", 20},
                 {"P", "-v", 20},
                 {"the room was ", " out of ", 0},
                 {"K", "x", 0}};
    for (int i = 0; i < LENGTH(cases); i++) {
        Bytes text = {0};
        for (int r = 0; r < ROWS; r++) {
            char cell[64];
            snprintf(cell, sizeof cell, "%s%d%s%d", cases[i].start, 300 + r / 6, cases[i].middle,
                     r % 6);
            add_row(&text, cell, r);
        }
        LabelledTable labelled = parse(text, defaults);
        CHECK(labelled.roles[0] == ROLE_UNUSED && labelled.own_groups == cases[i].groups);
        CHECK(says(&labelled, "free text") == (*cases[i].start == 't'));
        labelled_free(&labelled);
    }
}

/* How many groups there are among random rows that are each written so many times; 0 for none.
 * Pairs are numbered too. */
static int groups_among(int rows, int copies, int columns, int values)
{
    Bytes text = {0};
    for (int r = 0; r < rows * copies; r++) {
        Rng rng = rng_seeded((uint64_t)(r % rows));
        if (copies == 2)
            bytes_printf(&text, "%d,", r);
        for (int c = 0; c < columns; c++)
            bytes_printf(&text, "%d,", rng_below(&rng, values));
        bytes_printf(&text, "%c\n", 'a' + rng_below(&rng, 2));
    }
    LabelledTable labelled = parse(text, defaults);
    int groups = labelled.groups ? labelled.own_groups : 0;
    CHECK(groups == 0 || labelled.groups[5] == labelled.groups[rows + 5]);
    labelled_free(&labelled);
    return groups;
}

static void copies_are_groups_unless_chance_explains_them(void)
{
    CHECK(groups_among(20, 3, 2, 1000) == 20);
    CHECK(groups_among(3000, 2, 5, 1000) == 3000);
    CHECK(groups_among(200, 10, 30, 2) == 200);
    CHECK(groups_among(500, 1, 3, 3) == 0);
    CHECK(groups_among(2000, 1, 6, 4) == 0);
    CHECK(groups_among(300, 1, 12, 2) == 0);
    CHECK(groups_among(5000, 1, 1, 600) == 0);
    CHECK(groups_among(5000, 1, 2, 300) == 0);
}

static Role role_of_run(const char *name, int first, int step, bool sorted)
{
    Bytes text = {0};
    bytes_printf(&text, "%s,noise,y\n", name);
    Rng rng = rng_seeded(1);
    for (int r = 0; r < ROWS; r++)
        bytes_printf(&text, "%d,%.4f,c%d\n", first + step * r, rng_unit(&rng),
                     sorted ? r / 40 : r * r % 7);
    LabelledTable labelled = parse(text, defaults);
    Role role = labelled.roles[0];
    labelled_free(&labelled);
    return role;
}

static void serial_numbers_of_a_sorted_file_are_left_out(void)
{
    CHECK(role_of_run("case", 1, 1, true) == ROLE_UNUSED);
    CHECK(role_of_run("weight", 90000, -37, true) == ROLE_UNUSED);
    CHECK(role_of_run("weight", 1000, 37, false) == ROLE_INPUT);
    CHECK(role_of_run("season", 1900, 1, true) == ROLE_INPUT);
    CHECK(role_of_run("year", 1990, 1, true) == ROLE_INPUT);
}

/* The classes of a target that is first + step times a sum of dice; 0 if it is numeric. */
static int classes_of(int rows, int first, int step, int sides, int dice)
{
    Bytes text = {0};
    Rng rng = rng_seeded(2);
    for (int r = 0; r < rows; r++) {
        int sum = 0;
        for (int d = 0; d < dice; d++)
            sum += rng_below(&rng, sides);
        bytes_printf(&text, "%.5f,%d\n", rng_unit(&rng), first + step * sum);
    }
    LabelledTable labelled = parse(text, defaults);
    int classes = labelled.classes.count;
    labelled_free(&labelled);
    return classes;
}

static void whole_targets_are_classes_if_they_look_like_codes(void)
{
    CHECK(classes_of(260, 1, 1, 26, 1) == 26);
    CHECK(classes_of(3000, 0, 1, 100, 1) == 100);
    CHECK(classes_of(100, 10, 10, 4, 1) == 4);
    CHECK(classes_of(1000, 3, 1, 2, 5) == 6);
    CHECK(classes_of(8, 100000, 173, 1000, 1) == 0);
    CHECK(classes_of(2000, 0, 10, 11, 1) == 0);
    CHECK(classes_of(2000, 1, 1, 8, 3) == 0);
    CHECK(classes_of(100, 20, 1, 8, 3) == 0);
    CHECK(classes_of(2000, 18, 1, 60, 1) == 0);
}

int main(void)
{
    RUN(every_spelling_of_a_date_gives_its_day);
    RUN(cells_give_their_values);
    RUN(fillers_among_numbers_are_missing_and_counted);
    RUN(categories_are_told_apart);
    RUN(options_reverse_each_decision);
    RUN(subjects_are_groups_and_no_inputs);
    RUN(subjects_may_be_few_or_have_long_numbers);
    RUN(identifiers_are_grouped_by_their_shared_start);
    RUN(copies_are_groups_unless_chance_explains_them);
    RUN(serial_numbers_of_a_sorted_file_are_left_out);
    RUN(whole_targets_are_classes_if_they_look_like_codes);
    return 0;
}
