/* What passes between rank 0 and the crews. All ranks run one program, so structs go as they are.
 */
#ifndef BROOD_MESSAGE_H
#define BROOD_MESSAGE_H

#include "run/outcome.h"
#include "run/trainer.h"

/* Runs for a crew to do in turn: fresh ones, or a single one with its state. */
typedef struct {
    int first, count;
    int64_t steps; /* done so far */
    double seconds;
    Bytes state;
} Order;

/* A row of the trace, and the run's time when it came. */
typedef struct {
    TraceRow row;
    double seconds;
} TimedRow;

/* What a crew has to say of one run. Each of the parts at the end may be empty. */
typedef struct {
    int run;
    bool signalled;
    Outcome outcome;
    Bytes weights; /* of the best network, when the crew has left off */
    Bytes state;
    Bytes trace; /* the TimedRows since the last news */
} News;

/* Append to a message. */
void order_pack(const Order *order, Bytes *message);
void news_pack(const News *news, Bytes *message);

/* The caller frees the state. */
Order order_unpack(const Bytes *message);
/* Read the news at the given place, and return its end. Its parts stay in the message. */
size_t news_unpack(News *news, const Bytes *message, size_t at);

#endif
