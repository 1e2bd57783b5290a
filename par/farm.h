/* A Group's calls for a farm, as base/team.h describes them. */
#ifndef BROOD_FARM_H
#define BROOD_FARM_H

#include "base/team.h"

void farm_run(Team *team, const Farm *farm);
void farm_post(Team *team, const Farm *farm, Bytes *part);
bool farm_halted(Team *team, const Farm *farm);

#endif
