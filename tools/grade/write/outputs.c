#include "grade/write/parts.h"

#include "common/files.h"
#include "common/process.h"
#include "grade/base/store.h"
#include "report/class.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

/* A student's line in grades.csv, which waits for the notes on copies. */
struct line_of_grades {
    const struct student *student;
    struct kept cells, total;
    struct list notes;
};

struct outputs {
    struct term *term;
    struct filling *filling;
    struct page *changes;
    json_t *before, *scores; /* by student, then by column */
    struct class_summary summary;
    struct copies copies;
    struct feedback_zips zips;
    struct answers_page answers;
    struct talks talks;
    struct list lines;
    int blanks, absent;
};

static int columns_of(const struct scheme *scheme, const struct scorecard *card,
                      struct column *columns)
{
    int count = 0;
    EACH_LESSON(n, scheme->chosen)
        columns[count++] = (struct column){
            format("lesson%d", n), card->lessons[n] ? card->lessons[n]->grade : card->total};
    for (int i = 0; i < scheme->course->assignment_count; i++) {
        const char *name = printable(scheme->assignments[i].name);
        if (scheme->assignments[i].written > 0)
            columns[count++] =
                (struct column){format("%s written", name), card->results[i].written};
        columns[count++] = (struct column){name, card->results[i].grade};
    }
    columns[count++] = (struct column){"total", card->total};
    return count;
}

static const char *grade_cells(struct outputs *outputs, const struct student *student,
                               const struct scorecard *card)
{
    struct column columns[MOST_COLUMNS];
    const int count = columns_of(outputs->term->scheme, card, columns);
    const json_t *before = json_object_get(outputs->before, student->name.text);
    json_t *scores = json_object();
    const char *cells = "";
    for (int i = 0; i < count; i++) {
        const char *grade = grade_text(columns[i].grade), *old = text_at(before, columns[i].name);
        cells = format("%s,%s", cells, grade);
        json_object_set_new(scores, columns[i].name, json_string(grade));
        if (json_object_get(before, columns[i].name) && !equal(old, grade))
            put(outputs->changes, "%s: %s was %s and is %s\n", student->name.text, columns[i].name,
                *old ? old : "blank", *grade ? grade : "blank");
    }
    json_object_set_new(outputs->scores, student->name.text, scores);
    return cells;
}

static void add_remark(struct words *notes, const char *name, const struct grade *grade)
{
    if (*grade->remark && *name)
        words_add(notes, format("%s: %s", name, grade->remark));
}

/* The instructor's notes have the remarks that the student sees, and the questions too. */
static struct words notes_on(struct outputs *outputs, const struct student *student,
                             const struct scorecard *card)
{
    struct term *term = outputs->term;
    struct words notes = {0};
    const char *confinement = NULL;
    for (int i = 0; i < term->scheme->count; i++) {
        const struct result *result = &card->results[i];
        const char *name = term->scheme->assignments[i].name, *last = "";
        EACH_LESSON(n, result->parts) {
            const char *own = text_at(result->parts[n]->verdict.evidence, "confinement");
            confinement = starts_with(own, "partial") ? own : confinement;
            add_remark(&notes, format("lesson%d", n), &result->parts[n]->grade);
        }
        add_remark(&notes, format("%s written", name), &result->written);
        add_remark(&notes, name, &result->grade);
        /* A sender without a row has one question, which is who they are. */
        const size_t count = term->has_rows && !student->stored.count ? 0 : result->questions.count;
        for (size_t k = 0; k < count; last = result->questions.items[k++]) {
            ask(&term->questions, result->questions.items[k]);
            if (!equal(result->questions.items[k], last))
                words_add(
                    &notes,
                    format("question: %s%s", first_line(result->questions.items[k]),
                           strchr(result->questions.items[k], '\n') ? " see questions.txt" : ""));
        }
        if (result->overruled)
            words_add(&notes,
                      format("question: %s see questions.txt", first_line(result->overruled)));
        if (result->overruled &&
            !(student->row && term->columns[i] && term->wanted[i])) /* or else its cell asks */
            ask(&term->questions, result->overruled);
        outputs->blanks += count > 0;
        outputs->absent += term->wanted[i] && term->collected[i] && !result->questions.count &&
                           !*grade_text(result->grade);
    }
    add_remark(&notes, "total", &card->total);
    if (confinement)
        words_add(&notes, format("confinement was %s", confinement));
    if (term->book && !student->row)
        words_add(&notes, "has no row in this gradebook");
    return notes;
}

static void add_student(struct outputs *outputs, const struct student *student,
                        const struct scorecard *card)
{
    const struct scheme *scheme = outputs->term->scheme;
    struct line_of_grades *line = lasting(sizeof *line);
    *line = (struct line_of_grades){student, keep(grade_cells(outputs, student, card)),
                                    .total = keep(grade_text(card->total))};
    const struct words notes = notes_on(outputs, student, card);
    for (size_t i = 0; i < notes.count; i++)
        list_add(&line->notes, keep(notes.items[i]).text);
    list_add(&outputs->lines, line);

    views_add_student(scheme, student, card);
    answers_add(&outputs->answers, student, card);
    talks_add(&outputs->talks, student, card);
    feedback_add(&outputs->zips, student, card);
    if (outputs->filling)
        fill_student(outputs->filling, student, card);
    if (ask_if_outdated(outputs->term, student, card) && !outputs->filling)
        unlink(join_path(scheme->out, "gradebook.csv"));
    EACH_LESSON(n, scheme->chosen) {
        if (!card->lessons[n]->attempt)
            continue;
        class_add_verdict(&outputs->summary, &card->lessons[n]->verdict);
        copies_add(&outputs->copies, student, scheme->lessons[n], card->lessons[n]);
    }
}

/* Returns how many students have a note on a copy. */
static int write_grades(struct outputs *outputs)
{
    const struct scheme *scheme = outputs->term->scheme;
    struct page *page = page_open();
    struct column columns[MOST_COLUMNS];
    const int count = columns_of(scheme, allocate(1, sizeof(struct scorecard)), columns);
    put(page, "student");
    for (int i = 0; i < count; i++)
        put(page, ",%s", csv_field(columns[i].name));
    put(page, ",id,notes\n");
    struct index copies = copies_notes(&outputs->copies, scheme);
    int flagged = 0;
    const struct line_of_grades *line;
    EACH(line, outputs->lines) {
        const struct block *mark = pool_mark();
        const struct list *own = index_at(&copies, line->student->name.text);
        struct words notes = {0};
        const char *note, *joined = "";
        EACH(note, line->notes)
            words_add(&notes, note);
        EACH(note, *own)
            words_add(&notes, note);
        for (size_t i = 0; i < notes.count; i++)
            joined = format("%s%s%s", joined, i ? " | " : "", notes.items[i]);
        put(page, "%s%s,%s,%s\n", csv_field(line->student->name.text), line->cells.text,
            csv_field(line->student->person->id.text), csv_field(joined));
        class_add_student(&outputs->summary, line->student->name.text, line->total.text, notes);
        flagged += own->count > 0;
        pool_release(mark);
    }
    write_or_die(join_path(scheme->out, "grades.csv"), page_close(page));
    return flagged;
}

static void print_start(const char *title, const char *text, const char *file)
{
    enum { MOST_LINES = 30 };
    const struct words lines = split(text, '\n');
    printf("%s", *text ? title : "");
    for (size_t i = 0; i + 1 < lines.count && i < MOST_LINES; i++)
        printf("%s\n", lines.items[i]);
    if (lines.count > MOST_LINES + 1)
        printf("(%zu more lines are in %s)\n", lines.count - 1 - MOST_LINES, file);
}

static void print_count(int count, const char *one, const char *many, const char *rest)
{
    if (count > 0)
        printf("%d %s %s\n", count, count == 1 ? one : many, rest);
}

static void print_summary(struct outputs *outputs, int flagged)
{
    const struct term *term = outputs->term;
    const size_t count = term->students.count;
    printf(
        "Graded %zu student%s. In %s are grades.csv, summary.html and each student's feedback.\n",
        count, count == 1 ? "" : "s", one_line(term->scheme->out));
    print_count(outputs->blanks, "grade is", "grades are", "blank until a question is answered.");
    print_count(outputs->absent, "grade is", "grades are", "blank because nothing was sent.");
    print_count(flagged, "student has", "students have",
                "the same code as the solution or a classmate: see the notes.");
    if (outputs->filling)
        printf(
            "Upload %s. It differs from your export in %d grade%s, which changes.txt lists.%s%s\n",
            one_line(join_path(term->scheme->out, "gradebook.csv")), outputs->filling->changed,
            outputs->filling->changed == 1 ? "" : "s", term->book->lms->upload_advice ? " " : "",
            term->book->lms->upload_advice ? term->book->lms->upload_advice : "");
    const struct words zips = feedback_close(&outputs->zips);
    for (size_t i = 0; i < zips.count; i++)
        printf("Upload %s as feedback files.\n", one_line(zips.items[i]));
    const struct words talks = talks_close(&outputs->talks);
    for (size_t i = 0; i < talks.count; i++)
        printf("For a talk with each student, print %s.\n", one_line(talks.items[i]));
}

/* The file is empty if there are none. */
static void write_questions(struct term *term)
{
    const char *text = questions_text(&term->questions);
    const struct sheet sheets[] = {term->overrides.sheet, term->map.sheet};
    for (size_t i = 0; i < COUNT_OF(sheets); i++)
        if (sheets[i].new_headings && strstr(text, sheets[i].path))
            text =
                format("\nBefore you add lines to %s, make this its row of headings:\n    %s\n%s",
                       one_line(sheets[i].path), sheets[i].new_headings, text);
    write_or_die(join_path(term->scheme->out, "questions.txt"), text + (*text == '\n'));
    const size_t count = term->questions.texts.count;
    print_start(format("\n%zu question%s, also in questions.txt. Put your answer in place of a "
                       "word in capitals, "
                       "and give the same command again.\n",
                       count, count == 1 ? "" : "s"),
                text, "questions.txt");
}

/* A gradebook or a map can change what a student is called. */
static void follow_names(json_t *before, struct term *term)
{
    json_t *renamed = json_object(), *scores;
    const char *name;
    json_object_foreach(before, name, scores) {
        const struct block *mark = pool_mark();
        const struct student *student = student_find(term, name, &(struct list){0});
        if (student)
            json_object_set(renamed, student->name.text, scores);
        pool_release(mark);
    }
    json_object_update_missing(before, renamed);
    json_decref(renamed);
}

void write_outputs(struct term *term, struct filling *filling, const char *solutions)
{
    const char *out = term->scheme->out, *scores_path = join_path(out, "scores.json");
    json_t *last = store_load(scores_path);
    struct outputs outputs = {term,
                              filling,
                              page_open(),
                              json_object_get(last, "scores"),
                              json_object(),
                              class_open(),
                              .copies = {.solutions = solutions},
                              .zips = {.term = term}};
    term->maxima = json_object();
    json_object_update(term->maxima, json_object_get(last, "maxima"));
    follow_names(outputs.before, term);
    views_begin(term, solutions);
    answers_begin(&outputs.answers, term->scheme);
    talks_begin(&outputs.talks, term);
    if (filling) {
        filling->list = page_open();
        follow_names(json_object_get(term->written, "scores"), term);
    }
    const struct student *student;
    EACH(student, term->students) {
        heed_interrupt();
        const struct block *mark = pool_mark();
        struct scorecard *card = scorecard_of(term, student);
        add_student(&outputs, student, card);
        scorecard_free(term->scheme, card);
        pool_release(mark);
    }
    const int flagged = write_grades(&outputs);
    const char *changes = page_close(outputs.changes), *cells = filling ? fill_end(filling) : "";
    answers_close(&outputs.answers);
    write_or_die(join_path(out, "summary.html"), class_close(&outputs.summary));
    write_or_die(join_path(out, "changes.txt"),
                 format("%s%s%s", changes,
                        *cells ? "\nIn gradebook.csv, against your export:\n" : "", cells));
    store_save(scores_path, json_pack("{so so}", "scores", outputs.scores, "maxima", term->maxima));
    term->maxima = NULL;
    json_decref(last);
    print_start("Grades that changed:\n", changes, "changes.txt");
    print_summary(&outputs, flagged);
    write_questions(term);
}
