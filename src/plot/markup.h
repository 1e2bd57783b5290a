/* Users' text inside SVG and HTML. Whatever its bytes, the result is well-formed UTF-8 XML. */
#ifndef BROOD_MARKUP_H
#define BROOD_MARKUP_H

#include "base/bytes.h"

/* Append text, fit for an element or a quoted attribute. Bytes that are not UTF-8 become U+FFFD. */
void markup_text(Bytes *markup, const char *text);
/* The same, with an ellipsis for as much of its middle as makes it wider than ems. */
void markup_shortened(Bytes *markup, const char *text, double ems);

/* The width of text in ems, in the widest of the common sans-serif fonts. */
double text_ems(const char *text);
/* Release each text, and the array. */
void texts_free(char **texts, int count);

#endif
