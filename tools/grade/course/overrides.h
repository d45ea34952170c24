/* overrides.csv: marks, bonuses, extensions, comments and answers from people. */
#ifndef GRADE_COURSE_OVERRIDES_H
#define GRADE_COURSE_OVERRIDES_H

#include "grade/base/list.h"
#include "grade/base/table.h"
#include "grade/course/course.h"

struct item_of_course {
    enum { ITEM_EVERYTHING, ITEM_LESSON, ITEM_ASSIGNMENT, ITEM_WRITTEN, ITEM_UPLOAD } kind;
    int number; /* a lesson's number, or an assignment's place; for an upload, a lesson's or 0 */
};

/* A number that is not given is NaN. */
struct override {
    const char *who, *where; /* as it was typed, and "FILE:LINE" */
    const char *cells[8];    /* in the order of sheet_line */
    struct item_of_course item;
    double score, bonus, extra_days;
    struct moment due;
    bool in_percent, excused;
    const char *note;        /* "" unless the student may see it */
    const char *upload;      /* the name of an ITEM_UPLOAD */
    double days_late;        /* of an upload, a lesson or the written part */
    bool counts;             /* an upload does, whatever a newer download says */
    const char *after;       /* the name of an upload that came before it; or NULL */
    double replaces;         /* a grade in the LMS that the kit may replace */
    const char *doubt;       /* why its figures may not mean what they say; or NULL */
    bool for_group;          /* this and the next are settled later */
    const bool *is_outsider; /* in each assignment, whether the group lacks this student; or NULL */
};

struct overrides {
    struct sheet sheet;
    struct list rows;
    struct index confirmed; /* the hashes in rows like "confirmed 3f344e11", which are no `rows` */
};

/* Exits on a mistake in the file, and names its line. */
struct overrides overrides_read(const char *path, const struct course *course);

/* The marks that a student's rows give one item, taken together. Bonuses and comments add up. */
struct override overrides_for(const struct list *own, struct item_of_course item);
bool override_sets_score(const struct override *override);
bool override_extends(const struct override *override);
/* Whether two rows for one student contradict each other. */
bool overrides_clash(const struct override *a, const struct override *b);

#endif
