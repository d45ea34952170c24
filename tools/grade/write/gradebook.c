/* Every number that the kit has put into a gradebook is accounted for on each run: it is written
 * anew, blanked, or asked about. For that, written.json has the values of each cell, the purpose of
 * each column, and the grade that each student's cell stands for. */
#include "grade/write/parts.h"

#include "common/files.h"
#include "grade/base/store.h"

#include <string.h>

enum { TOTAL = -1 };

/* A member's cell, in a group whose grade the LMS may share out. */
struct team_cell {
    struct cell *cell;
    struct kept grade, title;
};

static bool is_target(const struct filling *filling, const struct book_column *column,
                      int assignment)
{
    for (int i = 0; i < filling->count; i++)
        if (filling->targets[i].column == column || filling->targets[i].assignment == assignment)
            return true;
    return false;
}

static void add_target(struct filling *filling, const struct book_column *column, int assignment)
{
    if (is_target(filling, column, assignment))
        die("%s: two assignments go to the column '%s'", filling->term->book->table.path,
            column->heading);
    filling->targets[filling->count++] = (struct target){column, assignment, true};
}

/* What a column is for. Without assignments, each choice of lessons has its own total. */
static const char *purpose_of(const struct scheme *scheme, int assignment)
{
    const char *total = "the total";
    EACH_LESSON(n, scheme->chosen)
        total = scheme->course->assignment_count ? total : format("%s %d", total, n);
    return assignment == TOTAL ? total
                               : printable(lower_case(scheme->assignments[assignment].column));
}

/* The assignment whose column has that title, or else the one that it was last filled in for. That
 * is TOTAL for the total, and MAX_ASSIGNMENTS for none. */
static int owner_of(const struct term *term, const struct book_column *column)
{
    const char *const names[] = {
        lower_case(column->title), lower_case(column->heading),
        text_at(json_object_get(term->written, "columns"), column_key(column->heading))};
    for (size_t k = 0; k < COUNT_OF(names); k++)
        for (int i = TOTAL; i < term->scheme->course->assignment_count; i++)
            if (equal(names[k], purpose_of(term->scheme, i)))
                return i;
    return MAX_ASSIGNMENTS;
}

/* An assignment's column. One that has been filled in for it comes first. NULL if it has none. */
static const struct book_column *own_column(const struct term *term, int assignment, int *count)
{
    const struct book_column *column, *found = NULL;
    EACH(column, term->book->columns)
        if (!column->refusal && owner_of(term, column) == assignment && ++*count &&
            (!found || json_object_get(json_object_get(term->written, "columns"),
                                       column_key(column->heading))))
            found = column;
    return found;
}

/* The other assignments' columns are read too, and the kit's grades in them are kept up to date. */
static void add_other_columns(struct filling *filling)
{
    struct term *term = filling->term;
    const struct course *course = term->scheme->course;
    const bool has_all = term->book->lms->ids != IDS_PER_ASSIGNMENT;
    for (int i = 0; has_all && i <= course->assignment_count; i++) {
        const int own = i < course->assignment_count ? i : TOTAL;
        int count = 0;
        const struct book_column *column = own_column(term, own, &count);
        if (is_target(filling, NULL, own))
            continue;
        const bool is_usable = column && !is_target(filling, column, own);
        if (is_usable)
            filling->targets[filling->count++] = (struct target){column, own, false};
        bool matters = course->slip_days > 0 && filling->targets[0].assignment != TOTAL;
        const char *key;
        json_t *record;
        json_object_foreach(json_object_get(term->written, "columns"), key, record) {
            matters |= equal(json_string_value(record), purpose_of(term->scheme, own));
        }
        term->lacks_column[i] = own != TOTAL && matters && (!is_usable || count > 1);
    }
    for (const struct target *each = filling->targets; each < filling->targets + filling->count;
         each++)
        if (each->assignment != TOTAL || course->assignment_count == 0)
            term->columns[course->assignment_count ? each->assignment : 0] = each->column;
}

struct filling fill_plan(struct term *term, const char *column, bool named)
{
    struct filling filling = {.term = term};
    const struct gradebook *book = term->book;
    const struct scheme *scheme = term->scheme;
    const bool *wanted = term->wanted;
    const int assignments = scheme->course->assignment_count;
    int count = 0, only = TOTAL;
    for (int i = 0; i < assignments; i++) {
        count += wanted[i];
        only = wanted[i] ? i : only;
    }
    only = count == 1 ? only : TOTAL;
    if (book->lms->ids == IDS_PER_ASSIGNMENT) {
        if (count > 1 && !column)
            die("%s could be the worksheet of several assignments: say which with --assignment, or "
                "give --column for the total",
                book->table.path);
        add_target(&filling, gradebook_column(book, column, "--column"), only);
    } else if (column || assignments == 0) {
        const struct book_column *found = gradebook_column(book, column, "--column");
        const int owner = owner_of(term, found);
        add_target(&filling, found, named ? only : owner < assignments ? owner : TOTAL);
    } else {
        for (int i = 0; i < assignments; i++) {
            const char *name = scheme->assignments[i].column;
            const struct book_column *own = own_column(term, i, &(int){0});
            if (wanted[i] && (own || !course_leaves_column(scheme->course, name)))
                add_target(&filling,
                           gradebook_column(
                               book, own && !columns_called(book, name).count ? own->heading : name,
                               "`column =` in course.ini"),
                           i);
        }
    }
    add_other_columns(&filling);
    return filling;
}

/* A cell's entry lists what the kit has put there, oldest first, since any of it may have been
 * uploaded. A blank is "-". */
static const char *written_in(const struct filling *filling, const char *key)
{
    return text_at(json_object_get(filling->term->written, "cells"), key);
}

static void remember(struct filling *filling, const char *key, const char *values)
{
    json_object_set_new(json_object_get(filling->term->written, "cells"), key,
                        json_string(trimmed(values)));
}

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

static void add_value(struct filling *filling, const char *key, const char *value)
{
    if (!ends_with(format(" %s", written_in(filling, key)), format(" %s", value)))
        remember(filling, key, format("%s %s", written_in(filling, key), value));
}

/* Once an export shows our blank, the values before it can't come back. */
static bool shows_blank(struct filling *filling, const char *key, const char *shown)
{
    const bool is_empty = !*shown || equal(shown, "-");
    if (is_empty && ends_with(written_in(filling, key), "-"))
        remember(filling, key, "-");
    return is_empty;
}

static void blank_cell(struct filling *filling, struct cell *cell, const char *key,
                       const char *where)
{
    put(filling->list, "%s: was our %s, and is now blank\n", where, one_line(cell->text));
    add_value(filling, key, "-");
    cell->changed = "";
    filling->changed++;
}

static bool may_replace(struct filling *filling, const struct entry *entry)
{
    const double shown = typed_number(entry->shown, false);
    const json_t *scores = json_object_get(filling->term->written, "scores");
    const char *since = values_since(filling->term->book->lms, written_in(filling, entry->key),
                                     entry->shown, entry->target->column->maximum);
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

/* An answer like "replace 0" is used up once the export has shown our grade in that cell. */
static bool is_released(struct filling *filling, const struct entry *entry, bool is_ours)
{
    const struct override *row;
    EACH(row, entry->student->overrides) {
        const char *key = format("%s replaced %g", entry->key, row->replaces);
        if (isnan(row->replaces) ||
            (row->item.kind == ITEM_ASSIGNMENT ? row->item.number : TOTAL) !=
                entry->target->assignment)
            continue;
        if (row->replaces == typed_number(entry->shown, false) && !*written_in(filling, key))
            return true;
        if (is_ours)
            remember(filling, key, "yes");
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
    if (!*text || equal(text, entry->shown) ||
        typed_number(text, false) == typed_number(entry->shown, false))
        return *text;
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

/* A student's cell keeps its values when their user name changes. */
static const char *key_for(struct filling *filling, const struct student *student,
                           const char *heading)
{
    const char *key = cell_key(heading, student->row->person->id.text);
    const struct person *row;
    EACH(row, student->stored)
        if (row->is_row && row->lms->has_school_id && !*written_in(filling, key) &&
            *written_in(filling, cell_key(heading, row->id.text)))
            remember(filling, key, written_in(filling, cell_key(heading, row->id.text)));
    return key;
}

static struct words keys_of_grade(const struct term *term, const struct student *student,
                                  int assignment)
{
    struct words total = {0};
    words_add(&total,
              printable(format("%s|%s", purpose_of(term->scheme, TOTAL), student->name.text)));
    return assignment == TOTAL ? total : keys_of_cell(term, student, assignment);
}

static const char *share_text(struct grade grade)
{
    return grade.excused ? "EX"
                         : format("%s of %g", number_in_grades(grade.score), grade.max_score);
}

/* With NULL, the LMS holds no grade of the kit's for them. */
static void note_grade(struct term *term, const struct student *student, int assignment,
                       const char *grade)
{
    json_t *grades = json_object_get(term->written, "grades");
    const struct words keys = keys_of_grade(term, student, assignment);
    for (size_t k = 0; k < keys.count; k++)
        json_object_del(grades, keys.items[k]);
    if (grade && keys.count)
        json_object_set_new(grades, keys.items[0], json_string(grade));
}

bool ask_if_outdated(struct term *term, const struct student *student, const struct scorecard *card)
{
    bool any = false;
    for (int i = TOTAL; i < term->scheme->course->assignment_count; i++) {
        const struct grade grade = i == TOTAL ? card->total : card->results[i].grade;
        const char *name = i == TOTAL ? "The total" : term->scheme->assignments[i].name;
        const struct words keys = keys_of_grade(term, student, i);
        for (size_t k = 0; k < keys.count && !grade.excused; k++) {
            const char *old = text_at(json_object_get(term->written, "grades"), keys.items[k]);
            if (!*old || equal(old, share_text(grade)) ||
                (i != TOTAL && student->row && term->columns[i]) ||
                course_leaves_column(term->scheme->course,
                                     i == TOTAL ? name : term->scheme->assignments[i].column))
                continue;
            any = true;
            ask(&term->questions,
                format("%s: grades have changed since they went into a gradebook, and this run has "
                       "no export with their cells. "
                       "Give one with --rescore %s --gradebook FILE. Or excuse in %s those who "
                       "have left:\n%s: was %s",
                       one_line(name),
                       i == TOTAL ? "--column NAME" : format("--assignment '%s'", one_line(name)),
                       term->overrides.sheet.path, student->name.text, old));
        }
    }
    return any;
}

/* The kit's grades in a column that nothing goes to any more are blanked. If the export lacks that
 * column, they may still be in the LMS. */
static void clear_former_columns(struct filling *filling, const struct student *student)
{
    struct term *term = filling->term;
    const struct course *course = term->scheme->course;
    const struct lms *lms = term->book->lms;
    const char *name;
    json_t *purpose;
    json_object_foreach(json_object_get(term->written, "columns"), name, purpose) {
        const struct book_column *column = NULL, *each;
        EACH(each, term->book->columns)
            column = equal(column_key(each->heading), name) ? each : column;
        const char *key = key_for(filling, student, name),
                   *title = column ? one_line(column->title) : name,
                   *text = column ? cell_text(student->row->cells, column->index) : "?",
                   *use = json_string_value(purpose);
        bool is_in_use =
            column ? is_target(filling, column, MAX_ASSIGNMENTS) : lms->ids == IDS_PER_ASSIGNMENT;
        for (int i = 0; i < course->assignment_count && !column; i++)
            is_in_use |= term->lacks_column[i] && equal(use, purpose_of(term->scheme, i));
        text = lms->bare_grade ? lms->bare_grade(text) : text;
        if (is_in_use || !*written_in(filling, key) || course_leaves_column(course, title) ||
            (!course->assignment_count && !equal(use, "nothing") &&
             !equal(use, purpose_of(term->scheme, TOTAL))))
            continue;
        if (column)
            json_string_set(purpose, "nothing");
        if (shows_blank(filling, key, text) || equal(written_in(filling, key), "-"))
            continue;
        if (column && values_since(lms, written_in(filling, key), text, column->maximum))
            blank_cell(filling, &student->row->cells->cells[column->index], key,
                       format("%s, %s", student->name.text, title));
        ask(&term->questions,
            format("The kit wrote grades into the column '%s', %s. If they may stay, or the column "
                   "is gone, put this under [course] in %s:%s",
                   title,
                   column ? "and nothing goes there now. Upload gradebook.csv, which blanks those "
                            "that are unchanged, and clear the rest"
                          : "which the export lacks. Give an export with it",
                   course->path, leave_column_line(course, title)));
    }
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
                       is_filled ? share_text(grade) : NULL);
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
