/* Small charts: lines and dots in a frame, and bars. */
#ifndef BROOD_CHART_H
#define BROOD_CHART_H

#include "plot/axes.h"

typedef enum { SERIES_LINE, SERIES_MARKED_LINE, SERIES_DOTS, SERIES_TICKS } SeriesStyle;

typedef struct {
    const char *name; /* for the legend, or NULL */
    int colour;       /* and shape: see marker.h */
    SeriesStyle style;
    const Point *points;
    int count;
} Series;

typedef struct {
    /* An axis that has no range gets that of the points. */
    Axis x, y;
    /* If there are any, y counts these names from 0, downwards. */
    char *const *names;
    int name_count;
    bool diagonal; /* both axes have one range, and a line shows where they are equal */
} Chart;

void chart_draw(Svg *svg, Chart chart, const Series *series, int count);

/* Predicted values, upwards, against true ones. Of many points, some are drawn. */
void predictions_draw(Svg *svg, const Point *points, int count, const char *target);

enum { BAR_LIMIT = 30 };

typedef struct {
    const char *name;
    double value;
    double error; /* a whisker on either side, unless it is 0 or NaN */
} Bar;

/* Sort bars by their length, whatever its sign: the longest first. */
void bars_sort(Bar *bars, int count);
/* Draw the first BAR_LIMIT, each with its value to so many decimals, or for 0 to 3 digits. */
void bars_draw(Svg *svg, const Bar *bars, int count, const char *axis_title, int decimals);

#endif
