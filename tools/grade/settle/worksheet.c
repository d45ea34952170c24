/* Some downloads say neither when work was sent nor who is in a team, and their numbers change from
 * one assignment to the next. The assignment's worksheet has all that. */
#include "grade/settle/parts.h"

#include "grade/base/store.h"

/* The worksheet's rows, and what the records already say of participants, teams and times. */
static struct index *index_of(struct term *term)
{
    if (term->worksheet.root)
        return &term->worksheet;
    struct index index = {0};
    const struct block *mark = pool_mark();
    const struct book_row *row;
    EACH(row, term->book->rows) {
        list_add(index_at(&index, format("number %s", row->person->id.text)), row);
        for (size_t i = 0; i < row->groups.count; i++)
            if (*squeezed(row->groups.items[i]))
                list_add(index_at(&index, format("group %s", squeezed(row->groups.items[i]))), row);
        pool_release(mark);
    }
    const struct attempt *attempt;
    EACH_ATTEMPT(attempt, term->downloads)
    {
        const int own = attempt->download->assignment;
        const struct person *sender = attempt->sender, *member;
        list_add_text(index_at(&index, format("ids %d %s", own, squeezed(sender->name.text))),
                      sender->id.text);
        list_add(index_at(&index, format("sent %d %s", own, sender->id.text)), attempt);
        EACH(member, attempt->members)
            list_add(index_at(&index, format("member %s", member->id.text)), attempt);
        pool_release(mark);
    }
    term->worksheet = index;
    return &term->worksheet;
}

/* A team's number is no participant's, although it can be the same. With blind marking a sender is
 * called by the word before the worksheet's numbers, and the rows have no names. */
static const struct list *rows_of(struct term *term, const struct attempt *attempt, bool *is_team)
{
    static const struct list none;
    const struct person *sender = attempt->sender;
    const struct block *mark = pool_mark();
    const struct list *team =
        index_at(index_of(term), format("group %s", squeezed(sender->name.text)));
    const struct list *own = index_at(index_of(term), format("number %s", sender->id.text));
    const struct book_row *row = list_only(own);
    const struct person *stored = *attempt->group.text ? NULL : list_only(&attempt->members);
    const bool is_theirs =
        row && (stored || names_agree(sender->name.text, real_name(row->person)));
    pool_release(mark);
    *is_team = team->count > 0;
    return sender->lms != term->book->lms ? &none : *is_team ? team : is_theirs ? own : &none;
}

static const struct book_row *row_of(struct term *term, const struct person *member)
{
    return list_only(index_at(index_of(term), format("number %s", member->id.text)));
}

/* Teams have the same names in every assignment, and perhaps in every section. So the rows of a
 * team that is new to us must not be known as another assignment's, or as another team's members.
 */
static bool may_be_team(struct term *term, const struct attempt *attempt, const struct list *rows)
{
    const int own = attempt->download->assignment;
    const struct list *ids =
        index_at(index_of(term), format("ids %d %s", own, squeezed(attempt->sender->name.text)));
    bool may = attempt->download->is_given || ids->count == 1;
    const struct book_row *row;
    const struct attempt *other;
    EACH(row, *rows) {
        const struct list *earlier =
            index_at(index_of(term), format("member %s", row->person->id.text));
        EACH(other, *earlier)
            may &= other->download->assignment == own &&
                   (equal(other->sender->id.text, attempt->sender->id.text) ||
                    !equal(other->group.text, attempt->sender->name.text));
    }
    return may;
}

bool worksheet_fits(struct term *term, const struct download *download)
{
    bool fits = false;
    const struct attempt *attempt;
    EACH(attempt, download->attempts) {
        bool is_team;
        const struct list *rows = rows_of(term, attempt, &is_team);
        const struct block *mark = pool_mark();
        const struct person *member;
        EACH(member, attempt->members)
            fits |= member->lms == term->book->lms && row_of(term, member);
        fits |= rows->count && !attempt->members.count &&
                (!is_team || may_be_team(term, attempt, rows));
        pool_release(mark);
    }
    return fits;
}

/* The worksheet gives only the time of a sender's latest upload. That is this attempt's unless it
 * may lie after the download was made, or belongs to other files, or the worksheet is the older of
 * the two. A time stands for the end of its minute. Zones differ by half hours, so an unknown one
 * leaves only the rest of a time to go by.
 */
static void settle_time(struct term *term, struct attempt *attempt, struct moment time)
{
    static const double MINUTE = 60, HALF_HOUR = 1800;
    const struct download *download = attempt->download;
    const double newer_by = changed_at(term->book->table.path) - download->taken;
    const struct span after = time_after(time, IN_UTC(download->taken));
    const bool is_later = after.least > 0 || (after.most > 0 && newer_by > 0 &&
                                              fmod(after.most, HALF_HOUR) < newer_by + MINUTE);
    const bool is_settled = !isnan(attempt->submitted.wall) && !attempt->time_is_bound;
    if (is_settled || is_later) {
        attempt->was_resent = is_settled ? time.wall > attempt->submitted.wall : true;
        return;
    }
    const struct list *others = index_at(
        index_of(term), format("sent %d %s", download->assignment, attempt->sender->id.text));
    struct attempt *other;
    EACH(other, *others)
        if (other->submitted.wall == time.wall && !other->time_is_bound &&
            !has_same_answers(attempt, other))
            return;
    if (newer_by < -MINUTE && *download->fingerprint.text)
        return;
    attempt->submitted = time;
    attempt->was_resent = false;
    attempt->time_is_bound = !download->is_given && term->is_rescore;
}

/* A member as today's worksheet has them. What it says against the upload stays in the record. An
 * upload that was removed does not come back with a later one. */
static const struct person *member_today(const struct term *term, const struct attempt *attempt,
                                         const struct person *before, const struct book_row *row)
{
    const char *team = team_name(attempt);
    const bool is_newer = changed_at(term->book->table.path) > attempt->download->taken;
    bool has_moved = *team && row->groups.count > 0;
    for (size_t i = 0; i < row->groups.count; i++)
        has_moved &= !equal(squeezed(row->groups.items[i]), team);
    const char *time = is_newer && row->time ? row->time : "";
    static const char REMOVED[] = "shows no submission";
    const bool is_removed =
        equal(time, "-") || (before->gone.text && equal(before->gone.text, REMOVED) &&
                             parse_time(time).wall != attempt->submitted.wall);
    const char *gone = is_removed  ? REMOVED
                       : has_moved ? "has them in another group"
                       : attempt->members.count == 1 && !attempt->time_is_bound &&
                               parse_time(time).wall < attempt->submitted.wall
                           ? "has an earlier one as their last"
                           : NULL;
    if (!gone)
        return row->person;
    struct person *member = lasting(sizeof *member);
    *member = *row->person;
    member->gone = keep(gone);
    return member;
}

static void inform(struct term *term, struct attempt *attempt, bool needs_time)
{
    bool is_team;
    const struct list *rows = rows_of(term, attempt, &is_team);
    const struct book_row *row;
    if (attempt->members.count == 0 && rows->count &&
        (!is_team || may_be_team(term, attempt, rows))) {
        EACH(row, *rows)
            list_add_once(&attempt->members, row->person);
        attempt->group = is_team ? attempt->sender->name : keep("");
    }
    struct moment time = NO_MOMENT;
    const double date = changed_at(term->book->table.path);
    const bool is_outdated = date < attempt->informed, was_resent = attempt->was_resent;
    bool is_draft = false;
    const struct person *member;
    EACH(member, attempt->members) {
        if (member->lms != term->book->lms || !(row = row_of(term, member)))
            continue;
        if (!is_outdated)
            attempt->members.items[member_at] = (void *)member_today(term, attempt, member, row);
        const struct moment own = parse_time(row->time ? row->time : "");
        if (needs_time && isnan(own.wall) && !equal(row->time, "-"))
            die("%s:%d: course.ini has a late penalty, and the time under 'Last modified "
                "(submission)' can't be read. Download the worksheet with Moodle set to English",
                term->book->table.path, row->cells->line);
        /* A member who has moved to another team now has that team's time. */
        const bool is_still = list_has(rows, row);
        time = !is_still || own.wall <= time.wall || isnan(own.wall) ? time : own;
        is_draft |= is_still && row->is_draft;
    }
    if (!isnan(time.wall))
        settle_time(term, attempt, time);
    /* An older worksheet can give an upload its time, but does not undo what a newer one has said.
     */
    if (!attempt->was_resent && (!is_outdated || was_resent))
        attempt->is_draft = is_draft;
    attempt->was_resent |= is_outdated && was_resent;
    attempt->informed = fmax(attempt->informed, date);
}

void settle_worksheet(struct term *term)
{
    if (!term->book || term->book->lms->ids != IDS_PER_ASSIGNMENT)
        return;
    EACH_ASSIGNMENT(i, term, term->wanted)
    {
        const bool needs_time =
            term->scheme->course->late_per_day > 0 && !isnan(term->scheme->assignments[i].due.wall);
        bool any_fits = false, any_own = false, given_fits = true;
        const struct download *download;
        EACH(download, term->downloads) {
            const bool fits = download->collects[i] && worksheet_fits(term, download);
            bool is_own = false;
            struct attempt *attempt;
            EACH(attempt, download->attempts) {
                const struct block *mark = pool_mark();
                is_own |= download->collects[i] && attempt->sender->lms == term->book->lms;
                if (fits && attempt->sender->lms == term->book->lms)
                    inform(term, attempt, needs_time);
                pool_release(mark);
            }
            any_own |= is_own;
            any_fits |= fits;
            given_fits &= fits || !(download->is_given && is_own);
        }
        if (any_own && !(any_fits && given_fits))
            die("%s is not the worksheet of %s: its participants' numbers, names and groups are "
                "not those of the download",
                term->book->table.path,
                *term->scheme->assignments[i].name ? term->scheme->assignments[i].name
                                                   : "this work");
    }
}
