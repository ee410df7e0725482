#include "test/timing/welch.h"

#include <math.h>
#include <stdlib.h>

/* A smaller class is too far from normal for the threshold to mean anything. */
#define MIN_CLASS 100

/* Welford's running mean, and sum of squared deviations. */
struct moments {
    double count, mean, squares;
};

static void add(struct moments *m, double x)
{
    const double step = x - m->mean;

    m->count++;
    m->mean += step / m->count;
    m->squares += step * (x - m->mean);
}

static double variance_of_mean(const struct moments *m)
{
    return m->squares / (m->count - 1) / m->count;
}

static double t_between(const struct moments *a, const struct moments *b)
{
    if (a->count < MIN_CLASS || b->count < MIN_CLASS || a->mean == b->mean)
        return 0;
    return fabs(a->mean - b->mean) / sqrt(variance_of_mean(a) + variance_of_mean(b));
}

static int by_time(const void *a, const void *b)
{
    const double x = ((const struct sample *)a)->time, y = ((const struct sample *)b)->time;
    return (x > y) - (x < y);
}

double welch_largest_t(struct sample *samples, size_t count)
{
    static const size_t percentiles[] = {10, 25, 50, 75, 90, 95, 99, 100};
    struct moments classes[2] = {{0}};
    double largest = 0;
    size_t used = 0;

    qsort(samples, count, sizeof *samples, by_time);
    for (size_t i = 0; count > 0 && i < sizeof percentiles / sizeof *percentiles; i++) {
        const double limit = samples[(count - 1) * percentiles[i] / 100].time;
        for (; used < count && samples[used].time <= limit; used++)
            add(&classes[samples[used].second_class], samples[used].time);
        largest = fmax(largest, t_between(&classes[0], &classes[1]));
    }
    return largest;
}
