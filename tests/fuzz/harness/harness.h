/* What the fuzzers share. Each defines fuzz_one. */
#ifndef BROOD_HARNESS_H
#define BROOD_HARNESS_H

#include "base/bytes.h"

/* Take over one input. It may end in fail; if it returns, it must have freed everything. */
void fuzz_one(Bytes input);

/* From now until the next input, a call of fail is a finding too. */
void fuzz_forbid_refusal(void);
/* Give a model or a checkpoint the checksum that gets it past archive_begin. */
void fuzz_sign(Bytes *text);

#endif
