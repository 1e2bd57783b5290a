/* A table made ready to learn from: the options of every learner, and the columns' roles. */
#ifndef BROOD_TABLE_LABELLED_H
#define BROOD_TABLE_LABELLED_H

#include "base/option.h"
#include "base/team.h"
#include "table/match.h"
#include "table/spellings.h"

enum { CLASS_LIMIT = 10000 };

/* The columns of a saved model that is to learn on. Nothing is inferred of those with a format. */
typedef struct {
    Heading heading;
    const Role *roles;
    const ColumnFormat *const *formats; /* each may be NULL */
} KnownColumns;

typedef struct {
    const char *target, *excluded, *group; /* -C -X -G */
    const char *categorical, *numeric;     /* -F -N */
    const char *added;                     /* -A */
    const char *tested;                    /* rows to test on; the program declares this option */
    const KnownColumns *known;             /* or NULL */
    bool regression;                       /* -R */
    /* To read as release 1.0 did: its rule for letter case. It doubted no target. Or NULL. */
    CaseRule *former_rule;
} TableOptions;

typedef struct {
    Table table;          /* the rows that have a target: the file's own, those of -A, test rows */
    int rows, own_rows;   /* those to train on, and those before the rows of -A */
    int test_rows;        /* which follow those to train on */
    int32_t *row_numbers; /* each row's place among its file's data rows, from 1 */
    Role *roles;          /* of each column */
    Words classes;        /* the labels, in order; none in regression */
    int untrained;        /* the last of those, which only test rows have: no model has them */
    int32_t *labels;      /* each row's class; NULL in regression */
    /* Each row's group, or NULL if each stands alone. Those of own rows are 0 .. own_groups - 1. A
     * row of -A may share one, and must then stay out of training whenever that group is tested. */
    int32_t *groups;
    int own_groups;
    Bytes comments; /* whole lines for the report, each starting with "# " */
} LabelledTable;

/* Add -C, -X, -F, -N, -R, -G and -A to a command. */
void labelled_declare(Command *command, TableOptions *options);
/* Every member of the team calls this and gets the same table. Only rank 0 reads files. Warnings go
 * to standard error too. */
LabelledTable labelled_load(const char *path, const TableOptions *options, Team *team);
/* The same from the text of a table, which it takes over. */
LabelledTable labelled_parse(Bytes text, const char *name, const TableOptions *options);
void labelled_free(LabelledTable *labelled);

#endif
