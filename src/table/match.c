#include "table/match.h"

#include "base/fail.h"
#include "base/memory.h"

#include <string.h>

/* Returns how many were found. A name in another letter case may not take an exact match's place.
 */
static int match_names(Heading known, Heading other, int32_t *places)
{
    int found = 0;
    for (int c = 0; c < known.names->count; c++) {
        const char *name = known.names->texts[c];
        places[c] = words_match(other.names, name, strlen(name));
        if (places[c] < 0)
            continue;
        name = other.names->texts[places[c]];
        int owner = words_find(known.names, name, strlen(name));
        places[c] = owner < 0 || owner == c ? places[c] : -1;
        found += places[c] >= 0;
    }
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
    int found = other.headed ? match_names(known, other, places) : 0;
    if (!other.headed || (!known.headed && 2 * found < known.names->count))
        match_positions(known, roles, other, places);
    return places;
}

void column_missing(Heading known, int column, Heading other)
{
    fail("%s: the column %s of %s is missing", other.name, known.names->texts[column], known.name);
}
