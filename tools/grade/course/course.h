/* A course's policy, from course.ini. docs/grading-reference.md has its keys. */
#ifndef GRADE_COURSE_COURSE_H
#define GRADE_COURSE_COURSE_H

#include "grade/base/times.h"
#include "lesson/catalog.h"
#include "lesson/policy.h"

enum { COURSE_FORMAT = 1, MAX_ASSIGNMENTS = 64 };

/* A number that is not given is NaN, unless it has a default. */
struct assignment {
    const char *name, *column;
    bool lessons[MAX_LESSON + 1];
    double weight, points, drop_lowest;
    struct moment due;
    double written; /* the part of its points that a person gives */
};

struct course {
    struct assignment assignments[MAX_ASSIGNMENTS];
    int assignment_count;
    const char *path, *timezone; /* the zone is NULL unless it is given */
    const char *left_columns;    /* the titles that the kit no longer answers for; or NULL */
    double format, drop_lowest, late_per_day, late_most, slip_days;
    double unjudged_speed; /* the percentage that a hosted grader gives for it */
    double keep_best, missing_is_zero, grades_individually; /* 0 or 1 */
    double late_mark_days; /* what Canvas's LATE stands for; 0 if Canvas deducts */
    struct {
        double weight;
        struct policy policy;
        bool has_section;
    } lessons[MAX_LESSON + 1];
};

/* With NULL, a course that has no policy. Exits on a mistake, and names its line. */
struct course *course_read(const char *path);

bool course_leaves_column(const struct course *course, const char *title);
/* The line of course.ini that adds a title to those. */
const char *leave_column_line(const struct course *course, const char *title);
/* The place of the assignment with that name, in either case; -1 if there is none. */
int course_assignment(const struct course *course, const char *name);
/* The same for the value of --assignment, where NULL and "all" give -1. Exits on another name. */
int course_assignment_argument(const struct course *course, const char *name);

/* What a grade folder is scored by: the course, and the lessons that are in play. */
struct scheme {
    const char *out;
    const struct course *course;
    const struct lesson *lessons[MAX_LESSON + 1]; /* by number; NULL for one that is not graded */
    bool chosen[MAX_LESSON + 1];                  /* those that this run judges and shows */
    /* The course's assignments. After them comes one with no name, for chosen lessons in none. */
    struct assignment assignments[MAX_ASSIGNMENTS + 1];
    int count;
};

struct scheme *scheme_new(const char *out, const struct course *course, const bool *chosen);
/* An assignment's name as the start of a question, like "Lab 1". */
const char *scheme_title(const struct scheme *scheme, int assignment);

/* Runs the statement that follows for each lesson `n` of a set. */
#define EACH_LESSON(n, set)                                                                        \
    for (int(n) = 1; (n) <= MAX_LESSON; (n)++)                                                     \
        if ((set)[n])

/* The text of a handout's lessons/policy.ini: see lesson/policy.h. */
const char *handout_policy(const struct course *course);
/* Exits if a chosen lesson has points that a small hosted machine can't judge, and the course does
 * not say what they are worth there. */
void check_hosted_points(const struct scheme *scheme);

#endif
