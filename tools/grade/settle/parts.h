/* What the files of this step share. */
#ifndef GRADE_SETTLE_PARTS_H
#define GRADE_SETTLE_PARTS_H

#include "grade/settle/settle.h"

/* The id of an upload that only a gradebook shows ends in this. */
#define SHOWN "-shown"

/* The parts of the step, in their order. */
void settle_worksheet(struct term *term);
void enrol_class(struct term *term);
void settle_senders(struct term *term);
void name_students(struct term *term);
void settle_groups(struct term *term);
void settle_copies(struct term *term);
void settle_overrides(struct term *term);
void doubt_strangers(struct term *term);
void doubt_mixed_teams(struct term *term);
void settle_cells(struct term *term);
void settle_shown_uploads(struct term *term);
void doubt_rows_of_leavers(struct term *term);
void doubt_changes(struct term *term);
void doubt_old_rows(struct term *term);

/* The term's list for a key, which is made like printf's text. */
PRINTF_LIKE(2) struct list *filed(struct term *term, const char *pattern, ...);
struct student *enrol(struct term *term, const struct person *person);
/* Records that a person is this student: for this run or, with `for_good`, in class.json too. */
void learn(struct term *term, struct student *student, const struct person *person, bool for_good);
/* The students whom a sender or a member could be. `by_name` gets whether only names say so. */
struct list candidates_for(struct term *term, const struct person *person, bool *by_name);
/* Those whom their name alone would fit. */
struct list candidates_by_name(struct term *term, const struct person *person);
/* Whether the student has a name that agrees with this one or, with `exactly`, is the same. */
bool could_be_called(const struct student *student, const char *name, bool exactly);
/* Whether a text is a few slips away from one of their names, ids or addresses. */
bool may_be_meant(const struct student *student, const char *typed);
/* The student of a map's row. If there is none, that is a question about these assignments. */
struct student *student_in_map(struct term *term, const struct map_row *row,
                               const bool *assignments);
/* The student of one of an attempt's owners; NULL if they are no longer known. */
struct student *student_with_key(struct term *term, const char *key);

/* The attempts of older releases have no comparable id, so `b` may be one with another. */
bool has_same_answers(const struct attempt *a, const struct attempt *b);
/* How a newer download or a worksheet contradicts a student's upload; NULL if none does. One who
 * `may_have_left` the course is not missed. */
const char *why_gone(struct term *term, const struct student *student, const struct attempt *upload,
                     int assignment, bool may_have_left);
/* Whether it is an empty folder, or one beside an LMS's download that has nothing for the
 * assignment. */
bool is_beside_the_point(const struct term *term, const struct attempt *attempt, int assignment);

/* The names of an assignment's downloads, which outlive a change of its name and a withdrawal. */
struct words keys_of_assignment(const struct term *term, int assignment);
/* What is stored under one of the keys of a cell; NULL if nothing is. */
json_t *stored_cell(const json_t *cells, struct words keys);

void credit(struct term *term, struct student *student, struct attempt *attempt, bool for_good);
/* With no student, it is a doubt of the whole class. */
void add_doubt(struct term *term, struct student *student, int assignment, enum doubt_kind kind,
               const char *question);

/* Runs the statement that follows for each assignment `i` of a set. */
#define EACH_ASSIGNMENT(i, term, set)                                                              \
    for (int(i) = 0; (i) < (term)->scheme->count; (i)++)                                           \
        if ((set)[i])

#endif
