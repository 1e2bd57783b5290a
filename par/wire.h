/* Messages of any length, and waiting that leaves the processor to others. */
#ifndef BROOD_WIRE_H
#define BROOD_WIRE_H

#include "base/bytes.h"

#include <mpi.h>

enum { TAG_FAILURE, TAG_GATHER, TAG_SHIFT, TAG_TASK, TAG_RESULT, TAG_HALT };

void wire_send(MPI_Comm comm, int to, int tag, const Bytes *message);
/* Whether a message has come, and from whom if that is MPI_ANY_SOURCE. */
bool wire_arrived(MPI_Comm comm, int *from, int tag);
/* Append a message that has come. */
void wire_take(MPI_Comm comm, int from, int tag, Bytes *message);
/* Wait for one, and append it. */
void wire_receive(MPI_Comm comm, int from, int tag, Bytes *message);
/* Give everyone rank 0's bytes. */
void wire_broadcast(MPI_Comm comm, Bytes *bytes);

void wire_wait(MPI_Request *requests, int count);
/* Sleep a sixteenth of the time since a wait began, and a millisecond at most. */
void wire_doze(double since);
/* One turn of a wait that began at this time: attend, and doze if the wait is a long one. */
void wire_idle(double since);
/* From a thread that must not call MPI: have the next wire_attend fail with this cause. */
void wire_hand_over(const char *cause);
/* Fail if another thread has, or on rank 0 another rank. Then do the chore, if one is set. */
void wire_attend(void);
/* Set what must go on during every wait, or NULL. */
void wire_chore_set(void (*chore)(void *context), void *context);

#endif
