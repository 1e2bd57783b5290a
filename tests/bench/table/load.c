/* Load a table as every learner does, and print the seconds and the peak memory in megabytes. */
#include "base/clock.h"
#include "base/fail.h"
#include "table/labelled.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* getrusage would give the peak of the process that started this one, if that is higher. */
static double peak_megabytes(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        fail_errno("/proc/self/status");
    char line[256];
    double kilobytes = 0;
    while (fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", 6) == 0)
            kilobytes = strtod(line + 6, NULL);
    fclose(status);
    return kilobytes / 1000;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        fail("usage: load FILE");
    double start = clock_seconds();
    LabelledTable labelled = labelled_load(argv[1], &(TableOptions){0}, team_solo());
    double seconds = clock_seconds() - start;
    printf("%f %f\n", seconds, peak_megabytes());
    labelled_free(&labelled);
    return STATUS_DONE;
}
