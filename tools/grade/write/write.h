/* Step 6: all that is written from a grade folder's records. It can be written again at any time.
 */
#ifndef GRADE_WRITE_WRITE_H
#define GRADE_WRITE_WRITE_H

#include "grade/score/score.h"
#include "report/page.h"

/* Fills in a gradebook: the chosen columns, and in the others the cells that the kit has written. A
 * grade that the kit did not write stays unless the instructor asks. */
struct filling {
    struct term *term;
    struct target {
        const struct book_column *column;
        int assignment; /* its place in the scheme, or -1 for the total */
        bool is_chosen;
    } targets[MAX_ASSIGNMENTS + 2];
    int count;
    struct page *list; /* a line for each cell that changes, or that might have */
    struct list teams; /* for each group's upload, the list of its members' cells */
    struct index by_team;
    int changed;
};

/* Finds the columns of the wanted assignments. `column` is the value of --column, and `named` says
 * whether the instructor named the assignment. Exits where a column is not certain. */
struct filling fill_plan(struct term *term, const char *column, bool named);

/* Writes everything, and prints what changed and what is in doubt. `filling` may be NULL. */
void write_outputs(struct term *term, struct filling *filling, const char *solutions);

/* The one upload that a hosted service grades. */
struct hosted_run {
    struct term *term; /* with no assignments */
    const char *service, *results;
};
/* Takes a struct hosted_run. It is called after every verdict, since some services keep what is
 * there when time runs out. */
void hosted_results_write(const void *context);

#endif
