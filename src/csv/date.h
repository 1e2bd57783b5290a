/* Dates and times in their ordinary spellings, as days since 1970-01-01 00:00 UTC. */
#ifndef BROOD_CSV_DATE_H
#define BROOD_CSV_DATE_H

#include "csv/cell.h"

enum { DATE_SIZE = 48 };

/* How to read three numbers that do not start with a year of four digits. */
typedef enum { ORDER_UNKNOWN, DAY_FIRST, MONTH_FIRST, YEAR_FIRST, ORDERS } DateOrder;

extern const char *const date_order_names[]; /* ending in NULL */

/* Read a date, a time or both. Without an order, all valid readings must agree. */
bool date_read(Field field, DateOrder order, double *days);
/* The same, but faster, for one that starts as 2024-01-31 does. It may turn a rare one down. */
bool date_read_iso(Field field, double *days);
/* Read a number such as 20240131 or 20240131093000. */
bool date_of_number(double number, double *days);
/* Write a date as ISO 8601 does, with its time unless that is midnight. */
void date_format(char text[DATE_SIZE], double days);

/* What the cells of a column say about their order. It starts as {0}. */
typedef struct {
    int ordered; /* cells that need one */
    bool dashed;
    int valid[ORDERS];
    double least[ORDERS], greatest[ORDERS];
} DateSurvey;

/* Add a cell. Returns whether it is a date in any order. */
bool date_survey(DateSurvey *survey, Field field);
/* The order that reads most cells; ORDER_UNKNOWN if none is needed, or day and month may swap. */
DateOrder date_order(const DateSurvey *survey);
/* Give the columns that have no order that of the others, if they agree on day or month first. */
void date_orders_share(DateOrder *orders, int columns);

#endif
