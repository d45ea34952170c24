/* How late work is, and whether it is certain that none was sent in time. */
#include "grade/score/parts.h"

#include <time.h>

const char *score_line(const struct scoring *scoring, const char *item, const char *score)
{
    return SHEET_LINE(&scoring->term->overrides.sheet,
                      student_handle(scoring->term, scoring->student), item, score);
}

static void take_latest(struct span *late, struct moment time, struct moment deadline,
                        double extra_days)
{
    const struct span own = time_after(time, deadline);
    late->least = fmin(late->least, own.least - extra_days * DAY_SECONDS);
    late->most = fmin(late->most, own.most - extra_days * DAY_SECONDS);
}

static bool is_student(const struct scoring *scoring, const struct person *member)
{
    const struct person *known;
    EACH(known, scoring->student->stored)
        if (equal(known->id.text, member->id.text))
            return true;
    return false;
}

/* How long after the student's deadline a moment is. That is the latest of `due`, their extensions,
 * and the LMS's own for them. NaN if there is none. */
static struct span after_deadline(const struct scoring *scoring, struct moment time,
                                  struct moment due)
{
    struct span late = {NAN, NAN};
    take_latest(&late, time, due, 0);
    const struct override *row;
    EACH(row, scoring->student->overrides)
        if ((row->item.kind == ITEM_EVERYTHING &&
             !(row->is_outsider && row->is_outsider[scoring->assignment])) ||
            (row->item.kind == ITEM_ASSIGNMENT && row->item.number == scoring->assignment))
            take_latest(&late, time, isnan(row->due.wall) ? due : row->due,
                        fmax(row->extra_days, 0));
    const struct person *member;
    for (size_t i = 0; i < scoring->uploads->count; i++)
        EACH(member, scoring->uploads->attempts[i].members)
            if (!isnan(due.wall) && is_student(scoring, member))
                take_latest(&late, time, member->due, 0);
    return late;
}

static double days_in(double seconds)
{
    return fmax(ceil(seconds / DAY_SECONDS), 0);
}

/* Whether overrides.csv extends the deadline of anyone who has a part in an upload. */
static bool has_extension(const struct scoring *scoring, const struct attempt *attempt,
                          struct moment due)
{
    struct scoring member = *scoring;
    bool has = false;
    for (size_t k = 0; k < attempt->students.count; k++) {
        member.student = attempt->students.items[k];
        has |= after_deadline(&member, due, due).most < 0;
    }
    return has;
}

/* The days that a LATE stands for. It was measured against the due date of its time, so it says
 * little once that has moved, and can't be right before it. Nor does it say whether the work came
 * within an extension. */
static double days_of_mark(const struct scoring *scoring, const struct attempt *attempt,
                           struct moment due)
{
    const double days = scoring->scheme->course->late_mark_days;
    const struct download *download = attempt->download;
    const struct moment taken = IN_UTC(download->taken);
    if (days == 0)
        return 0;
    if (attempt->was_on_time)
        return NAN;
    if (time_after(taken, due).most <= 0)
        return time_after(taken, download->due).most <= 0 ? NAN : 0;
    return time_after(due, download->due).least > 0 || has_extension(scoring, attempt, due) ? NAN
                                                                                            : days;
}

/* Widens the days that we have worked out to take in those of a worksheet's status, where the two
 * disagree. An extension or a due date that has been put off here explains why ours are fewer. */
static bool doubt_by_status(const struct scoring *scoring, const struct attempt *attempt,
                            struct moment due, struct span *days)
{
    const struct person *member;
    const struct span ours = *days;
    for (size_t i = scoring->uploads->count; i-- > 0;)
        EACH(member, scoring->uploads->attempts[i].members) {
            if (!is_student(scoring, member) || isnan(member->due_from.wall))
                continue;
            const double least = days_in(time_after(attempt->submitted, member->due_to).least),
                         most = days_in(time_after(attempt->submitted, member->due_from).most);
            /* The status is rounded, so its days can take in ours although its deadline is another.
             */
            const double to_due = days_in(time_after(attempt->submitted, due).most);
            const bool is_later = after_deadline(scoring, member->due_from, due).least > 0,
                       is_earlier = time_after(due, member->due_to).least > 0;
            if ((is_later ? least : most) < ours.least)
                days->least = least;
            if ((is_earlier ? most : least) > to_due &&
                !(time_after(due, attempt->download->due).least > 0))
                days->most = most;
            return days->least != ours.least || days->most != ours.most;
        }
    return false;
}

static const char *lateness_question(const struct scoring *scoring, const struct attempt *attempt,
                                     bool needs_zone)
{
    const char *course = scoring->scheme->course->path, *path = attempt->download->path.text;
    if (needs_zone)
        return format("How late some work is depends on the course's time zone. Name it under "
                      "[course] in %s, like this:\ntimezone = Europe/Berlin",
                      course);
    const bool has_mark = attempt->sender->lms->times == TIMES_ONLY_LATE && !attempt->time_is_bound;
    const char *cause =
        has_mark && attempt->was_on_time ? "says LATE of uploads that an earlier download had on "
                                           "time. Put Canvas's due date back, and download anew"
        : has_mark && !isnan(scoring->scheme->course->late_mark_days)
            ? "says LATE of some uploads, but they have an extension here, or the due date has "
              "moved since, or `due` does not fit that. Put extensions into Canvas, make it agree "
              "with course.ini, and download anew"
        : has_mark
            ? format("says only LATE of some uploads. Say once what that means, under [course] in "
                     "%s, with "
                     "`canvas_late = deducts` if Canvas takes off a penalty itself, or like "
                     "`canvas_late = 1 day`",
                     course)
        : !isnan(attempt->submitted.wall) && !attempt->time_is_bound && !*attempt->receipt.text
            ? "has uploads whose lateness in the worksheet does not fit `due`. Make Moodle and "
              "course.ini agree, and download the worksheet anew"
        : *attempt->receipt.text
            ? "has receipts in a time zone that is not the course's. Correct `timezone`"
        : attempt->sender->lms->ids == IDS_PER_ASSIGNMENT
            ? "has uploads whose time no worksheet gives for certain. Download the submissions "
              "anew, then the worksheet, and grade them together"
        : attempt->sender->lms == &FOLDERS
            ? "was saved after the deadline, and does not say when its work was sent. Have it sent "
              "to the LMS"
            : "has uploads whose time is not known. Grade the download as the LMS gives it";
    return format("%s: %s %s. Or add to %s how many days after the due date each came:%s",
                  scoring->title, path, cause, scoring->term->overrides.sheet.path,
                  upload_line(scoring->term, attempt, "DAYS days late"));
}

static double penalty(const struct course *course, double days, double slip_days)
{
    return fmin(fmax(days - slip_days, 0) * course->late_per_day, course->late_most);
}

/* The penalty may be in doubt because the days are, or because the slip days that are left are. */
static struct lateness lateness_in_days(const struct scoring *scoring, struct span days,
                                        const struct attempt *attempt, bool is_exact)
{
    const struct course *course = scoring->scheme->course;
    const struct span left = scoring->slip_days->left;
    struct lateness lateness = {
        days.most, penalty(course, days.least, left.most), penalty(course, days.most, left.least),
        .slip_days = {fmin(days.least, left.most), fmin(days.most, left.most)}};
    const struct moment due = scoring->scheme->assignments[scoring->assignment].due;
    lateness.is_extended = after_deadline(scoring, due, due).most < 0;
    /* None are spent on work that has the highest penalty even with them. */
    if (lateness.most == course->late_most)
        lateness.slip_days.least = 0;
    if (lateness.least == course->late_most)
        lateness.slip_days.most = 0;
    if (lateness.slip_days.least != lateness.slip_days.most)
        lateness.slip_question = lateness_question(scoring, attempt, is_exact);
    if (lateness.least != penalty(course, days.most, left.most))
        lateness.question = lateness_question(scoring, attempt, is_exact);
    else if (lateness.least != lateness.most)
        lateness.question = format("%s: %s", scoring->title, scoring->slip_days->doubt);
    return lateness;
}

/* `own` is the assignment that the upload was sent to. A lesson that has moved keeps the student's
 * deadline there, with its extensions, if that is the later one. */
static struct lateness lateness_from(const struct scoring *scoring, const struct attempt *attempt,
                                     int own, struct moment own_due)
{
    struct attempt copy = *attempt;
    const struct timeline uploads = !attempt->download->collects[own] ? (struct timeline){&copy, 1}
                                    : own == scoring->assignment
                                        ? *scoring->uploads
                                        : timeline_of(scoring->term, scoring->student, own, 0);
    struct scoring home = *scoring;
    home.assignment = own;
    home.uploads = &uploads;
    struct moment due = scoring->scheme->assignments[scoring->assignment].due;
    const bool only_late = attempt->sender->lms->times == TIMES_ONLY_LATE;
    const double days = !isnan(attempt->days_late) ? attempt->days_late
                        : attempt->sender->lms->times == TIMES_NONE && !scoring->term->has_lms[own]
                            ? 0
                        : !only_late || attempt->time_is_bound ? NAN
                        : attempt->late ? days_of_mark(&home, attempt, own_due)
                                        : 0;
    if (isnan(own_due.wall) && !only_late && isnan(attempt->days_late)) {
        struct span range = {0, 0};
        return doubt_by_status(&home, attempt, own_due, &range)
                   ? lateness_in_days(scoring, range, attempt, false)
                   : (struct lateness){0};
    }
    if (isnan(own_due.wall)) /* days can be counted from any day */
        due = own_due = (struct moment){0, NAN};
    const bool has_time = !isnan(attempt->submitted.wall);
    bool is_bound = attempt->time_is_bound;
    const struct moment sent = time_with_zone(attempt->receipt.text, attempt->submitted, &is_bound);
    const bool is_exact = !isnan(days) || (has_time && !is_bound);
    /* Without a time, all that is known is that it came before a download that has it. */
    const struct moment time =
        !isnan(days) ? (struct moment){own_due.wall + days * DAY_SECONDS, own_due.offset}
        : has_time   ? sent
        : attempt->sender->lms == &FOLDERS || (only_late && !attempt->was_on_time)
            ? IN_UTC(attempt->original->download->taken)
            : IN_UTC(attempt->download->taken);
    const struct span here = after_deadline(scoring, time, due),
                      there = after_deadline(&home, time, own_due);
    struct span late = {fmin(here.least, there.least), fmin(here.most, there.most)};
    due = time_after(own_due, due).least > 0 || isnan(due.wall) ? own_due : due;
    const bool is_within_extension = time_after(time, own_due).least > 0 && there.most <= 0;
    if (!is_exact)
        late = (struct span){0, only_late && attempt->late && !is_within_extension ? INFINITY
                                                                                   : late.most};
    struct span range = {days_in(late.least), days_in(late.most)};
    const bool is_disputed =
        is_exact && isnan(days) && doubt_by_status(&home, attempt, due, &range);
    return lateness_in_days(scoring, range, attempt, is_exact && !is_disputed);
}

/* An assignment that has lost all its lessons looks like one that was renamed, so it is not certain
 * whether its deadline still holds. */
struct lateness lateness_of(const struct scoring *scoring, const struct attempt *attempt)
{
    if (!attempt || scoring->scheme->course->late_per_day == 0)
        return (struct lateness){0};
    const struct download *download = attempt->download;
    const int own = download->assignment < 0 ? scoring->assignment : download->assignment,
              first = course_assignment(scoring->scheme->course, download->first_name.text);
    const struct lateness lateness =
        lateness_from(scoring, attempt, own, scoring->scheme->assignments[own].due);
    if (first == own || isnan(download->due.wall) || !isnan(attempt->days_late))
        return lateness;
    return lateness_or_less(
        lateness, lateness_from(scoring, attempt, first < 0 ? own : first, download->due),
        format("%s: %s was sent for %s, whose deadline was later. Add to %s how many days after "
               "today's due date each upload came:%s",
               scoring->title, download->path.text, one_line(download->first_name.text),
               scoring->term->overrides.sheet.path,
               upload_line(scoring->term, attempt, "DAYS days late")));
}

struct lateness lateness_as_stated(const struct scoring *scoring, const struct attempt *attempt,
                                   double days)
{
    struct attempt answered = *attempt;
    answered.days_late = days;
    return lateness_of(scoring, &answered);
}

bool stated_lateness(const struct scoring *scoring, struct item_of_course item,
                     struct lateness *lateness)
{
    const double days = overrides_for(&scoring->student->overrides, item).days_late;
    if (isnan(days) || scoring->uploads->count == 0)
        return false;
    *lateness =
        lateness_as_stated(scoring, &scoring->uploads->attempts[scoring->uploads->count - 1], days);
    return true;
}

bool may_cost_less(struct lateness first, struct lateness second)
{
    return first.least < second.most || first.slip_days.least < second.slip_days.most;
}

struct lateness lateness_or_less(struct lateness lateness, struct lateness earlier,
                                 const char *question)
{
    if (earlier.least >= lateness.least && earlier.slip_days.least >= lateness.slip_days.least)
        return lateness;
    lateness.question = earlier.least < lateness.least ? question : lateness.question;
    lateness.slip_question = question;
    lateness.least = fmin(lateness.least, earlier.least);
    lateness.slip_days.least = fmin(lateness.slip_days.least, earlier.slip_days.least);
    return lateness;
}

struct lateness lateness_either(struct lateness first, struct lateness second, const char *question)
{
    return second.most > first.most || second.slip_days.most > first.slip_days.most
               ? lateness_or_less(second, first, question)
               : lateness_or_less(first, second, question);
}

static bool is_after_deadline(const struct scoring *scoring, const struct download *download)
{
    const struct moment due = scoring->scheme->assignments[scoring->assignment].due;
    return download->collects[scoring->assignment] &&
           !is_beside_lms(scoring->term, download, scoring->assignment) &&
           !(after_deadline(scoring, IN_UTC(download->taken), due).least <= 0);
}

bool was_collected_after_deadline(const struct scoring *scoring)
{
    const struct download *download;
    EACH(download, scoring->student->downloads)
        if (is_after_deadline(scoring, download))
            return true;
    const struct attempt *attempt;
    EACH(attempt, scoring->student->attempts)
        if (is_after_deadline(scoring, attempt->download))
            return true;
    return false;
}

/* It is certain if a download of the student's class was made after their deadline, and all of it
 * has been given to others. */
struct grade absence_of(const struct scoring *scoring, const char *item)
{
    struct term *term = scoring->term;
    const struct student *student = scoring->student;
    const int i = scoring->assignment;
    const struct assignment *assignment = &scoring->scheme->assignments[i];
    struct grade grade = {NAN, .remark = term->collected[i] ? "sent nothing"
                                                            : "no download has been graded yet"};
    if (!term->collected[i] || (term->has_rows && !student->stored.count))
        return grade;
    const char *zero = score_line(scoring, item, "0"), *path = term->overrides.sheet.path;
    const char *shared = doubt_of(term, student, i, DOUBT_ABSENCE);
    const bool is_seen = was_collected_after_deadline(scoring);
    const struct moment now = IN_UTC((double)time(NULL));
    const bool is_current = term->wanted[i] && student->row;
    const bool is_open = after_deadline(scoring, now, assignment->due).least <= 0 ||
                         (is_current && time_after(now, student->row->person->due).least <= 0);
    if (scoring->scheme->course->missing_is_zero == 0 || is_open ||
        (!is_seen && term->book && !student->row) /* they may have left the course */)
        return grade;
    if (shared)
        grade.question = format("%s%s", shared, ends_with(shared, ":") ? zero : "");
    else if (!is_seen)
        grade.question = format("%s: no download of these students' section is known to be from "
                                "after their deadline. Grade a newer one with its gradebook, "
                                "or add the line of each who sent nothing to %s:%s",
                                scoring->title, path, zero);
    grade.score = grade.question ? NAN : 0;
    grade.remark = grade.question ? "" : grade.remark;
    return grade;
}
