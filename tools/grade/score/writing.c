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

static bool is_called(const char *text, const char *stem)
{
    return stem && equal(split(name_of(text), '.').items[0], stem);
}

/* The name, without its ending, of the file that is certain to hold the written answers; or NULL.
 * Any other file may be a screenshot or a doctor's note as well. */
static const char *name_of_answers(const struct timeline *uploads)
{
    static const char *const stems[] = {" answers", " report", " writeup"};
    const char *text;
    for (size_t k = 0; k < COUNT_OF(stems); k++)
        for (size_t i = 0; i < uploads->count; i++)
            EACH(text, uploads->attempts[i].texts)
                if (is_called(text, stems[k]))
                    return stems[k];
    return NULL;
}

/* Whether an upload brought a new text under that name or, with NULL, under any. A record of an
 * older release has one hash for all its texts, and no names. */
static bool adds_text(const struct timeline *uploads, const struct attempt *attempt,
                      const char *stem)
{
    const char *text;
    EACH(text, attempt->texts)
        if ((!stem || is_called(text, stem)) && !was_sent(uploads, attempt, text))
            return true;
    return !stem && *attempt->writing.text && !attempt->texts.count;
}

/* It is as late as the last upload that brought new written answers. Where other uploads may have
 * had them, it is a question if their penalties differ. Those are all that brought something new
 * since or, if no file is certain to be the answers, all. */
struct lateness lateness_of_writing(const struct scoring *scoring)
{
    const struct timeline *uploads = scoring->uploads;
    struct lateness lateness = {0};
    if (stated_lateness(scoring, (struct item_of_course){ITEM_WRITTEN, scoring->assignment},
                        &lateness) ||
        uploads->count == 0)
        return lateness;
    const char *question = format(
        "%s: these students have a late upload, and it is not certain that their written "
        "answers came with it. See answers.html, and add to %s how many days after the due "
        "date those came:%s",
        scoring->title, scoring->term->overrides.sheet.path,
        score_line(scoring,
                   format("%s written", scoring->scheme->assignments[scoring->assignment].name),
                   "DAYS days late"));
    const char *stem = name_of_answers(uploads);
    const struct attempt *first = uploads->attempts, *end = first + uploads->count, *from = first,
                         *previous = NULL;
    bool has_writing = false;
    for (const struct attempt *each = first; each < end; each++) {
        has_writing |= *each->writing.text != '\0';
        if (stem && adds_text(uploads, each, stem)) {
            previous = adds_text(uploads, from, stem) && from < each ? from : NULL;
            from = each;
        }
    }
    lateness = lateness_of(scoring, from);
    /* A folder has no time, so an upload that seems to be earlier may be later. */
    const bool is_undated = from->sender->lms == &FOLDERS;
    for (const struct attempt *each = is_undated ? first : from + 1; each < end; each++) {
        const struct lateness own = lateness_of(scoring, each);
        if (!stem || from->is_draft || adds_text(uploads, each, NULL) ||
            (each > from && *each->writing.text &&
             (own.most < lateness.least ||
              unseen_before(scoring->term, scoring->student, scoring->assignment, each, each - 1))))
            lateness = lateness_either(lateness, own, question);
    }
    const struct attempt *unseen =
        unseen_before(scoring->term, scoring->student, scoring->assignment, from, previous);
    if (unseen)
        lateness = lateness_or_less(lateness, lateness_of(scoring, unseen), question);
    /* With nothing to read, the answers may have come on paper. */
    return has_writing ? lateness : lateness_or_less(lateness, (struct lateness){0}, question);
}
