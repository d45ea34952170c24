/* Puts each student's grades into the cells of an export, where those are free or hold the kit's.
 */
#include "grade/write/filling.h"

#include "common/files.h"
#include "grade/base/store.h"

#include <string.h>

/* A member's cell, in a group whose grade the LMS may share out. */
struct team_cell {
    struct cell *cell;
    struct kept grade, title;
};

/* One grade on its way into one cell. */
struct entry {
    const struct target *target;
    const struct student *student;
    struct cell *cell;
    const char *key, *where, *name; /* the name is that of its column in grades.csv */
    const char *shown, *text;       /* what the export has, and what the kit has */
    double scale;
    bool is_deducted; /* the LMS has taken its own late penalty off what it shows */
};

static bool may_replace(struct filling *filling, const struct entry *entry)
{
    const double shown = typed_number(entry->shown, false);
    const json_t *scores = json_object_get(filling->term->written, "scores");
    const char *since =
        values_since(filling->term->book->lms, own_values(filling->term, entry->key), entry->shown,
                     entry->target->column->maximum);
    if (since) /* the values before the one that is shown can't come back */
        remember(filling, entry->key, since);
    /* Where a cell has no entry, the scores of a folder's earlier life may stand for one. */
    return since || (!*written_in(filling, entry->key) &&
                     fabs(typed_number(text_at(json_object_get(scores, entry->student->name.text),
                                               entry->name),
                                       false) *
                              entry->scale -
                          shown) < 0.006 * (1 + entry->scale));
}

/* Each row like "replace 0" is used up by one export, which the kit writes over or which shows the
 * kit's grade. The dates of those exports are stored. */
static bool is_released(struct filling *filling, const struct entry *entry, bool is_ours)
{
    const char *date = format("%.17g", changed_at(filling->term->book->table.path));
    const struct override *row;
    struct words values = {0};
    EACH(row, entry->student->overrides) {
        if (isnan(row->replaces) ||
            (row->item.kind == ITEM_ASSIGNMENT ? row->item.number : TOTAL) !=
                entry->target->assignment)
            continue;
        const char *key = format("%s replaced %g", entry->key, row->replaces),
                   *uses = written_in(filling, key);
        size_t like_rows = 0;
        for (size_t k = 0; k < values.count; k++)
            like_rows += equal(values.items[k], key);
        words_add(&values, key);
        const bool fits = row->replaces == typed_number(entry->shown, false),
                   is_new = words_of(uses).count <= like_rows;
        if (is_new && (is_ours || (fits && *entry->text)))
            remember(filling, key, format("%s %s", uses, date));
        if (fits && (is_new || has_word(uses, date)))
            return true;
    }
    return false;
}

static void keep_foreign(struct filling *filling, const struct entry *entry, double max_score)
{
    struct term *term = filling->term;
    const struct sheet *sheet = &term->overrides.sheet;
    const struct lms *lms = term->book->lms;
    const char *who = student_handle(term, entry->student),
               *item = entry->target->assignment == TOTAL ? "" : entry->name;
    const double shown = typed_number(entry->shown, false);
    put(filling->list, "%s: keeps %s, which the kit did not write; the kit has %s\n", entry->where,
        one_line(entry->cell->text), *entry->text ? entry->text : "none");
    if (isnan(shown))
        return;
    ask(&term->questions,
        format("%s: the export has grades that the kit did not write%s, and they stay. "
               "--replace-grades replaces all. "
               "Or add one line for each student to %s, to replace their grade or to make the "
               "feedback agree with it:%s%s",
               one_line(entry->target->column->title),
               lms->own_grades ? format(" (%s)", lms->own_grades) : "", sheet->path,
               SHEET_LINE(sheet, who, item, format("replace %.10g", shown)),
               *item && shown / entry->scale <= max_score
                   ? SHEET_LINE(sheet, who, item, format("%.10g", shown / entry->scale))
                   : ""));
}

/* Returns whether the cell now has our grade. */
static bool fill_cell(struct filling *filling, const struct entry *entry, struct grade grade)
{
    const struct gradebook *book = filling->term->book;
    const bool is_empty = shows_blank(filling, entry->key, entry->shown),
               is_ours = !is_empty && may_replace(filling, entry);
    const bool is_free = is_released(filling, entry, is_ours) || is_empty || is_ours ||
                         (filling->term->replaces_grades && entry->target->is_chosen);
    const char *text = entry->text, *written = written_in(filling, entry->key);
    if (grade.excused && !*text)
        put(filling->list, "%s: is excused, which %s takes only by hand\n", entry->where,
            book->lms->name);
    if (grade.excused && !*text && is_ours)
        ask(&filling->term->questions,
            format("%s: is excused, but %s still has the kit's %s. Excuse them there by hand.",
                   entry->where, book->lms->name, entry->shown));
    /* A number for which the kit now has no grade may rest on work that no longer counts. */
    const bool is_left_over =
        !*text && !is_empty &&
        (is_ours ||
         (!isnan(typed_number(entry->shown, false)) && !grade.excused &&
          (*written || had_upload(filling->term, entry->student, entry->target->assignment))));
    if (is_left_over && is_free)
        blank_cell(filling, entry->cell, entry->key, entry->where);
    else if (is_left_over)
        keep_foreign(filling, entry, grade.max_score);
    if (is_left_over && is_free && book->lms->skips_blanks && !grade.excused)
        ask(&filling->term->questions,
            format("%s: %s passes over a blank, so it keeps these grades, which no longer hold. "
                   "Unless another answer gives a new grade, clear each there by hand, with its "
                   "comment, and export again:\n%s: %s",
                   one_line(entry->name), book->lms->name, entry->student->name.text,
                   entry->shown));
    if (!*text)
        return false;
    if (equal(text, entry->shown) ||
        typed_number(text, false) == typed_number(entry->shown, false)) {
        if (has_word(written, text)) /* the kit is back at an earlier value */
            add_value(filling, entry->key, text);
        return true;
    }
    /* A cell that still shows what we wrote over has not had our grade yet. */
    const char *over = format("%s over", entry->key);
    if (entry->is_deducted && !equal(written_in(filling, over), entry->shown) &&
        ends_with(format(" %s", written), format(" %s", text)) &&
        typed_number(entry->shown, false) < typed_number(text, false)) {
        put(filling->list, "%s: keeps %s, taken to be our %s less %s's own penalty\n", entry->where,
            entry->shown, text, book->lms->name);
        return true;
    }
    if (entry->student->row->is_locked) {
        ask(&filling->term->questions,
            format("%s: the grade is locked or overridden in %s, which would skip the kit's %s. "
                   "Unlock it there, and export again.",
                   entry->where, book->lms->name, text));
        return false;
    }
    if (!is_free || (!is_ours && has_word("ex n/a", lower_case(entry->shown)))) {
        keep_foreign(filling, entry, grade.max_score);
        return false;
    }
    put(filling->list, "%s: was %s and is %s\n", entry->where,
        *entry->cell->text ? one_line(entry->cell->text) : "blank", text);
    filling->changed++;
    add_value(filling, entry->key, text);
    if (entry->is_deducted)
        remember(filling, over, entry->shown);
    const char *maximum = entry->target->column->maximum;
    const bool has_comma = (strchr(maximum, ',') && !strchr(strchr(maximum, ','), '.')) ||
                           (book->table.delimiter == ';' && !strchr(maximum, '.'));
    entry->cell->changed = keep(has_comma ? replace_all(text, ".", ",") : text).text;
    return true;
}

/* The LMS may give our HTML back in another spelling, so only its words are compared. */
static const char *comment_mark(const char *html)
{
    uint64_t hash = HASH_START;
    for (const char *at = html; *at; at++) {
        const char *end = *at == '<'   ? strchr(at, '>')
                          : *at == '&' ? at + strspn(at, "&#abcdefghijklmnopqrstuvwxyz0123456789")
                                       : NULL;
        if (end && (*end == '>' || *end == ';'))
            at = end;
        else if (strchr("abcdefghijklmnopqrstuvwxyz0123456789", *at))
            hash = hash_bytes(hash, at, 1);
    }
    return format("%llx", (unsigned long long)hash);
}

static void fill_comment(struct filling *filling, const struct student *student,
                         const char *comment)
{
    const struct gradebook *book = filling->term->book;
    if (book->comments >= student->row->cells->count || book->comments == book->header->count)
        return;
    struct cell *cell = &student->row->cells->cells[book->comments];
    const char *key = cell_key("comments", student->row->person->id.text),
               *written = written_in(filling, key);
    if (equal(comment_mark(cell->text), comment_mark(comment)))
        return;
    if (*cell->text && !has_word(written, comment_mark(cell->text))) {
        put(filling->list, "%s, comment: keeps one that the kit did not write\n",
            student->name.text);
        return;
    }
    put(filling->list, "%s, comment: is filled in\n", student->name.text);
    if (!has_word(written, comment_mark(comment)))
        remember(filling, key, format("%s %s", written, comment_mark(comment)));
    cell->changed = keep(comment).text;
}

static void note_team(struct filling *filling, const struct entry *entry,
                      const struct attempt *latest)
{
    if (!latest || !*latest->group.text || !latest->sender->lms->names_groups_by_uploader ||
        filling->term->scheme->course->grades_individually > 0)
        return;
    struct list *cells =
        index_at(&filling->by_team, format("%s %s", entry->name, latest->group.text));
    struct team_cell *own = lasting(sizeof *own);
    *own = (struct team_cell){entry->cell, keep(entry->text), keep(one_line(entry->name))};
    if (cells->count == 0)
        list_add(&filling->teams, cells);
    list_add(cells, own);
}

void fill_student(struct filling *filling, const struct student *student,
                  const struct scorecard *card)
{
    const struct scheme *scheme = filling->term->scheme;
    const struct lms *lms = filling->term->book->lms;
    for (const struct target *target = filling->targets;
         student->row && target < filling->targets + filling->count; target++) {
        const struct result *result =
            target->assignment == TOTAL ? NULL : &card->results[target->assignment];
        const struct grade grade =
            target->assignment == TOTAL ? card->total : card->results[target->assignment].grade;
        const struct row *row = student->row->cells;
        const char *key = key_for(filling, student, target->column->heading);
        /* Another assignment's cell changes only if it may hold a grade of the kit's. */
        const bool is_known =
            *written_in(filling, key) || had_upload(filling->term, student, target->assignment);
        if (!target->is_chosen &&
            (!is_known || shows_blank(filling, key, cell_text(row, target->column->index)) ||
             (result && result->overruled && !filling->term->lacks_column[target->assignment])))
            continue;
        json_object_set_new(json_object_get(filling->term->written, "columns"),
                            column_key(target->column->heading),
                            json_string(purpose_of(scheme, target->assignment)));
        if (target->column->index >= row->count)
            die("%s:%d has too few cells", filling->term->book->table.path, row->line);
        struct cell *cell = &row->cells[target->column->index];
        const double maximum = typed_number(target->column->maximum, false);
        const double scale = maximum > 0 ? maximum / grade.max_score : 1;
        const bool is_capped = lms->refuses_above_maximum && grade.score * scale > maximum + 1e-9;
        const struct entry entry = {
            target,
            student,
            cell,
            key,
            format("%s, %s", student->name.text, one_line(target->column->title)),
            result ? scheme->assignments[target->assignment].name : "total",
            lms->bare_grade ? lms->bare_grade(cell->text) : cell->text,
            grade.excused && lms->takes_excused
                ? "EX"
                : number_in_grades(is_capped ? maximum : grade.score * scale),
            scale,
            result && result->latest && result->latest->late &&
                scheme->course->late_mark_days == 0};
        if (is_capped)
            put(filling->list, "%s: gets the most that %s takes\n", entry.where, lms->name);
        const bool is_filled = fill_cell(filling, &entry, grade);
        if (is_filled || !cell->changed || !lms->skips_blanks)
            note_grade(filling->term, student, target->assignment,
                       is_filled ? grade_record(grade) : NULL);
        if (is_filled)
            fill_comment(filling, student, feedback_comment(scheme, card, target->assignment));
        note_team(filling, &entry, result ? result->latest : NULL);
    }
    if (student->row)
        clear_former_columns(filling, student);
}

/* Canvas saves one member's grade for the whole group, unless it has been told otherwise. */
static void hold_back_uneven(struct filling *filling, const struct list *cells)
{
    const struct team_cell *own, *first = cells->items[0];
    bool is_even = true;
    EACH(own, *cells)
        is_even &= equal(own->grade.text, first->grade.text);
    if (is_even)
        return;
    EACH(own, *cells)
        own->cell->changed = own->cell->changed ? "" : NULL;
    put(filling->list, "%s: a group whose members' grades differ is left blank after all\n",
        first->title.text);
    ask(&filling->term->questions,
        format("%s: members of one group have different grades, and %s would give all of them one. "
               "Turn on grading "
               "each student individually in the assignment's settings, and then add this under "
               "[course] in %s:\ncanvas_grades_individually = yes",
               first->title.text, filling->term->book->lms->name,
               filling->term->scheme->course->path));
}

const char *fill_end(struct filling *filling)
{
    const struct list *cells;
    EACH(cells, filling->teams)
        hold_back_uneven(filling, cells);
    store_save(join_path(filling->term->scheme->out, "written.json"), filling->term->written);
    write_or_die(join_path(filling->term->scheme->out, "gradebook.csv"),
                 table_text(&filling->term->book->table));
    return page_close(filling->list);
}
