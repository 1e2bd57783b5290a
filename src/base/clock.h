#ifndef BROOD_CLOCK_H
#define BROOD_CLOCK_H

/* Wall time from an arbitrary start; it never runs backwards. */
double clock_seconds(void);

#endif
