/* Adds up lessons, marks and penalties. */
#include "grade/score/parts.h"

#include <string.h>

const char *number_in_grades(double score)
{
    return isnan(score) ? "" : format("%.10g", round(100 * score + 1e-7) / 100);
}

const char *grade_text(struct grade grade)
{
    return grade.excused ? "EX" : number_in_grades(grade.score);
}

void add_remark(struct grade *grade, const char *remark)
{
    grade->remark = format("%s%s%s", grade->remark, *grade->remark && *remark ? "; " : "", remark);
}

struct grade grade_for_student(const struct result *result)
{
    struct grade grade = result->grade;
    if (result->reminder)
        add_remark(&grade, result->reminder);
    return grade;
}

void put_in_doubt(struct grade *grade, const char *question)
{
    *grade = (struct grade){NAN, grade->max_score, "", false, question};
}

/* Adds up weighted parts, less those that are excused and those with the lowest shares. A part's
 * remark is its name. */
static struct grade add_up(struct grade *parts, int all, double dropped)
{
    struct grade sum = {0, 0, "", false, NULL};
    int count = 0;
    for (int i = 0; i < all; i++)
        if (!parts[i].excused)
            parts[count++] = parts[i];
    for (int i = 0; i < count; i++)
        if (isnan(parts[i].score))
            sum.score = NAN;
    for (int round = 0; round < (int)dropped && count > 1; round++) {
        int lowest = 0;
        for (int i = 1; i < count; i++)
            if (parts[i].max_score > 0 && !(parts[i].score / parts[i].max_score >=
                                            parts[lowest].score / parts[lowest].max_score))
                lowest = i;
        sum.remark = format("%s%s%s", sum.remark, round ? ", " : "dropped ", parts[lowest].remark);
        parts[lowest] = parts[--count];
    }
    for (int i = 0; i < count; i++) {
        sum.score += parts[i].score;
        sum.max_score += parts[i].max_score;
    }
    sum.excused = count == 0;
    sum.score = sum.excused ? NAN : sum.score;
    sum.remark = isnan(sum.score) ? "" : sum.remark;
    return sum;
}

static struct grade scaled(struct grade grade, double max_score)
{
    if (!isnan(max_score)) {
        grade.score *= grade.max_score > 0 ? max_score / grade.max_score : 0;
        grade.max_score = max_score;
    }
    return grade;
}

static const char *lateness_text(struct lateness lateness)
{
    const struct span slip = lateness.slip_days;
    return format("%g day%s late%s%s, less %g%%", lateness.days, lateness.days == 1 ? "" : "s",
                  lateness.is_extended ? " for the extended deadline" : "",
                  slip.least > 0 && slip.least == slip.most
                      ? format(", of which slip days cover %g", slip.most)
                      : "",
                  lateness.most);
}

/* Takes the penalty off, and notes the question if that or the grade is in doubt. */
static struct grade after_penalty(struct result *result, struct grade grade,
                                  struct lateness lateness)
{
    if (grade.score > 0 && lateness.question)
        put_in_doubt(&grade, lateness.question);
    if (grade.question)
        words_add(&result->questions, grade.question);
    grade.score *= 1 - lateness.most / 100;
    return grade;
}

/* Each lesson has the penalty of the attempt that counts for it. */
static struct grade add_lessons(const struct scoring *scoring, struct result *result)
{
    struct grade parts[MAX_LESSON + 1], late = {.remark = ""};
    const struct part *scored = NULL;
    int count = 0;
    bool alike = true;
    EACH_LESSON(n, result->parts) {
        const struct part *part = result->parts[n];
        const double weight = scoring->scheme->course->lessons[n].weight;
        parts[count++] = (struct grade){
            weight * after_penalty(result, part->grade, part->lateness).score,
            weight * part->grade.max_score, format("lesson %d", n), part->grade.excused, NULL};
        if (!(part->grade.score > 0))
            continue;
        alike &= !scored || scored->lateness.days == part->lateness.days;
        scored = part;
        if (part->lateness.most > 0)
            add_remark(&late, format("lesson %d was %s", n, lateness_text(part->lateness)));
    }
    struct grade sum =
        add_up(parts, count, scoring->scheme->assignments[scoring->assignment].drop_lowest);
    if (scored && *late.remark && !isnan(sum.score))
        add_remark(&sum, alike ? lateness_text(scored->lateness) : late.remark);
    return sum;
}

/* The lessons and the written part share the assignment's points. */
static struct grade add_written(const struct scoring *scoring, struct result *result,
                                struct grade lessons, struct grade absence)
{
    const struct assignment *assignment = &scoring->scheme->assignments[scoring->assignment];
    struct grade parts[2] = {scaled(lessons, assignment->points - assignment->written)};
    if (assignment->written == 0)
        return parts[0];
    result->written =
        (struct grade){absence.score, assignment->written, "", false, absence.question};
    if (result->latest)
        put_in_doubt(&result->written,
                     format("%s: these written parts have no mark yet. Add them to %s:%s",
                            scoring->title, scoring->term->overrides.sheet.path,
                            score_line(scoring, format("%s written", assignment->name), "POINTS")));
    apply_marks(scoring, &result->written,
                (struct item_of_course){ITEM_WRITTEN, scoring->assignment}, "");
    const struct lateness lateness = lateness_of_writing(scoring);
    parts[1] = after_penalty(result, result->written, lateness);
    const bool is_late = result->written.score > parts[1].score;
    struct grade sum = scaled(add_up(parts, 2, 0), assignment->points);
    sum.remark = isnan(sum.score) ? "" : lessons.remark;
    if (is_late && !isnan(sum.score) && !strstr(sum.remark, lateness_text(lateness)))
        add_remark(&sum, format("the written part was %s", lateness_text(lateness)));
    return sum;
}

const char *doubt_of_draft(const struct scoring *scoring, const struct attempt *upload)
{
    const char *name = scoring->student->name.text, *path = scoring->term->overrides.sheet.path;
    if (upload && upload->is_draft && isnan(upload->days_late))
        return format("%s: %s's upload in %s is a draft, or is not shown as submitted. Say in %s "
                      "whether it counts:%s%s",
                      scoring->title, name, upload->download->path.text, path,
                      upload_line(scoring->term, upload, "DAYS days late"),
                      upload_line(scoring->term, upload, "EX"));
    return NULL;
}

/* Someone who sent nothing may still have a mark for a part, or work on a lesson that has moved
 * here. */
static bool has_a_part(const struct scoring *scoring)
{
    const struct list *rows = &scoring->student->overrides;
    bool has = !isnan(
        overrides_for(rows, (struct item_of_course){ITEM_WRITTEN, scoring->assignment}).score);
    EACH_LESSON(n, scoring->scheme->assignments[scoring->assignment].lessons)
        has |= !isnan(overrides_for(rows, (struct item_of_course){ITEM_LESSON, n}).score) ||
               timeline_of(scoring->term, scoring->student, scoring->assignment, n).count > 0;
    return has;
}

/* What a part gets that a student without an upload has nothing for. */
static struct grade missing_part(const struct scoring *scoring, const char *part, const char *doubt)
{
    const char *name = scoring->scheme->assignments[scoring->assignment].name;
    if (doubt)
        return (struct grade){NAN, 0, "", false, doubt};
    const bool has_some = has_a_part(scoring);
    struct grade grade = absence_of(scoring, has_some || !*name ? part : name);
    if (has_some && isnan(grade.score) && !grade.question &&
        scoring->term->collected[scoring->assignment])
        grade.question = format("%s: these students sent nothing, but have points for a part of "
                                "it. Give the other parts a score in %s:%s",
                                scoring->title, scoring->term->overrides.sheet.path,
                                score_line(scoring, part, "POINTS"));
    grade.remark = has_some ? "" : grade.remark;
    return grade;
}

/* A lesson that has moved brings along the doubts about the uploads that may hold it. */
static const char *doubt_from_before(const struct scoring *scoring, const struct part *part, int n)
{
    const struct download *download;
    const char *doubt = NULL;
    EACH(download, scoring->term->downloads) {
        const int own = download->assignment;
        if (doubt || own < 0 || own == scoring->assignment ||
            !download_serves(scoring->scheme, download, scoring->assignment, n))
            continue;
        const struct timeline uploads = timeline_of(scoring->term, scoring->student, own, 0);
        doubt = doubt_of(scoring->term, scoring->student, own, DOUBT_WORK);
        if (!doubt && uploads.count)
            doubt = doubt_of_draft(scoring, &uploads.attempts[uploads.count - 1]);
        if (!doubt)
            doubt = doubt_of(scoring->term, scoring->student, own, DOUBT_MARKS);
        if (!doubt && !uploads.count && !part->folder)
            doubt = doubt_of(scoring->term, scoring->student, own, DOUBT_ABSENCE);
    }
    return doubt;
}

static void score_lessons(const struct scoring *scoring, struct result *result, const char *doubt)
{
    EACH_LESSON(n, scoring->scheme->assignments[scoring->assignment].lessons) {
        const struct versions versions =
            doubt ? (struct versions){0}
                  : versions_of(scoring->term, scoring->student, scoring->assignment, n);
        struct part *part = result->parts[n] = allocate(1, sizeof *part);
        *part = choose_part(scoring, &versions, n);
        if (!versions.count && !result->latest) {
            const struct grade missing = missing_part(scoring, format("lesson%d", n), doubt);
            part->grade =
                (struct grade){missing.score, part->grade.max_score, "", false, missing.question};
        }
        if (!part->grade.question && part->attempt && part->verdict.status == STATUS_NOT_STARTED &&
            part->attempt->sender->lms == &FOLDERS &&
            !scoring->term->has_lms[scoring->assignment] && !was_collected_after_deadline(scoring))
            ask_for_score(scoring, part, n,
                          "these students have not begun it, but their folders may be from before "
                          "their deadline. Grade newer ones after it.");
        if (!part->grade.question && doubt_from_before(scoring, part, n))
            ask_for_score(scoring, part, n,
                          "it has moved here from an assignment in which these students' uploads "
                          "are in doubt. Answer the questions on that.");
        if (doubt_of_draft(scoring, result->latest))
            put_in_doubt(&part->grade, doubt_of_draft(scoring, result->latest));
        const struct item_of_course item = {ITEM_LESSON, n};
        const bool is_marked = apply_marks(scoring, &part->grade, item, "set by hand");
        if (!stated_lateness(scoring, item, &part->lateness) && is_marked)
            part->lateness = lateness_of_marks(scoring, part, &versions, n);
    }
}

static void score_assignment(struct scoring *scoring, struct result *result)
{
    const int i = scoring->assignment;
    const char *doubt = doubt_of(scoring->term, scoring->student, i, DOUBT_WORK);
    result->uploads =
        doubt ? (struct timeline){0} : timeline_of(scoring->term, scoring->student, i, 0);
    result->latest =
        result->uploads.count ? &result->uploads.attempts[result->uploads.count - 1] : NULL;
    result->written.remark = "";
    scoring->uploads = &result->uploads;
    const struct grade absence =
        result->latest
            ? (struct grade){NAN, 0, "", false, NULL}
            : missing_part(scoring, format("%s written", scoring->scheme->assignments[i].name),
                           doubt);
    score_lessons(scoring, result, doubt);
    result->grade = add_written(scoring, result, add_lessons(scoring, result), absence);
    if (*absence.remark && !result->grade.excused)
        result->grade.remark = absence.remark;
    const bool has_score = apply_marks(scoring, &result->grade,
                                       (struct item_of_course){ITEM_ASSIGNMENT, i}, "set by hand");
    if (!result->grade.excused && *scoring->scheme->assignments[i].name)
        apply_lms_grade(scoring, result, has_score);
    const bool is_set = has_score || result->grade.excused;
    if (is_set)
        result->questions = (struct words){0};
    if ((doubt = doubt_of(scoring->term, scoring->student, i, DOUBT_MARKS)) &&
        (scoring->term->collected[i] || !isnan(result->grade.score)))
        put_in_doubt(&result->grade, doubt);
    if (result->grade.question)
        words_add(&result->questions, result->grade.question);
    if (scoring->scheme->course->slip_days > 0)
        spend_slip_days(scoring, result, is_set && !doubt);
}

struct scorecard *scorecard_of(struct term *term, const struct student *student)
{
    const struct scheme *scheme = term->scheme;
    const struct course *course = scheme->course;
    struct scorecard *card = allocate(1, sizeof *card);
    struct grade parts[MAX_ASSIGNMENTS + 1] = {{0}};
    struct slip_days slip_days = {{course->slip_days, course->slip_days}, NULL};
    int order[MAX_ASSIGNMENTS + 1];
    order_by_due_date(scheme, order);
    for (const int *i = order; i < order + scheme->count; i++)
        score_assignment(&(struct scoring){term, scheme, student, *i, scheme_title(scheme, *i),
                                           NULL, &slip_days},
                         &card->results[*i]);
    for (int i = 0; i < scheme->count; i++) {
        EACH_LESSON(n, card->results[i].parts)
            if (!card->lessons[n] || card->results[i].parts[n]->attempt)
                card->lessons[n] = card->results[i].parts[n];
        parts[i] = scaled(card->results[i].grade, scheme->assignments[i].weight);
        parts[i].score = card->results[i].overruled ? NAN : parts[i].score;
        parts[i].remark = scheme->assignments[i].name;
    }
    card->total = course->assignment_count == 0
                      ? card->results[0].grade
                      : scaled(add_up(parts, course->assignment_count, course->drop_lowest),
                               isnan(course->assignments[0].weight) ? NAN : 100);
    add_remark(
        &card->total,
        overrides_for(&student->overrides, (struct item_of_course){ITEM_EVERYTHING, 0}).note);
    return card;
}

void scorecard_free(const struct scheme *scheme, struct scorecard *card)
{
    for (int i = 0; i < scheme->count; i++)
        EACH_LESSON(n, card->results[i].parts)
            verdict_free(&card->results[i].parts[n]->verdict);
}
