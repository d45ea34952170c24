/* Scores that a person has set, in overrides.csv or in the LMS. */
#include "grade/score/parts.h"

/* The maximum that a row's points were first read against. A share, and a 0, fit any maximum. */
static double first_maximum(json_t *maxima, const struct override *marks, double maximum)
{
    if (marks->in_percent || !(marks->score > 0))
        return maximum;
    const char *key = printable(
        lower_case(format("%s|%s|%g", marks->cells[0], squeezed(marks->cells[1]), marks->score)));
    if (json_is_number(json_object_get(maxima, key)))
        return number_at(maxima, key);
    if (maxima && marks->score <= maximum + 1e-9)
        json_object_set_new(maxima, key, json_real(maximum));
    return maximum;
}

/* The row again, with its points as a share of that maximum; "" if they are above it. */
static const char *row_as_share(const struct scoring *scoring, struct override row, double maximum)
{
    row.cells[2] = format("%.8g%%", 100 * row.score / maximum);
    return row.score > maximum + 1e-9 ? "" : sheet_line(&scoring->term->overrides.sheet, row.cells);
}

/* A bonus is in points too, so it means something else once their maximum has changed. */
static void doubt_bonus(const struct scoring *scoring, struct grade *grade,
                        const struct override *row)
{
    struct term *term = scoring->term;
    const char *key = printable(
        lower_case(format("%s|%s|%+g", row->cells[0], squeezed(row->cells[1]), row->bonus)));
    if (term->maxima && !json_object_get(term->maxima, key))
        json_object_set_new(term->maxima, key, json_real(grade->max_score));
    const double first = term->maxima ? number_at(term->maxima, key) : grade->max_score;
    const char *facts = format("%s %g", key, grade->max_score);
    if (first > 0 && fabs(first - grade->max_score) > 1e-9 && !isnan(grade->score) &&
        !is_confirmed(term, facts))
        put_in_doubt(grade,
                     format("%s added %+g when the maximum was %g, and it is now %g. To keep its "
                            "share, change it to %+g. To keep its points, add this line:%s",
                            row->where, row->bonus, first, grade->max_score,
                            row->bonus * grade->max_score / first,
                            confirming_line(term, row->cells[0], row->cells[1], facts)));
}

/* A score above the maximum is usually out of another maximum, so it is not taken. */
bool apply_marks(const struct scoring *scoring, struct grade *grade, struct item_of_course item,
                 const char *label)
{
    const struct override marks = overrides_for(&scoring->student->overrides, item);
    const double score = marks.in_percent ? marks.score * grade->max_score / 100 : marks.score;
    const bool given = override_sets_score(&marks);
    if (given)
        *grade = (struct grade){score, grade->max_score, marks.excused ? "excused" : label,
                                marks.excused, NULL};
    if (*marks.note)
        grade->remark = format("%s%s%s", grade->remark,
                               !*grade->remark ? ""
                               : given         ? ": "
                                               : "; ",
                               marks.note);
    const double first = first_maximum(scoring->term->maxima, &marks, grade->max_score);
    if (fabs(first - grade->max_score) > 1e-9)
        put_in_doubt(grade,
                     format("%s gave %g of %g points, and the maximum is now %g. Replace the "
                            "row with the share that you mean. The first line keeps it as "
                            "it was:%s%s",
                            marks.where, score, first, grade->max_score,
                            row_as_share(scoring, marks, first),
                            row_as_share(scoring, marks, grade->max_score)));
    else if (score > grade->max_score + 1e-9)
        put_in_doubt(grade,
                     format("%s gives %g of %g points: is that meant? Write a share as 85%%, "
                            "and extra credit in a row of its own as +2.",
                            marks.where, score, grade->max_score));
    const struct override *row;
    EACH(row, scoring->student->overrides)
        if (row->item.kind == item.kind && row->item.number == item.number && fabs(row->bonus) > 0)
            doubt_bonus(scoring, grade, row);
    if (marks.bonus != 0 && !isnan(grade->score)) {
        grade->score = fmax(grade->score + marks.bonus, 0);
        add_remark(grade, format("%+g by hand", marks.bonus));
    }
    return given;
}

/* A score does not say which upload it is for. That is certain only if one answer was judged, and
 * nothing else could be the answer. */
struct lateness lateness_of_marks(const struct scoring *scoring, const struct part *part,
                                  const struct versions *versions, int n)
{
    struct lateness lateness = part->lateness;
    if (part->folder && versions->count == 1 && !versions->unused)
        return lateness;
    const char *question = format(
        "%s, lesson %d: these students have a score by hand, and uploads that differ in how late "
        "they are. Add to %s how many days after the due date the work came that you marked:%s",
        scoring->title, n, scoring->term->overrides.sheet.path,
        score_line(scoring, format("lesson%d", n), "DAYS days late"));
    for (size_t i = 0; i < scoring->uploads->count; i++)
        lateness = lateness_either(lateness, lateness_of(scoring, &scoring->uploads->attempts[i]),
                                   question);
    if (lateness.question && versions->count && versions->items[versions->count - 1].unjudged)
        lateness.question = question; /* which settles that too */
    return lateness;
}

void apply_lms_grade(const struct scoring *scoring, struct result *result, bool has_score)
{
    const struct lms_grade held =
        lms_grade_of(scoring->term, scoring->student, scoring->assignment);
    const double max_score = result->grade.max_score,
                 score = held.shown * (held.maximum > 0 ? max_score / held.maximum : 1);
    if (held.excused)
        result->grade = (struct grade){NAN, max_score, "excused", true, NULL};
    const struct course *course = scoring->scheme->course;
    const char *column = scoring->scheme->assignments[scoring->assignment].column;
    if (held.is_hidden && !course_leaves_column(course, column)) {
        result->overruled =
            format("%s: the last export lacks the column '%s', or has two that may be it, so it is "
                   "not certain who is excused. Give an export with it. Or, in %s, name it under "
                   "the assignment, or say under [course] that there is none:\ncolumn = HEADING%s",
                   scoring->title, column, course->path, leave_column_line(course, column));
        return;
    }
    const char *name = scoring->scheme->assignments[scoring->assignment].name;
    if (held.is_text && !has_score) {
        result->overruled = format(
            "%s: the LMS has cells that are neither a number nor EX, so it is not certain what "
            "counts for the total and for slip days. Add one line for each student to %s:%s%s",
            scoring->title, scoring->term->overrides.sheet.path, score_line(scoring, name, "EX"),
            score_line(scoring, name, "POINTS"));
        return;
    }
    /* An LMS that takes off its own late penalty shows less than the kit gave. */
    const bool is_deducted =
        result->latest && result->latest->late && scoring->scheme->course->late_mark_days == 0;
    if (is_deducted || !(fabs(score - result->grade.score) > 1e-4 * max_score + 0.005))
        return;
    result->overruled = format(
        "%s: the LMS has grades that the kit did not write, so it is not certain which count for "
        "the total and for slip days. Add one line for each student to %s:%s%s",
        scoring->title, scoring->term->overrides.sheet.path,
        score_line(scoring, name, format("replace %.10g", held.shown)),
        score <= max_score ? score_line(scoring, name, format("%.10g", score)) : "");
}
