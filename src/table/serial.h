/* Serial numbers, which tell the target of a file that is sorted by it and nothing of new rows. */
#ifndef BROOD_TABLE_SERIAL_H
#define BROOD_TABLE_SERIAL_H

#include "table/draft.h"

/* Mark them, and leave them out if the file is so sorted or their name gives them away. */
void serial_numbers_find(Draft *draft);

#endif
