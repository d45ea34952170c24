/* What the three files that fill in a gradebook share. */
#ifndef GRADE_WRITE_FILLING_H
#define GRADE_WRITE_FILLING_H

#include "grade/write/parts.h"

enum { TOTAL = -1 }; /* in place of an assignment's number */

/* From columns.c. */

/* Whether either the column or the assignment is among those that this run fills in. */
bool is_target(const struct filling *filling, const struct book_column *column, int assignment);
/* What a column is for. Without assignments, each choice of lessons has its own total. */
const char *purpose_of(const struct scheme *scheme, int assignment);

/* From written.c. */

/* The key of a student's cell. The cell keeps its values when their user name changes. */
const char *key_for(struct filling *filling, const struct student *student, const char *heading);
/* All that the kit has put into a cell, oldest first, since any of it may have been uploaded. A
 * blank is "-". */
const char *written_in(const struct filling *filling, const char *key);
void remember(struct filling *filling, const char *key, const char *values);
void add_value(struct filling *filling, const char *key, const char *value);
/* Whether the export's cell is empty. If that is the kit's own blank, the values before it are
 * forgotten. */
bool shows_blank(struct filling *filling, const char *key, const char *shown);
void blank_cell(struct filling *filling, struct cell *cell, const char *key, const char *where);
const char *grade_record(struct grade grade);
/* Records the grade that a student's cell stands for. With NULL, the LMS holds none of the kit's
 * for them. */
void note_grade(struct term *term, const struct student *student, int assignment,
                const char *grade);
/* Blanks the kit's grades in columns that nothing goes to any more. If the export lacks such a
 * column, they may still be in the LMS, so it asks. */
void clear_former_columns(struct filling *filling, const struct student *student);

#endif
