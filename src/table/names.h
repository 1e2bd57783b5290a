/* What a column's name suggests, where its cells leave room for doubt. */
#ifndef BROOD_TABLE_NAMES_H
#define BROOD_TABLE_NAMES_H

#include <stdbool.h>

/* Whether it is one such as patient, Subject# or participant_code. */
bool name_is_subject(const char *name);
/* Whether it is that, or one such as id, order_id or PassengerId. */
bool name_is_identifier(const char *name);
/* Whether it starts as type_id or CategoryID does, which number kinds of thing and no subjects. */
bool name_is_kind(const char *name);

/* These go by its last word: that of birth_year, t, "Sale price" and ageGroup, for instance. */
bool name_is_year(const char *name);
bool name_is_numbering(const char *name);
bool name_is_time(const char *name);
bool name_is_measure(const char *name);
bool name_is_class(const char *name);

#endif
