/* The text of -a: a name with settings, as in "boost:depth=3:rounds=200". */
#ifndef BROOD_SETTING_H
#define BROOD_SETTING_H

#include "base/bytes.h"

enum { SETTING_LIMIT = 12 };

/* A table of these has SETTING_LIMIT rows, or ends at the first with no name. */
typedef struct {
    const char *name;
    double preset, low, high;
    bool whole;
    const char *const *words; /* values by name, ending in NULL: the first is -1, the next -2 */
} Setting;

/* Which of the names, which end in NULL, the text starts with. The noun is for the refusal. */
int settings_name(const char *text, const char *const *names, const char *noun);

/* Fill in a value for each setting: the text's, or else the preset. */
void settings_parse(const char *text, const Setting *settings, double *values);

/* Append ":name=value" for each setting. */
void settings_spell(const Setting *settings, const double *values, Bytes *text);

#endif
