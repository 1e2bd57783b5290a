#include "table/names.h"

#include "csv/cell.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Whether a word, in any letter case, is in a list that has a blank after each. */
static bool is_listed(const char *word, size_t size, const char *list)
{
    for (; *list; list = strchr(list, ' ') + 1)
        if (strncasecmp(list, word, size) == 0 && list[size] == ' ')
            return true;
    return false;
}

bool name_is_subject(const char *name)
{
    static const char subjects[] = "subject subj patient participant person individual respondent "
                                   "volunteer proband speaker writer donor user customer client "
                                   "student pupil employee athlete mouse rat chick ";
    static const char endings[] = "id no no. nr nbr num number code name key identifier uuid # ";
    static const char stems[] = "pat pt case animal household member "; /* which need an ending */
    for (size_t size = 1; is_ascii_letter(name[size - 1]); size++) {
        const char *rest = name + size + strspn(name + size, "_ .-");
        bool ended = is_listed(rest, strlen(rest), endings);
        if (((ended || !*rest) && is_listed(name, size, subjects)) ||
            (ended && is_listed(name, size, stems)))
            return true;
    }
    return false;
}

bool name_is_identifier(const char *name)
{
    size_t size = strlen(name);
    if (name_is_subject(name) ||
        is_listed(name, size, "id identifier pid sid uid ptid patid usubjid mrn "))
        return true;
    if (size < 3 || strcasecmp(name + size - 2, "id") != 0)
        return strncasecmp(name, "id_", 3) == 0;
    return strchr("_ .-", name[size - 3]) ||
           (name[size - 2] == 'I' && islower((unsigned char)name[size - 3]));
}

bool name_is_kind(const char *name)
{
    size_t size = strlen(name);
    size -= MIN(size, strlen("id"));
    size -= size > 0 && !is_ascii_letter(name[size - 1]);
    return is_listed(name, size, "type category status gender sex color colour level grade ");
}

/* A unit in brackets does not count, and a capital after a small letter starts a word. */
static bool ends_in(const char *name, const char *list)
{
    size_t end = strcspn(name, "([");
    while (end > 0 && !is_letter(name[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && is_letter(name[start - 1]) &&
           !(start < end && isupper((unsigned char)name[start]) &&
             islower((unsigned char)name[start - 1])))
        start--;
    return is_listed(name + start, end - start, list);
}

bool name_is_year(const char *name)
{
    return ends_in(name, "yr jahr ann\xc3\xa9\x65 a\xc3\xb1o ano anno ") || strstr(name, "year") ||
           strstr(name, "Year") || strstr(name, "YEAR");
}

bool name_is_numbering(const char *name)
{
    return ends_in(name, "no nr num number index idx row record key serial seq seqno obs case ");
}

bool name_is_time(const char *name)
{
    return ends_in(name, "t time timestamp date period quarter month months week weeks day days "
                         "hour hours minute minutes second seconds age step epoch cycle ");
}

bool name_is_measure(const char *name)
{
    return ends_in(name, "age year years days count total amount quantity score points percent "
                         "price cost salary income weight height length duration temperature ");
}

bool name_is_class(const char *name)
{
    return ends_in(name, "class label category type species group cluster code id ");
}
