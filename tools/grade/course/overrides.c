#include "grade/course/overrides.h"

#include "grade/base/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { STUDENT, ITEM, SCORE, BONUS, DUE, EXTRA_DAYS, NOTE, COLUMNS };
static const char *const HEADINGS[COLUMNS] = {"student", "item",       "score",       "bonus",
                                              "due",     "extra_days", "note|comment"};

static struct item_of_course read_item(const struct course *course, const char *text,
                                       const char *where)
{
    if (!*text)
        return (struct item_of_course){ITEM_EVERYTHING, 0};
    if (course_assignment(course, text) >= 0)
        return (struct item_of_course){ITEM_ASSIGNMENT, course_assignment(course, text)};
    if (starts_with(lower_case(text), "upload "))
        return (struct item_of_course){ITEM_UPLOAD, 0};
    for (int i = 0; i < course->assignment_count; i++) {
        const struct assignment *assignment = &course->assignments[i];
        if (!equal(squeezed(text), format("%swritten", squeezed(assignment->name))))
            continue;
        if (assignment->written == 0)
            die("%s: %s has no written part: give it a line like `written = 20` in course.ini",
                where, assignment->name);
        return (struct item_of_course){ITEM_WRITTEN, i};
    }
    const char *digits = strncasecmp(text, "lesson", 6) == 0 ? trimmed(text + 6) : text;
    long long number;
    if (!parse_whole(digits, 1, MAX_LESSON, &number) ||
        lessons_parse(digits, (bool[MAX_LESSON + 1]){false}))
        die("%s: '%s' is not a lesson like lesson4, an assignment of course.ini, or its written "
            "part like 'Lab 1 written'",
            where, text);
    return (struct item_of_course){ITEM_LESSON, (int)number};
}

/* Reads "2 days late" and "replace 0", which answer questions. False for any other score. */
static bool read_answer(struct override *override, const char *const *cells)
{
    const struct words words = words_of(lower_case(cells[SCORE]));
    if (words.count == 3 && equal(words.items[2], "late") && has_word("day days", words.items[1]))
        override->days_late = typed_number(words.items[0], false);
    if (override->item.kind == ITEM_UPLOAD) {
        const struct words name = words_of(lower_case(cells[ITEM]));
        override->upload = name.items[1];
        if (name.count > 2)
            override->item.number = starts_with(name.items[2], "lesson")
                                        ? (int)strtol(name.items[2] + strlen("lesson"), NULL, 10)
                                        : -1;
        override->excused = words.count == 1 && has_word("ex excused", words.items[0]);
        override->counts = equal(lower_case(cells[SCORE]), "counts");
        override->after =
            words.count == 2 && equal(words.items[0], "after") ? words.items[1] : NULL;
        if (name.count > 2 && !(override->item.number > 0 && override->days_late >= 0))
            die("%s: only a lesson may follow an upload, like 'upload 3f344e11fefc lesson4', and "
                "it takes a score like '2 days late'",
                override->where);
        if (!(override->excused || override->counts || override->after ||
              override->days_late >= 0) ||
            *cells[BONUS])
            die("%s: an upload takes EX, counts, 'after UPLOAD', or a score like '2 days late', "
                "not '%s'",
                override->where, cells[SCORE]);
        return true;
    }
    if (words.count == 2 && equal(words.items[0], "replace") && !*cells[BONUS])
        override->replaces = typed_number(words.items[1], false);
    return !isnan(override->replaces) ||
           ((override->item.kind == ITEM_WRITTEN || override->item.kind == ITEM_LESSON) &&
            override->days_late >= 0 && !*cells[BONUS]);
}

static void read_marks(struct override *override, const char *const *cells)
{
    const char *score = cells[SCORE], *where = override->where;
    const bool is_bonus = *score == '+' || *score == '-';
    override->excused = has_word("ex excused", lower_case(score));
    override->in_percent = ends_with(score, "%");
    override->score = is_bonus ? NAN : typed_number(score, true);
    override->bonus = typed_number(is_bonus ? score : cells[BONUS], false);
    if (*score && !override->excused && isnan(is_bonus ? override->bonus : override->score))
        die("%s: the score must be like 7.5, 85%%, +2 or EX, not '%s'", where, score);
    if (*cells[BONUS] && (is_bonus || isnan(override->bonus)))
        die("%s: the bonus must be one number, not '%s'", where, cells[BONUS]);
    if ((*score || *cells[BONUS]) && override->item.kind == ITEM_EVERYTHING)
        die("%s: a score needs an item: a lesson or an assignment", where);
}

static void read_extension(struct override *override, const char *const *cells)
{
    const char *where = override->where;
    override->due = parse_time(cells[DUE]);
    override->extra_days = typed_number(cells[EXTRA_DAYS], false);
    if (*cells[DUE] && isnan(override->due.wall))
        die("%s: due must be a time that can be read in one way only, like 2026-10-01 23:59 or "
            "1 Oct 2026, not '%s'",
            where, cells[DUE]);
    if (*cells[EXTRA_DAYS] && !(override->extra_days >= 0))
        die("%s: extra_days must be a number, not '%s'", where, cells[EXTRA_DAYS]);
    if ((*cells[DUE] || *cells[EXTRA_DAYS]) && override->item.kind != ITEM_EVERYTHING &&
        override->item.kind != ITEM_ASSIGNMENT)
        die("%s: an extension is for an assignment, or with no item for all, not for a part of one",
            where);
}

static bool is_figure(const char *text)
{
    return !isnan(typed_number(text, true)) || !isnan(parse_time(text).wall) ||
           equal(lower_case(text), "ex");
}

/* A comma may have cut a number in two, and a figure may stand where nothing reads it. */
static const char *doubt_of_figures(const struct sheet *sheet, const struct row *row,
                                    bool only_comments)
{
    static struct pattern whole = {.text = "^[-+]?[0-9]+$"},
                          decimals = {.text = "^[0-9]{1,2}( ?%| days?.*)?$"};
    for (size_t i = 0; i < row->count; i++) {
        const char *text = cell_text(row, i), *next = cell_text(row, i + 1);
        bool is_read = false;
        for (int k = 0; k < NOTE; k++)
            is_read |= sheet->columns[k] == i;
        if (!is_read && only_comments && is_figure(text))
            return format("its only figure is under '%s', where it changes no grade. Put it under "
                          "score, bonus, due or extra_days.",
                          cell_text(sheet->header, i));
        if (is_read && i != sheet->columns[STUDENT] && i != sheet->columns[ITEM] &&
            sheet->delimiter == ',' && pattern_find(&whole, text, &(struct match){0}) &&
            pattern_find(&decimals, next, &(struct match){0}))
            return format("'%s,%s' may be one number or two. Write %s.%s for one. For two, give "
                          "each a row of its own.",
                          text, next, text, next);
    }
    return NULL;
}

/* In a row that lacks commas, a number may have been meant for a column further right. */
static const char *doubt_of_short_row(const struct sheet *sheet, const struct row *row,
                                      const struct override *override)
{
    static const int figures[] = {SCORE, BONUS, EXTRA_DAYS};
    const size_t count = COUNT_OF(figures) - (override->item.kind != ITEM_ASSIGNMENT);
    const char *lines = "";
    for (const int *from = figures; from < figures + count; from++)
        for (const int *to = figures; to < figures + count; to++) {
            const char *text = override->cells[*from], *cells[COUNT_OF(override->cells)];
            const size_t own = sheet->columns[*from], other = sheet->columns[*to];
            if (!sheet_has(sheet, *to) || other <= own || *override->cells[*to] ||
                row->count + (other - own) > sheet->header->count || *text == '+' ||
                !(typed_number(text, false) > 0))
                continue;
            memcpy(cells, override->cells, sizeof cells);
            cells[*from] = "";
            cells[*to] = text;
            lines = format("%s%s", lines, sheet_line(sheet, cells));
        }
    return *lines ? format("it has fewer cells than there are headings, so its number may be in "
                           "the wrong column. Replace it with one of these:%s%s",
                           sheet_line(sheet, override->cells), lines)
                  : NULL;
}

static const struct override NOTHING = {.score = NAN,
                                        .bonus = 0,
                                        .extra_days = NAN,
                                        .due = {NAN, NAN},
                                        .note = "",
                                        .days_late = NAN,
                                        .replaces = NAN};

struct overrides overrides_read(const char *path, const struct course *course)
{
    struct overrides all = {.sheet = sheet_read(path, HEADINGS, COLUMNS, SCORE + 1)};
    if (all.sheet.header->count == 0) /* a new file starts like the guide's */
        all.sheet.new_headings = "student,item,score,extra_days,note";
    for (const struct row *row = all.sheet.first; row != all.sheet.end; row++) {
        struct override *override = allocate(1, sizeof *override);
        *override = NOTHING;
        const char **cells = override->cells;
        sheet_cells(&all.sheet, row, cells);
        override->who = one_line(cells[STUDENT]);
        override->where = format("%s:%d", path, row->line);
        override->item = read_item(course, cells[ITEM], override->where);
        if (!*override->who)
            die("%s names no student", override->where);
        const struct words words = words_of(lower_case(cells[SCORE]));
        if (words.count == 2 && equal(words.items[0], "confirmed")) {
            index_is_new(&all.confirmed, words.items[1]);
            continue;
        }
        const bool is_answer = read_answer(override, cells);
        if (!is_answer)
            read_marks(override, cells);
        read_extension(override, cells);
        /* The reason for an extension or an answer is private. */
        const bool marks = !is_answer && (*cells[SCORE] || *cells[BONUS]);
        const bool only_comments = !*cells[SCORE] && !marks && !override_extends(override);
        override->note = marks || only_comments ? cells[NOTE] : "";
        override->doubt = doubt_of_figures(&all.sheet, row, only_comments);
        if (!override->doubt)
            override->doubt = doubt_of_short_row(&all.sheet, row, override);
        list_add(&all.rows, override);
    }
    return all;
}

static bool is_same_item(struct item_of_course a, struct item_of_course b)
{
    return a.kind == b.kind && a.number == b.number;
}

bool override_sets_score(const struct override *override)
{
    return override->excused || !isnan(override->score);
}

bool override_extends(const struct override *override)
{
    return !isnan(override->due.wall) || !isnan(override->extra_days);
}

bool overrides_clash(const struct override *a, const struct override *b)
{
    return is_same_item(a->item, b->item) && ((override_sets_score(a) && override_sets_score(b)) ||
                                              (override_extends(a) && override_extends(b)) ||
                                              (a->days_late >= 0 && b->days_late >= 0));
}

struct override overrides_for(const struct list *own, struct item_of_course item)
{
    struct override sum = NOTHING;
    const struct override *row;
    EACH(row, *own) {
        if (!is_same_item(row->item, item))
            continue;
        if (override_sets_score(row)) {
            sum.where = row->where;
            memcpy(sum.cells, row->cells, sizeof sum.cells);
            sum.score = row->score;
            sum.in_percent = row->in_percent;
            sum.excused = row->excused;
        }
        sum.days_late = fmax(sum.days_late, row->days_late);
        sum.bonus += isnan(row->bonus) ? 0 : row->bonus;
        sum.note = format("%s%s%s", sum.note, *sum.note && *row->note ? "; " : "", row->note);
    }
    return sum;
}
