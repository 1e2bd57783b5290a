#include "run/message.h"

#include <string.h>

static void put_part(const Bytes *part, Bytes *message)
{
    bytes_append(message, &part->size, sizeof part->size);
    bytes_append(message, part->data, part->size);
}

static size_t take(void *to, size_t size, const Bytes *message, size_t at)
{
    memcpy(to, message->data + at, size);
    return at + size;
}

static size_t view_part(Bytes *part, const Bytes *message, size_t at)
{
    at = take(&part->size, sizeof part->size, message, at);
    part->data = message->data + at;
    return at + part->size;
}

void order_pack(const Order *order, Bytes *message)
{
    bytes_append(message, order, offsetof(Order, state));
    put_part(&order->state, message);
}

Order order_unpack(const Bytes *message)
{
    Order order = {0};
    Bytes state;
    view_part(&state, message, take(&order, offsetof(Order, state), message, 0));
    bytes_append(&order.state, state.data, state.size);
    return order;
}

void news_pack(const News *news, Bytes *message)
{
    bytes_append(message, news, offsetof(News, weights));
    put_part(&news->weights, message);
    put_part(&news->state, message);
    put_part(&news->trace, message);
}

size_t news_unpack(News *news, const Bytes *message, size_t at)
{
    at = take(news, offsetof(News, weights), message, at);
    at = view_part(&news->weights, message, at);
    at = view_part(&news->state, message, at);
    return view_part(&news->trace, message, at);
}
