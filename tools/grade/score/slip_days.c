/* A student's slip days, each of which excuses one day of lateness. The assignments spend them in
 * order of due date. Where it is not certain how many one took, the rest is known only to lie
 * between two numbers, and a later grade is in doubt if those two would give it different
 * penalties. */
#include "grade/score/parts.h"

/* What one assignment needs of them. */
struct slip_claim {
    struct span days;
    const char *doubt; /* what has to be done to make that one number */
};

static bool is_due_later(const struct assignment *a, const struct assignment *b)
{
    return !isnan(b->due.wall) && (isnan(a->due.wall) || time_after(a->due, b->due).least > 0);
}

void order_by_due_date(const struct scheme *scheme, int *order)
{
    for (int i = 0; i < scheme->count; i++) {
        int place = i;
        for (; place > 0 &&
               is_due_later(&scheme->assignments[order[place - 1]], &scheme->assignments[i]);
             place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
}

/* Adds a part, with its grade before any penalty. The same days cover all parts, so the latest
 * decides. A part that earns nothing needs none. */
static void slip_claim_add(struct slip_claim *claim, struct grade grade, struct lateness lateness)
{
    if (grade.excused || grade.score == 0)
        return;
    if (grade.score > 0 && !lateness.question)
        claim->days.least = fmax(claim->days.least, lateness.slip_days.least);
    claim->days.most = fmax(claim->days.most, lateness.slip_days.most);
    claim->doubt = lateness.slip_question ? lateness.slip_question : claim->doubt;
}

/* Takes off what the assignment with that title claims. Returns how many it got. */
static struct span slip_days_spend(struct slip_days *slip_days, struct slip_claim claim,
                                   const char *title)
{
    const struct span had = slip_days->left;
    slip_days->left =
        (struct span){fmax(had.least - claim.days.most, 0), fmax(had.most - claim.days.least, 0)};
    if (!slip_days->doubt && slip_days->left.least != slip_days->left.most)
        slip_days->doubt =
            format("the penalty for some late work depends on how many slip days %s took. %s",
                   title, claim.doubt ? claim.doubt : "Answer the questions on that first.");
    return (struct span){fmin(claim.days.least, had.least), fmin(claim.days.most, had.most)};
}

/* Like "used 1 slip day, 2 left after it". */
static const char *slip_days_text(struct span used, struct span left)
{
    if (used.least != used.most)
        return "how many slip days it used is not settled yet";
    const char *spent = format("used %g slip day%s", used.most, used.most == 1 ? "" : "s");
    return left.least == left.most ? format("%s, %g left after it", spent, left.most)
                                   : format("%s, and how many are left is not settled yet", spent);
}

/* While a lesson is in doubt, any of the uploads may come to count. */
static struct slip_claim claim_of_uploads(const struct scoring *scoring,
                                          const struct result *result)
{
    struct slip_claim claim = {0};
    bool any_may_count = false;
    EACH_LESSON(n, result->parts) {
        const struct part *part = result->parts[n];
        slip_claim_add(&claim, part->grade, part->lateness);
        any_may_count |= part->grade.question || (part->grade.score > 0 && part->lateness.question);
    }
    if (result->written.max_score > 0)
        slip_claim_add(&claim, result->written, lateness_of_writing(scoring));
    for (size_t i = 0; any_may_count && i < result->uploads.count; i++)
        slip_claim_add(&claim, (struct grade){.score = NAN},
                       lateness_of(scoring, &result->uploads.attempts[i]));

    return claim;
}

/* Work that the grader may not have seen, or whose rows of overrides.csv are in doubt, could have
 * taken all the slip days. */
static struct slip_claim claim_of(const struct scoring *scoring, const struct result *result)
{
    const bool has_question = result->questions.count > 0;
    const struct span unknown = {0, INFINITY};
    if (has_question &&
        (!result->latest || doubt_of_draft(scoring, result->latest) ||
         doubt_of(scoring->term, scoring->student, scoring->assignment, DOUBT_MARKS)))
        return (struct slip_claim){unknown, NULL};
    const struct lms_grade held =
        lms_grade_of(scoring->term, scoring->student, scoring->assignment);
    if (!result->latest && (held.is_text || (held.shown > 0 && result->overruled)))
        return (struct slip_claim){unknown, NULL};
    if (!result->latest && held.shown > 0 && isnan(result->grade.score))
        return (struct slip_claim){
            unknown,
            format("The LMS has grades for work on that which no download holds. Grade that work "
                   "from a folder, or add the line of each whose work took none to %s:%s",
                   scoring->term->overrides.sheet.path,
                   score_line(scoring, scoring->scheme->assignments[scoring->assignment].name,
                              held.maximum > 0 ? format("%.8g%%", 100 * held.shown / held.maximum)
                                               : "POINTS"))};
    if (!result->latest && isnan(result->grade.score) &&
        !scoring->term->collected[scoring->assignment])
        return (struct slip_claim){unknown, "Grade a download of that first."};
    if (!result->latest && isnan(result->grade.score) && !was_collected_after_deadline(scoring))
        return (struct slip_claim){
            unknown,
            format(
                "Grade a download of that from after its deadline, or add the line of "
                "each who sent nothing for it to %s:%s",
                scoring->term->overrides.sheet.path,
                score_line(scoring, scoring->scheme->assignments[scoring->assignment].name, "0"))};
    struct slip_claim claim = claim_of_uploads(scoring, result);
    if (result->latest && scoring->term->has_lms[scoring->assignment] &&
        !was_collected_after_deadline(scoring))
        return (struct slip_claim){unknown, "Grade a download of that from after its deadline."};
    claim.doubt = has_question || result->overruled ? NULL : claim.doubt;
    claim.days.least = result->overruled ? 0 : claim.days.least;
    return claim;
}

void spend_slip_days(const struct scoring *scoring, struct result *result, bool is_exempt)
{
    const struct span used = slip_days_spend(
        scoring->slip_days, is_exempt ? (struct slip_claim){0} : claim_of(scoring, result),
        scoring->title);
    const char *text = slip_days_text(used, scoring->slip_days->left);
    if (used.least > 0)
        add_remark(&result->grade, text);
    else if (result->latest)
        result->reminder = text;
}
