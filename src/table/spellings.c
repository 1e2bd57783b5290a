#include "table/spellings.h"

#include "base/memory.h"
#include "base/note.h"
#include "table/columns.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { CODE_LIMIT = 12 }; /* digits */

/* Whether its letters come in pairs, as in Aa, A/a and AaBB. */
static bool is_genotype(const char *text)
{
    int open = 0, letters = 0;
    for (; *text; text++) {
        int letter = tolower((unsigned char)*text);
        if (strchr("/| ", letter))
            continue;
        if (!isalpha(letter) || (letters++ % 2 && letter != open))
            return false;
        open = letter;
    }
    return letters % 2 == 0;
}

/* Whether it has a capital within a word and is not all in capitals, as in bId. */
static bool has_inner_capital(const char *text)
{
    bool small = false, inner = false;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        small |= islower(*at) != 0;
        inner |= isalpha(at[0]) && isupper(at[1]);
    }
    return small && inner;
}

/* Whether a column's single letters are only the initials of yes and no, or the like. */
static bool holds_initials(const Words *texts)
{
    static const char *const pairs[] = {"ynYN", "tfTF", "mfuMFU", "xX"};
    int fitting = LENGTH(pairs);
    for (int i = 0; i < LENGTH(pairs); i++) {
        int k = 0;
        while (k < texts->count && (texts->texts[k][1] || strchr(pairs[i], texts->texts[k][0])))
            k++;
        fitting -= k < texts->count;
    }
    return fitting > 0;
}

static bool is_common(const int32_t *counts, int k, int usual)
{
    return counts[k] >= 2 && 10.0 * counts[k] >= counts[usual];
}

/* People write no, No and NO at will. Any other pattern of capitals is meant. */
static bool differ_on_purpose(const char *text, const char *usual, bool initials)
{
    if (text[1] && field_truth(text_field(text)) >= 0)
        return false;
    return text[1] ? has_inner_capital(text) || has_inner_capital(usual) : !initials;
}

static int first_in_any_case(const Words *texts, int k)
{
    return words_find_any_case(texts, texts->texts[k], strlen(texts->texts[k]));
}

/* For each category, the commonest of those that differ from it in letter case alone. */
static int32_t *usual_spellings(const Words *texts, const int32_t *counts)
{
    int32_t *first = NEW(int32_t, texts->count), *usual = NEW(int32_t, texts->count);
    for (int k = 0; k < texts->count; k++) {
        first[k] = first_in_any_case(texts, k);
        if (first[k] == k || counts[k] > counts[usual[first[k]]])
            usual[first[k]] = k;
    }
    for (int k = 0; k < texts->count; k++)
        first[k] = usual[first[k]];
    free(usual);
    return first;
}

static void respell(Table *table, int column, int32_t *usual)
{
    Words *texts = &table->categories[column], kept = {0};
    for (int k = 0; k < texts->count; k++)
        usual[k] = words_add(&kept, texts->texts[usual[k]], strlen(texts->texts[usual[k]]));
    for (int r = 0; r < table->rows; r++) {
        double *cell = &table_row(table, r)[column];
        if (!isnan(*cell))
            *cell = usual[(int)*cell];
    }
    words_free(texts);
    *texts = kept;
}

static void note_case(const Table *table, int32_t column, int k, int usual, bool apart,
                      Bytes *notes)
{
    Bytes outcome = {0};
    bytes_puts(&outcome, apart ? "two: if they are one, spell them alike" : "one; -F ");
    if (!apart) {
        columns_spell(&outcome, &table->names, &column, 1);
        bytes_puts(&outcome, " keeps them apart");
    }
    note(notes,
         "note: in %s, \"%s\" and \"%s\" differ only in letter case or spacing, and count as %s",
         table->names.texts[column], table->categories[column].texts[usual],
         table->categories[column].texts[k], outcome.data);
    bytes_free(&outcome);
}

void spellings_merge(Table *table, int column, CaseRule *rule, Bytes *notes)
{
    const Words *texts = &table->categories[column];
    int k = 0;
    while (k < texts->count && first_in_any_case(texts, k) == k)
        k++;
    if (k == texts->count)
        return;
    int32_t *counts = table_tally(table, column), *usual = usual_spellings(texts, counts);
    bool noted[2] = {false, false}, initials = holds_initials(texts);
    /* Where one spelling is meant, so are the other common ones, as in AB, Ab, aB and ab. */
    bool *meant = NEW(bool, texts->count);
    for (k = 0; k < texts->count; k++)
        meant[usual[k]] |= usual[k] != k && is_common(counts, k, usual[k]) &&
                           differ_on_purpose(texts->texts[k], texts->texts[usual[k]], initials);
    for (k = 0; k < texts->count; k++) {
        if (usual[k] == k)
            continue;
        bool apart =
            is_genotype(texts->texts[k]) || (meant[usual[k]] && is_common(counts, k, usual[k]));
        if (rule)
            apart = rule(texts->texts[k], counts[k], counts[usual[k]]);
        if (!noted[apart])
            note_case(table, column, k, usual[k], apart, notes);
        noted[apart] = true;
        usual[k] = apart ? k : usual[k];
    }
    respell(table, column, usual);
    FREE_ALL(meant, counts, usual);
}

void spellings_merge_truths(Table *table, int column, Bytes *notes)
{
    const Words *texts = &table->categories[column];
    if (texts->count <= 2)
        return;
    int32_t *counts = table_tally(table, column), *usual = NEW(int32_t, texts->count);
    int before = texts->count;
    for (int k = 0; k < texts->count; k++) {
        int truth = field_truth(text_field(texts->texts[k]));
        usual[k] = k;
        for (int other = texts->count - 1; other >= 0 && truth >= 0; other--)
            if (field_truth(text_field(texts->texts[other])) == truth &&
                counts[other] >= counts[usual[k]])
                usual[k] = other;
    }
    respell(table, column, usual);
    Bytes name = {0};
    columns_spell(&name, &table->names, &(int32_t){column}, 1);
    if (texts->count < before)
        note(notes,
             "note: in %s, all words for yes count as one, as do those for no; -F %s keeps them "
             "apart",
             table->names.texts[column], name.data);
    bytes_free(&name);
    free(counts);
    free(usual);
}

int spelling_match(const Words *categories, const char *text, size_t size)
{
    int found = words_match(categories, text, size);
    size_t digits = found < 0 ? strspn(text, "0123456789") : 0;
    if (digits == 0 || digits > CODE_LIMIT || (text[digits] && strcmp(text + digits, ".0") != 0))
        return found;
    for (; digits > 1 && *text == '0'; digits--)
        text++;
    char code[CODE_LIMIT + sizeof ".0"], *end = code + CODE_LIMIT;
    memset(code, '0', CODE_LIMIT);
    memcpy(end - digits, text, digits);
    memcpy(end, ".0", sizeof ".0");
    found = words_find(categories, end - digits, digits + 2);
    for (; found < 0 && digits <= CODE_LIMIT; digits++)
        found = words_find(categories, end - digits, digits);
    return found;
}

/* A text without its punctuation and its accented Latin letters, however those are composed. */
static void skeleton(const char *text, Bytes *bones)
{
    bytes_resize(bones, 0);
    for (; *text; text++) {
        unsigned char c = (unsigned char)*text;
        if (c == 0xcc && bones->size > 0)
            bytes_resize(bones, bones->size - 1);
        if ((c == 0xcc || (c >= 0xc3 && c <= 0xc5)) && text[1])
            text++;
        else if (!strchr(" .,;:!'\"_", c))
            bytes_append(bones, text, 1);
    }
}

void spellings_check(const Table *table, int column, Bytes *notes)
{
    const Words *categories = &table->categories[column];
    int32_t *counts = NULL, *first = NEW(int32_t, categories->count);
    Words skeletons = {0};
    Bytes bones = {0};
    for (int k = 0; k < categories->count; k++) {
        skeleton(categories->texts[k], &bones);
        int known = skeletons.count, same = words_add(&skeletons, bones.data, bones.size);
        if (same == known) {
            first[same] = k;
            continue;
        }
        counts = counts ? counts : table_tally(table, column);
        int rare = counts[k] < counts[first[same]] ? k : first[same],
            usual = k + first[same] - rare;
        if (counts[rare] > 0 && 5 * counts[rare] <= counts[usual]) {
            note(notes,
                 "warning: in %s, \"%s\" may be a misspelling of \"%s\", and counts apart from it",
                 table->names.texts[column], categories->texts[rare], categories->texts[usual]);
            break;
        }
    }
    words_free(&skeletons);
    bytes_free(&bones);
    free(counts);
    free(first);
}
