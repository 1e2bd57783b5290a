/* The exam's report as one HTML page that loads nothing. */
#ifndef BROOD_HTML_H
#define BROOD_HTML_H

#include "exam/results.h"

/* Append the page for results that have been concluded. */
void html_report(Bytes *page, const Results *results);

#endif
