/*
 * An island with its post. Time goes in stretches between migrations, and news of one stretch
 * travels during the next, so a port keeps its verdicts and migrants for two of them.
 */
#ifndef BROOD_PORT_H
#define BROOD_PORT_H

#include "ga/island.h"
#include "ga/verdict.h"

typedef struct {
    Island island;
    Verdict *verdicts[2]; /* each pair goes by the stretch's parity */
    float *emigrants[2];  /* the fittest at its end */
    float *immigrants[2]; /* for its start: the neighbour's emigrant of two stretches before */
} Port;

Port port_new(int number, const Nursery *nursery);
void port_free(Port *port);
void port_archive(Archive *archive, Port *port, Nursery *nursery);

/* Live on in a stretch: to its end, a solution, the watch's limit or a pause. Say how far it got.
 */
const Verdict *port_advance(Port *port, Nursery *nursery, int64_t stretch);

#endif
