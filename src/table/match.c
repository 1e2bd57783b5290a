#include "table/match.h"

#include "base/fail.h"
#include "base/memory.h"
#include "csv/header.h"

#include <string.h>

/* The names, where the kth repeat of one has k in place of its position. */
static Words portable_names(const Words *names)
{
    Words portable = {0};
    int32_t *repeats = NEW(int32_t, names->count);
    Bytes name = {0};
    for (int c = 0; c < names->count; c++) {
        int first = name_original(names, c);
        bytes_resize(&name, 0);
        bytes_puts(&name, names->texts[first]);
        if (first < c)
            bytes_printf(&name, "\r%d", ++repeats[first]);
        while (words_add(&portable, name.data, name.size) != c)
            bytes_puts(&name, "\r");
    }
    bytes_free(&name);
    free(repeats);
    return portable;
}

/* A name in another letter case may not take an exact match's place. */
static int find_name(const Words *known, int column, const Words *other)
{
    int place = words_match(other, known->texts[column], strlen(known->texts[column]));
    if (place < 0 || place >= other->count)
        return -1;
    int owner = words_find(known, other->texts[place], strlen(other->texts[place]));
    return owner < 0 || owner == column ? place : -1;
}

/* Returns how many were found. */
static int match_names(const Words *known, const Words *other, int32_t *places)
{
    Words ours = portable_names(known), theirs = portable_names(other);
    int found = 0;
    for (int c = 0; c < known->count; c++) {
        places[c] = find_name(&ours, c, &theirs);
        /* A name such as v.3 may have been in the header, and no repeat of v. */
        if (places[c] < 0)
            places[c] = find_name(known, c, other);
        found += places[c] >= 0;
    }
    words_free(&ours);
    words_free(&theirs);
    return found;
}

/* Number the columns whose roles are in the set, and return how many they are. */
static int number_columns(Heading known, const Role *roles, int set, int32_t *places)
{
    int count = 0;
    for (int c = 0; c < known.names->count; c++)
        places[c] = set >> roles[c] & 1 ? count++ : -1;
    return count;
}

static void match_positions(Heading known, const Role *roles, Heading other, int32_t *places)
{
    enum { INPUTS = 1 << ROLE_INPUT, TARGETS = 1 << ROLE_TARGET, UNUSED = 1 << ROLE_UNUSED };
    static const int sets[] = {INPUTS | UNUSED | TARGETS, INPUTS | UNUSED, INPUTS | TARGETS,
                               INPUTS};
    int counts[LENGTH(sets)];
    for (int i = 0; i < LENGTH(sets); i++) {
        counts[i] = number_columns(known, roles, sets[i], places);
        if (counts[i] == other.names->count)
            return;
    }
    fail("%s: columns are matched by position, as %s has no header, but there are %d: expected %d, "
         "or %d without the target",
         other.name, other.headed ? known.name : "the file", other.names->count, counts[0],
         counts[1]);
}

int32_t *columns_match(Heading known, const Role *roles, Heading other)
{
    int32_t *places = NEW(int32_t, known.names->count);
    int found = other.headed ? match_names(known.names, other.names, places) : 0;
    if (!other.headed || (!known.headed && 2 * found < known.names->count))
        match_positions(known, roles, other, places);
    return places;
}

void column_missing(Heading known, int column, Heading other)
{
    fail("%s: the column %s of %s is missing", other.name, known.names->texts[column], known.name);
}
