/* The statistic of dudect (Reparaz, Balasch and Verbauwhede, "Dude, is my code constant time?"). */
#ifndef TRELLIS_TEST_TIMING_WELCH_H
#define TRELLIS_TEST_TIMING_WELCH_H

#include <stdbool.h>
#include <stddef.h>

/* From this |t| on, the two classes are taken to differ. */
#define WELCH_THRESHOLD 4.5

struct sample {
    double time;
    bool second_class;
};

/*
 * The largest |t| of Welch's test between the classes, on all the samples and on the fastest of
 * them at several percentiles: interruptions make a long tail, which would hide a small shift.
 * Sorts the samples by time.
 */
double welch_largest_t(struct sample *samples, size_t count);

#endif
