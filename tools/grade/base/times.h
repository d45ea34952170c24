/* Dates and times, as people type them and as LMSs write them in English. */
#ifndef GRADE_BASE_TIMES_H
#define GRADE_BASE_TIMES_H

#include <math.h>
#include <stdbool.h>

#define DAY_SECONDS 86400.0

/* A time as it was written, so that it means the same on every machine. */
struct moment {
    double wall;   /* what the clock showed, in seconds since 1970; NaN for no time */
    double offset; /* that clock's lead over UTC in seconds; NaN if it is the course's clock */
};
#define NO_MOMENT ((struct moment){NAN, NAN})
#define IN_UTC(seconds) ((struct moment){seconds, 0})

/* Reads "2026-10-01 23:59", "4 Oct 2026" or "Thursday, 1 October 2026, 2:14 PM", which a zone like
 * +0200 may follow. A date alone is its end, and so is a minute. Anything else is NO_MOMENT, and so
 * is 01/02/2026, which can be read in two ways. */
struct moment parse_time(const char *text);
/* Reads a time that ends in a zone's short name, like EDT. `plain` stands in for a time that can't
 * be read, and is the result if there is no zone and the two agree. Otherwise, or where a name like
 * CST can mean several zones and is not this process's, the result is the latest that it can be,
 * and `is_bound` is set.
 */
struct moment time_with_zone(const char *text, struct moment plain, bool *is_bound);
/* The text that parse_time reads back; "" for NO_MOMENT. */
const char *time_text(struct moment moment);

/* Sets this process's zone; "" is the system's. `stated` means that it is the course's own. */
void zone_use(const char *name, bool stated);
/* What the clock of this process's zone showed at that moment. */
struct moment local_time(struct moment moment);

/* The other way round; NaN for NO_MOMENT. */
double seconds_since_1970(struct moment moment);

/* Whether the clock of this process's zone shows that time twice, since it is put back. */
bool is_shown_twice(struct moment moment);

/* The least and the most that `moment` can lie after `mark`, in seconds of the course's clock, on
 * which every calendar day has 24 hours. They differ where the answer needs the course's zone, and
 * that has not been stated. */
struct span {
    double least, most;
};
struct span time_after(struct moment moment, struct moment mark);

#endif
