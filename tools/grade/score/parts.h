/* What the files of this step share. */
#ifndef GRADE_SCORE_PARTS_H
#define GRADE_SCORE_PARTS_H

#include "grade/score/score.h"

struct slip_days {
    struct span left;
    const char *doubt; /* if that is not one number, a question without its title; or NULL */
};

/* One student in one assignment. */
struct scoring {
    struct term *term;
    const struct scheme *scheme;
    const struct student *student;
    int assignment;
    const char *title;
    const struct timeline *uploads;
    struct slip_days *slip_days; /* what the earlier assignments have left them */
};

/* grades.c */
void add_remark(struct grade *grade, const char *remark);
void put_in_doubt(struct grade *grade, const char *question);
/* The question whether an upload counts, if it is a draft; otherwise NULL. */
const char *doubt_of_draft(const struct scoring *scoring, const struct attempt *upload);

/* deadline.c */
struct lateness lateness_of(const struct scoring *scoring, const struct attempt *attempt);
/* The same for an upload that came so many days after the due date. */
struct lateness lateness_as_stated(const struct scoring *scoring, const struct attempt *attempt,
                                   double days);
/* Sets the lateness of a lesson or a written part, if a row of overrides.csv gives it. */
bool stated_lateness(const struct scoring *scoring, struct item_of_course item,
                     struct lateness *lateness);
/* Whether the first may cost less than the second, in penalty or in slip days. */
bool may_cost_less(struct lateness first, struct lateness second);
/* The lateness of work that may have come earlier. It has the question if that would cost less. */
struct lateness lateness_or_less(struct lateness lateness, struct lateness earlier,
                                 const char *question);
/* The same for work that came at either of two times. */
struct lateness lateness_either(struct lateness first, struct lateness second,
                                const char *question);
/* Whether a download that would hold the student's work was made after their deadline. */
bool was_collected_after_deadline(const struct scoring *scoring);
/* What having sent nothing earns: 0, or NaN with or without a question. Its answer is a line for
 * `item`. Its maximum is not set. */
struct grade absence_of(const struct scoring *scoring, const char *item);
/* The line of overrides.csv that gives the student a score for an item. */
const char *score_line(const struct scoring *scoring, const char *item, const char *score);

/* marks.c: applies an item's rows of overrides.csv. Returns whether they give a score. */
bool apply_marks(const struct scoring *scoring, struct grade *grade, struct item_of_course item,
                 const char *label);
/* How late lesson `n` is, once a person has given it a score. */
struct lateness lateness_of_marks(const struct scoring *scoring, const struct part *part,
                                  const struct versions *versions, int n);
/* Excuses a student whom the LMS has excused, and notes if it holds another grade than ours. */
void apply_lms_grade(const struct scoring *scoring, struct result *result, bool has_score);

/* version.c: puts a part in doubt, and offers a score by hand as one answer. */
void ask_for_score(const struct scoring *scoring, struct part *part, int n, const char *problem);
/* The part for lesson `n`. There may be no versions. */
struct part choose_part(const struct scoring *scoring, const struct versions *versions, int n);

/* writing.c */
struct lateness lateness_of_writing(const struct scoring *scoring);

/* slip_days.c: fills `order` with the places of the scheme's assignments. Those with no due date
 * come last. */
void order_by_due_date(const struct scheme *scheme, int *order);
/* A grade that is excused or set by hand `is_exempt` from the late penalty, so it takes none. */
void spend_slip_days(const struct scoring *scoring, struct result *result, bool is_exempt);

#endif
