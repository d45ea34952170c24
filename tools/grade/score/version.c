/* Which version of a lesson counts, what it earns, and how late it is. */
#include "grade/score/parts.h"

#include "grade/run/confined_judge.h"
#include "judge/score.h"

void ask_for_score(const struct scoring *scoring, struct part *part, int n, const char *problem)
{
    put_in_doubt(&part->grade,
                 format("%s, lesson %d: %s Or give it a score, like 7 or 100%%, in %s:%s",
                        scoring->title, n, problem, scoring->term->overrides.sheet.path,
                        score_line(scoring, format("lesson%d", n), "POINTS")));
}

static const char NOT_JUDGED[] = "some work has not been judged. Give its download again.";

/* Sending the same answer again makes it no later, and a copy in a folder may be the earlier.
 * Whether it is the same as a file that was not judged is for a person to say. */
static struct lateness lateness_of_version(const struct scoring *scoring,
                                           const struct version *version, int n)
{
    if (!version->since)
        return (struct lateness){0};
    const struct override *row;
    EACH(row, version->since->rows)
        if (row->item.number == n)
            return lateness_as_stated(scoring, version->since, row->days_late);
    const struct lateness first = lateness_of(scoring, version->since),
                          last = lateness_of(scoring, version->attempt);
    const bool is_undated = version->attempt && version->attempt->sender->lms == &FOLDERS &&
                            isnan(version->attempt->days_late);
    const struct lateness lateness =
        !may_cost_less(first, last) ? last
        : is_undated
            ? lateness_or_less(first, last, last.question ? last.question : last.slip_question)
            : first;
    if (!version->unjudged)
        return lateness;
    return lateness_or_less(
        lateness, lateness_of(scoring, version->unjudged),
        format("%s, lesson %d: %s's answer in %s is late, but there was an earlier upload whose "
               "files were not judged, so it is not certain since when the answer has been the "
               "same. Add to %s how many days after the due date that was:%s",
               scoring->title, n, scoring->student->name.text, version->since->download->path.text,
               scoring->term->overrides.sheet.path,
               lesson_line(scoring->term, version->since, n, "DAYS days late")));
}

static struct part part_of(const struct scoring *scoring, const struct version *version, int n)
{
    const struct lesson *lesson = scoring->scheme->lessons[n];
    const struct answer *answer = version->answer;
    struct part part = {version->attempt, version->folder,
                        .lateness = lateness_of_version(scoring, version, n)};
    const bool is_judged =
        part.folder && !verdict_load(format("%s.json", part.folder), &part.verdict);
    const bool is_pending = !is_judged && (part.folder || !answer);
    if (!is_judged)
        part.verdict = verdict_without_run(
            lesson,
            answer && answer->state == ANSWER_NONE ? STATUS_NOT_STARTED : STATUS_UNAVAILABLE,
            is_pending                      ? "It has not been judged yet."
            : answer->state != ANSWER_FOUND ? answer->text.text
                                            : format("The uploads do not have all of %s.",
                                                     replace_all(lesson->files, " ", " and ")),
            answer && version->attempt->download->correctness_only);
    score_verdict(&part.verdict, lesson);
    const struct verdict *verdict = &part.verdict;
    part.grade = (struct grade){verdict->score, verdict->max_score,
                                verdict->status == STATUS_NOT_STARTED ? verdict->message
                                : verdict->score == 0                 ? status_name(verdict->status)
                                                                      : "",
                                false, NULL};
    if (isnan(verdict->score))
        ask_for_score(
            scoring, &part, n,
            is_pending ? NOT_JUDGED
                       : format("%s's work in %s is undecided: %s%s", scoring->student->name.text,
                                part.attempt->download->path.text,
                                one_line(replace_all(verdict->message, "; " ONLY_CORRECTNESS, "")),
                                ends_with(verdict->message, ".") ? "" : "."));
    return part;
}

/* The least or the most that a part can be worth after its penalty. */
static double worth(const struct part *part, bool most)
{
    const double share =
        isnan(part->grade.score) ? most : part->grade.score / part->grade.max_score;
    return share * (100 - (most ? part->lateness.least : part->lateness.most));
}

static bool is_better(const struct part *a, const struct part *b)
{
    return worth(a, false) != worth(b, false)
               ? worth(a, false) > worth(b, false)
               : a->lateness.slip_days.most < b->lateness.slip_days.most;
}

/* With keep_best, an upload that no download holds matters only if it could be worth more. */
static bool unseen_may_count(const struct scoring *scoring, const struct versions *versions,
                             const struct part *best)
{
    if (!versions->unseen || best->grade.question)
        return false;
    const bool keeps_best =
        scoring->scheme->course->keep_best > 0 || versions->latest->download->keep_best;
    return !keeps_best || worth(best, true) < 100 - lateness_of(scoring, versions->unseen).least;
}

static const char *upload_in_words(const struct attempt *attempt)
{
    const bool has_time = !isnan(attempt->submitted.wall) && !attempt->time_is_bound;
    const struct moment time =
        has_time ? attempt->submitted : IN_UTC(attempt->original->download->taken);
    return format("the one in %s (upload %s, %s %.16s)", attempt->download->path.text,
                  upload_name(attempt->original), has_time ? "sent" : "downloaded",
                  time_text(local_time(time)));
}

/* The last version counts. With keep_best it is the one that is worth most, and among equals the
 * one that takes the fewest slip days. That is certain only if no other might be worth more. */
struct part choose_part(const struct scoring *scoring, const struct versions *versions, int n)
{
    if (versions->count == 0)
        return part_of(scoring, &(struct version){0}, n);
    struct part *parts = allocate(versions->count, sizeof *parts),
                *best = &parts[versions->count - 1];
    for (size_t i = versions->count; i-- > 0;) {
        parts[i] = part_of(scoring, &versions->items[i], n);
        best = is_better(&parts[i], best) ? &parts[i] : best;
    }
    for (size_t i = 0; i < versions->count; i++) {
        const struct version *version = &versions->items[i];
        const bool is_first_piece =
            !version->folder && version->answer->state == ANSWER_FOUND && i + 1 < versions->count;
        const char *question =
            parts[i].grade.question ? parts[i].grade.question : parts[i].lateness.question;
        if (&parts[i] == best)
            continue;
        if (!is_first_piece && question && worth(&parts[i], true) > worth(best, false))
            put_in_doubt(&best->grade, question);
        if (!is_first_piece && worth(&parts[i], true) >= worth(best, false) &&
            parts[i].lateness.slip_days.least < best->lateness.slip_days.least) {
            best->lateness.slip_days.least = parts[i].lateness.slip_days.least;
            best->lateness.slip_question = question ? question : parts[i].lateness.slip_question;
        }
        verdict_free(&parts[i].verdict);
    }
    if (versions->unread)
        ask_for_score(scoring, best, n,
                      format("%s was graded without this lesson, and may hold answers to it. Give "
                             "that download again.",
                             versions->unread->download->path.text));
    else if (versions->rival &&
             versions->rival->download->assignment != best->attempt->download->assignment)
        ask_for_score(scoring, best, n,
                      format("it has moved, and %s has different answers to it in %s and in %s. "
                             "Have them send it again.",
                             scoring->student->name.text, versions->rival->download->path.text,
                             best->attempt->download->path.text));
    else if (versions->rival)
        put_in_doubt(
            &best->grade,
            format("%s: it is not certain which of %s's uploads is the last, %s or %s. "
                   "%s one of these to %s:%s%s",
                   scoring->title, scoring->student->name.text, upload_in_words(versions->rival),
                   upload_in_words(best->attempt),
                   versions->rival->sender->lms == best->attempt->sender->lms &&
                           !best->attempt->sender->lms->has_all_attempts &&
                           best->attempt->sender->lms != &FOLDERS
                       ? "Download anew and grade that, or add"
                       : "Add",
                   scoring->term->overrides.sheet.path,
                   upload_line(scoring->term, versions->rival,
                               format("after %s", upload_name(best->attempt->original))),
                   upload_line(scoring->term, best->attempt,
                               format("after %s", upload_name(versions->rival->original)))));
    else if (versions->items[best - parts].draft)
        put_in_doubt(&best->grade, doubt_of_draft(scoring, versions->items[best - parts].draft));
    else if (unseen_may_count(scoring, versions, best))
        ask_for_score(scoring, best, n,
                      "the LMS shows that these students had an upload that no download holds, and "
                      "its answer may be the one that counts. "
                      "Have them send their answer again.");
    else if (versions->unused && best->grade.score < best->grade.max_score)
        ask_for_score(scoring, best, n,
                      format("%s's work earns %g of %g points, but %s in %s was not used, and may "
                             "be the answer. Have them send it as %s.",
                             scoring->student->name.text, best->grade.score, best->grade.max_score,
                             one_line(attempt_answer(versions->unused, n)->unused.text),
                             versions->unused->download->path.text,
                             replace_all(scoring->scheme->lessons[n]->files, " ", " and ")));
    else if (best->attempt != versions->latest && !best->grade.question)
        add_remark(&best->grade,
                   best != &parts[versions->count - 1]
                       ? (worth(best, false) > worth(&parts[versions->count - 1], false)
                              ? "an earlier upload counts, since it is worth more"
                              : "an earlier upload counts, since it takes fewer slip days")
                       : "an earlier upload counts, since the last has no answer");
    return *best;
}
