/* The exam's report as one HTML page that loads nothing. */
#ifndef BROOD_HTML_H
#define BROOD_HTML_H

#include "exam/results.h"

/* Append the page for concluded results, with the opening comments of the text report. */
void html_report(Bytes *page, const Results *results, const Bytes *comments);

#endif
