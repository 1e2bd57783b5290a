/* SIGTERM, SIGINT and SIGUSR1 ask a trainer to save its work and stop. */
#ifndef BROOD_STOP_H
#define BROOD_STOP_H

#include "base/common.h"

/* From now on, note these signals and do not die of them. */
void stop_listen(void);
/* Whether one has come. */
bool stop_asked(void);

#endif
