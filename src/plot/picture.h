/* The picture that suits a model. */
#ifndef BROOD_PICTURE_H
#define BROOD_PICTURE_H

#include "model/model.h"
#include "plot/svg.h"

/* Whether the picture is a map, which has a place for rows. */
bool picture_is_map(const Model *model);
/* Draw it. The rows, which may be none, go on a map; rows_name follows their number. */
void picture_draw(Svg *svg, const Model *model, const Dataset *rows, const char *rows_name);

/* The model's class for each row, or its first numeric target. The caller frees them. */
double *picture_answers(const Model *model, const Dataset *rows);

#endif
