/* A program's options are rows of a table that drives parsing, -h and the report's first line. */
#ifndef BROOD_OPTION_H
#define BROOD_OPTION_H

#include "base/bytes.h"

/* A row sets exactly one of the pointers, whose target holds the default until it is parsed. */
typedef struct {
    char letter;
    const char *argument; /* its name in -h; NULL for a flag */
    const char *help;     /* with the default, if there is one */
    bool *flag;
    int *integer;
    int64_t *large;
    double *real;
    const char **text;
    const char **input;  /* a file that is read */
    const char **output; /* a file that is written, and so may be no other file of the command */
    char replaces;       /* with output: the letter of the one input that it may overwrite */
    double low, high;    /* the range of a number; outside it, a default means "not set" */
    const char *const *choices; /* with integer: its values by name, ending in NULL */
} Option;

enum { OPTION_LIMIT = 52 };

typedef struct {
    const char *summary;  /* what the program does, for -h */
    const char *synopsis; /* the operands, for -h */
    int least_operands, most_operands;
    Option options[OPTION_LIMIT];
    bool given[OPTION_LIMIT];
    int option_count;
    char **operands; /* all are files that are read */
    int operand_count;
} Command;

/* Add the rows of an array. */
#define COMMAND_ADD(command, rows) command_add(command, rows, LENGTH(rows))
void command_add(Command *command, const Option *rows, int count);

/* Fill in the options' targets. Returns false when -h or --version has been answered instead. */
bool command_parse(Command *command, int argc, char **argv);
/* The row of a letter, or NULL. */
const Option *command_option(const Command *command, char letter);
bool command_has(const Command *command, char letter);
bool command_gave(const Command *command, char letter);

/* Append " -x value" for every option that is set and not in omitted, quoted for the shell. */
void command_spell_options(const Command *command, const char *omitted, Bytes *line);
/* Append the whole command that repeats this run. */
void command_spell(const Command *command, Bytes *line);

#endif
