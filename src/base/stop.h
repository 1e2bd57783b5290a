/* Signals that ask a program to save its work and stop. */
#ifndef BROOD_STOP_H
#define BROOD_STOP_H

#include "base/common.h"

/*
 * From now on, note SIGTERM, SIGINT, SIGUSR1, SIGXCPU and, unless it is ignored, SIGHUP, and do not
 * die of them. A second SIGINT kills.
 */
void stop_listen(void);
/* Whenever one of them kills the program, call this first, from the signal's handler. */
void stop_cleanup_set(void (*handler)(void));
bool stop_is_listening(void);
/* Whether one has come. Any thread may ask. */
bool stop_asked(void);

#endif
