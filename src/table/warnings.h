/* Warnings about a table that would make a score misleading, each with the option that mends it. */
#ifndef BROOD_TABLE_WARNINGS_H
#define BROOD_TABLE_WARNINGS_H

#include "table/describe.h"

/* Add them to the sample's comments, given a reason for each column. */
void advise(LabelledTable *labelled, const Reason *reasons);
/* Repeat the "# warning:" lines of comments on standard error, unless the report is on a terminal.
 */
void warnings_echo(const Bytes *comments);

#endif
