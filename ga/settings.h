#ifndef BROOD_GA_SETTINGS_H
#define BROOD_GA_SETTINGS_H

/* What the options of the genetic algorithm set. */
typedef struct {
    int population, islands;
    int lessons;  /* backpropagation steps a generation */
    int sample;   /* patterns to judge by; 0 for all */
    int interval; /* generations between migrations */
    double crossover, mutation, rate;
} Settings;

#endif
