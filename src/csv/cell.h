/* What one field of a table says: a gap, a number as people write them, or neither. */
#ifndef BROOD_CSV_CELL_H
#define BROOD_CSV_CELL_H

#include "base/bytes.h"

/* A field without its quotes and outer blanks. It points into the file's text. */
typedef struct {
    const char *text;
    uint32_t size;
    bool quoted; /* and so any quote in it is doubled */
} Field;

/* Most words show at once that they are no number. */
static inline bool field_may_be_number(Field field)
{
    return field.size > 0 && (unsigned char)((*field.text | ' ') - 'a') >= 26;
}

/* The spellings of a gap, ending in NULL. */
extern const char *const gap_spellings[];

bool field_is_gap(Field field);
/* Read a number with this decimal mark; the other mark, or a space, may group its thousands. */
bool field_number(Field field, char mark, double *value);
/* Whether it is a number under either mark. */
bool field_is_number(Field field);
/* The one mark that can explain it; 0 if both can, or neither. */
char field_mark(Field field);
/* Its text, which replaces the contents of the buffer. */
const char *field_text(Field field, Bytes *buffer);
/* A field that holds this text. */
Field text_field(const char *text);

#endif
