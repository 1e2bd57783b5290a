/* Numbers as text. */
#ifndef BROOD_NUMBER_H
#define BROOD_NUMBER_H

#include "base/common.h"

enum { NUMBER_SIZE = 32 };

/* Write a short text that reads back as the same value, and return its length. */
int float_format(char text[NUMBER_SIZE], float value);
int double_format(char text[NUMBER_SIZE], double value);

/* Read a decimal number that fills the text. */
bool integer_parse(const char *text, int64_t *value);
bool real_parse(const char *text, double *value);

#endif
