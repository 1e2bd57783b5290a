#include "par/wire.h"

#include "base/clock.h"
#include "base/fail.h"

#include <stdatomic.h>

/* MPI counts in int, so a message goes in pieces. A short piece is the last. */
enum { PIECE_BYTES = 1 << 30 };

static const double spin_seconds = 1e-3, longest_doze = 1e-3;

static void (*chore)(void *context);
static void *chore_context;
static const char *_Atomic handed_failure;

void wire_send(MPI_Comm comm, int to, int tag, const Bytes *message)
{
    for (size_t at = 0; at <= message->size; at += PIECE_BYTES) {
        int size = (int)MIN(message->size - at, PIECE_BYTES);
        MPI_Send(size > 0 ? message->data + at : "", size, MPI_BYTE, to, tag, comm);
    }
}

bool wire_arrived(MPI_Comm comm, int *from, int tag)
{
    int arrived;
    MPI_Status status;
    MPI_Iprobe(*from, tag, comm, &arrived, &status);
    if (arrived)
        *from = status.MPI_SOURCE;
    return arrived;
}

void wire_take(MPI_Comm comm, int from, int tag, Bytes *message)
{
    for (int size = PIECE_BYTES; size == PIECE_BYTES;) {
        MPI_Status status;
        MPI_Probe(from, tag, comm, &status);
        MPI_Get_count(&status, MPI_BYTE, &size);
        MPI_Recv(bytes_room(message, (size_t)size), size, MPI_BYTE, from, tag, comm, &status);
        bytes_resize(message, message->size + (size_t)size);
    }
}

void wire_receive(MPI_Comm comm, int from, int tag, Bytes *message)
{
    for (double since = clock_seconds(); !wire_arrived(comm, &from, tag);)
        wire_idle(since);
    wire_take(comm, from, tag, message);
}

void wire_broadcast(MPI_Comm comm, Bytes *bytes)
{
    uint64_t size = bytes->size;
    MPI_Request request;
    MPI_Ibcast(&size, 1, MPI_UINT64_T, 0, comm, &request);
    wire_wait(&request, 1);
    bytes_resize(bytes, size);
    for (size_t at = 0; at < size; at += PIECE_BYTES) {
        MPI_Ibcast(bytes->data + at, (int)MIN(size - at, PIECE_BYTES), MPI_BYTE, 0, comm, &request);
        wire_wait(&request, 1);
    }
}

static bool all_done(MPI_Request *requests, int count)
{
    int done;
    MPI_Testall(count, requests, &done, MPI_STATUSES_IGNORE);
    return done;
}

void wire_wait(MPI_Request *requests, int count)
{
    for (double since = clock_seconds(); !all_done(requests, count);)
        wire_idle(since);
}

void wire_doze(double since)
{
    clock_sleep(MIN((clock_seconds() - since) / 16, longest_doze));
}

void wire_idle(double since)
{
    wire_attend();
    if (clock_seconds() > since + spin_seconds)
        wire_doze(since);
}

void wire_hand_over(const char *cause)
{
    handed_failure = cause;
}

void wire_attend(void)
{
    if (handed_failure)
        fail("%s", handed_failure);
    int from = MPI_ANY_SOURCE;
    if (wire_arrived(MPI_COMM_WORLD, &from, TAG_FAILURE)) {
        static Bytes cause;
        wire_take(MPI_COMM_WORLD, from, TAG_FAILURE, &cause);
        fail("rank %d: %s", from, cause.data);
    }
    if (chore)
        chore(chore_context);
}

void wire_chore_set(void (*new_chore)(void *context), void *context)
{
    chore = new_chore;
    chore_context = context;
}
