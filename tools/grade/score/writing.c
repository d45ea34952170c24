/* How late the written part is. */
#include "grade/score/parts.h"

#include <string.h>

static const char *name_of(const char *text)
{
    return text + strcspn(text, " ");
}

/* Whether an earlier upload, which was no mere draft, had a text under any name, and no other text
 * has replaced it under that name since. */
static bool was_sent(const struct timeline *uploads, const struct attempt *attempt,
                     const char *text)
{
    const char *name = NULL, *earlier;
    for (const struct attempt *each = uploads->attempts; each < attempt; each++) {
        EACH(earlier, each->texts)
            if (name && equal(name_of(earlier), name))
                name = NULL;
        EACH(earlier, each->texts)
            if (!each->is_draft && strncmp(earlier, text, strcspn(text, " ") + 1) == 0)
                name = name_of(earlier);
    }
    return name != NULL;
}

/* A late file may as well be a screenshot or a doctor's note. It is certain to be the written
 * answers if its name says so, or if the student has sent nothing else to read. */
static bool is_the_answers(const struct timeline *uploads, const char *text)
{
    static struct pattern answers = {.text = "answers|report|write.?up|question"};
    bool is_only = true;
    const char *other;
    for (size_t i = 0; i < uploads->count; i++)
        EACH(other, uploads->attempts[i].texts)
            is_only &= equal(name_of(other), name_of(text));
    return is_only || pattern_find(&answers, name_of(text), &(struct match){0});
}

/* The last upload that brought something new to read or, with `certain`, new written answers. NULL
 * if none has anything to read. A record of an older release has one hash for all its texts, so a
 * later upload's are not certain to be new. */
static const struct attempt *last_to_add(const struct scoring *scoring, bool certain)
{
    const struct timeline *uploads = scoring->uploads;
    const struct attempt *found = NULL;
    for (size_t i = 0; i < uploads->count; i++) {
        const struct attempt *attempt = &uploads->attempts[i];
        if (!*attempt->writing.text)
            continue;
        bool adds = !found || found->is_draft;
        if (!adds && equal(found->writing.text, attempt->writing.text)) {
            adds = !may_cost_less(lateness_of(scoring, found), lateness_of(scoring, attempt));
        } else if (!adds && !(found->texts.count && attempt->texts.count)) {
            adds = !certain;
        } else {
            const char *text;
            EACH(text, attempt->texts)
                adds |= !was_sent(uploads, attempt, text) &&
                        (!certain || is_the_answers(uploads, text));
        }
        found = adds ? attempt : found;
    }
    return found;
}

/* Where no upload has anything to read, the answers may be in the code, or have come on paper. */
struct lateness lateness_of_writing(const struct scoring *scoring, const struct result *result)
{
    const struct attempt *last = last_to_add(scoring, false);
    struct lateness lateness = lateness_of(scoring, last);
    if (stated_lateness(scoring, (struct item_of_course){ITEM_WRITTEN, scoring->assignment},
                        &lateness))
        return lateness;
    EACH_LESSON(n, result->parts) {
        const struct lateness own = result->parts[n]->lateness;
        if (!last && (own.most > lateness.most ||
                      (own.most == lateness.most && own.slip_days.most > lateness.slip_days.most)))
            lateness = own;
    }
    const struct attempt *certain = last_to_add(scoring, true);
    /* The LMS may show an earlier upload that no download holds, and that may have had them. */
    const struct attempt *unseen =
        certain ? unseen_before(scoring->term, scoring->student, scoring->assignment, certain,
                                certain > scoring->uploads->attempts ? certain - 1 : NULL)
                : NULL;
    certain = unseen && isnan(certain->days_late) ? unseen : certain;
    if (last && last == certain)
        return lateness;
    return lateness_or_less(
        lateness, lateness_of(scoring, certain),
        format(
            "%s: these students have a late upload, and it is not certain that their written "
            "answers came with it. See answers.html, and add to %s how many days after the due "
            "date those came:%s",
            scoring->title, scoring->term->overrides.sheet.path,
            score_line(scoring,
                       format("%s written", scoring->scheme->assignments[scoring->assignment].name),
                       "DAYS days late")));
}
