#include "base/team.h"

#include <string.h>

void team_share(Team *team, void *value, size_t size)
{
    Bytes bytes = {0};
    bytes_append(&bytes, value, size);
    team->broadcast(team, &bytes);
    memcpy(value, bytes.data, size);
    bytes_free(&bytes);
}

static void keep_bytes(Team *team, Bytes *bytes)
{
    (void)team, (void)bytes;
}

static void shift_to_self(Team *team, const void *sent, void *received, size_t size)
{
    (void)team;
    memcpy(received, sent, size);
}

static void keep_record(Team *team, void *record, size_t size, Merge *merge)
{
    (void)team, (void)record, (void)size, (void)merge;
}

static void do_nothing(Team *team)
{
    (void)team;
}

static void post_to_self(Team *team, const Farm *farm, Bytes *part)
{
    (void)team;
    farm->collect(farm->context, part);
}

static bool ask_farm(Team *team, const Farm *farm)
{
    (void)team;
    return farm->halts && farm->halts(farm->context);
}

static void farm_alone(Team *team, const Farm *farm)
{
    Bytes task = {0}, result = {0};
    while (farm->next(farm->context, &task)) {
        farm->work(farm->context, team, &task, &result);
        farm->collect(farm->context, &result);
        bytes_resize(&task, 0);
        bytes_resize(&result, 0);
        if (ask_farm(team, farm))
            break;
    }
    bytes_free(&task);
    bytes_free(&result);
}

Team *team_solo(void)
{
    static Team solo = {.size = 1,
                        .housemates = 1,
                        .broadcast = keep_bytes,
                        .gather = keep_bytes,
                        .shift_start = shift_to_self,
                        .merge_start = keep_record,
                        .poll = do_nothing,
                        .finish = do_nothing,
                        .farm = farm_alone,
                        .post = post_to_self,
                        .halted = ask_farm};
    return &solo;
}
