/* Step 3: who sent each attempt, when, and with whom. A fact that is certain goes into the records,
 * and is not worked out again. One that is not becomes a doubt, which leaves a grade blank. */
#ifndef GRADE_SETTLE_SETTLE_H
#define GRADE_SETTLE_SETTLE_H

#include "grade/base/questions.h"
#include "grade/course/map.h"
#include "grade/course/overrides.h"
#include "grade/ledger/ledger.h"

struct doubt {
    int assignment;
    enum doubt_kind {
        DOUBT_WORK,    /* which work is theirs */
        DOUBT_ABSENCE, /* whether they really sent nothing */
        DOUBT_MARKS    /* whether a row of overrides.csv was meant for them */
    } kind;
    struct kept question;
};

struct student {
    struct kept name;            /* in grades.csv, and of their folder under students/ */
    const struct person *person; /* their newest row, or else as their first upload has them */
    const struct book_row *row;  /* in this run's gradebook; NULL if they have none there */
    struct list known_as;        /* every person who is this student */
    struct list stored; /* those of them that class.json keeps; none unless they have had a row */
    struct list attempts, overrides, doubts;
    struct list claims;    /* to be in a group: see groups.c */
    struct list downloads; /* those that would hold their work, if they had sent any */
};

struct term {
    const struct scheme *scheme;
    struct gradebook *book; /* may be NULL */
    struct overrides overrides;
    struct map map;
    struct list downloads, withdrawn;
    bool wanted[MAX_ASSIGNMENTS + 1];    /* the assignments that this run is about */
    bool collected[MAX_ASSIGNMENTS + 1]; /* those that have a download */
    bool has_lms[MAX_ASSIGNMENTS + 1];   /* and those that have one from an LMS */
    const struct book_column *columns[MAX_ASSIGNMENTS + 1]; /* each one's in `book`; or NULL */
    bool lacks_column[MAX_ASSIGNMENTS + 1];                 /* `book` should show it, and may not */
    bool is_rescore;
    bool replaces_grades; /* in the wanted columns, those that the kit did not write too */

    struct list students; /* in order of name */
    struct index index;   /* of students, under all that is known of them */
    struct index worksheet;
    bool has_rows;      /* a gradebook has been seen, now or before */
    struct list doubts; /* those of the whole class */
    struct questions questions;
    json_t *written; /* the whole of written.json: see write/gradebook.c */
    json_t *cells;   /* what gradebooks have said that the kit did not: see cells.c */
    json_t *shown;   /* the uploads that gradebooks have shown: see unseen.c */
    json_t *bases;   /* what each row of overrides.csv rests on: see basis.c */
    json_t *maxima;  /* what each score was first read against; NULL unless grades are written */
};

/* Reads `withdrawn` and `written`. */
void term_load(struct term *term);
/* Does the whole step, in memory. Exits on a download or a worksheet that is not this class's. */
void settle(struct term *term);
/* Stores what has been settled. */
void term_save(const struct term *term);
/* Whether a download is of the assignment whose worksheet this run's gradebook is. */
bool worksheet_fits(struct term *term, const struct download *download);

/* The one student whom a name, an id or an address means. Otherwise NULL, and `fitting` has those
 * whom it could mean. */
struct student *student_find(struct term *term, const char *text, struct list *fitting);
/* A text that student_find knows as this student alone, for the lines that answer questions. */
const char *student_handle(struct term *term, const struct student *student);
/* The question of a student's first doubt of that kind, or of the class's; NULL if there is none.
 */
const char *doubt_of(const struct term *term, const struct student *student, int assignment,
                     enum doubt_kind kind);
/* What overrides.csv calls an upload in one download. A row is about all its copies. */
const char *upload_name(const struct attempt *attempt);
/* The line of overrides.csv that says `answer` of an upload, such as "EX". */
const char *upload_line(struct term *term, const struct attempt *attempt, const char *answer);
/* The same for one of its lessons alone. */
const char *lesson_line(struct term *term, const struct attempt *attempt, int lesson,
                        const char *answer);

/* The line of overrides.csv with which the instructor confirms just these facts, and whether they
 * have. */
const char *confirming_line(struct term *term, const char *who, const char *item,
                            const char *facts);
bool is_confirmed(struct term *term, const char *facts);

/* What the last export with a student's cell said, unless the kit wrote it or may replace it. */
struct lms_grade {
    bool excused;
    bool is_text;          /* it holds something else, such as Exempt or B+ */
    bool is_hidden;        /* a later export has lacked the column */
    double shown, maximum; /* NaN if there is none */
};
struct lms_grade lms_grade_of(const struct term *term, const struct student *student,
                              int assignment);

/* Which of the values that the kit has put into a cell this run's export may show, oldest first. */
const char *own_values(const struct term *term, const char *key);

/* The keys under which something may be stored about a student's cell. The first is for storing. */
struct words keys_of_cell(const struct term *term, const struct student *student, int assignment);
/* Whether they had an upload in a download that was withdrawn: of that assignment or, with -1, of
 * any. */
bool had_upload(struct term *term, const struct student *student, int assignment);

/* Whether it is a folder, as of work that came by mail, for an assignment that an LMS collects.
 * Such a folder says nothing of what the LMS holds. */
bool is_beside_lms(const struct term *term, const struct download *download, int assignment);

/* The squeezed name of the team that sent an attempt; "" if it is one student's. */
const char *team_name(const struct attempt *attempt);

/* A student's uploads for an assignment, oldest first, and each once. With a lesson, they are those
 * that were read for it, for this assignment or before it moved there. They are copies, in the
 * pool. */
struct timeline {
    struct attempt *attempts;
    size_t count;
};
struct timeline timeline_of(const struct term *term, const struct student *student, int assignment,
                            int lesson);

/* When the last download was made that would hold an upload, and does not yet. The upload came
 * after that. NO_MOMENT if there is none. */
struct moment last_seen_without(const struct term *term, const struct student *student,
                                const struct attempt *upload, int assignment);

/* Stands for the first upload between `previous`, which may be NULL, and `attempt` that the LMS has
 * shown and no download holds. NULL if there is none. */
const struct attempt *unseen_before(const struct term *term, const struct student *student,
                                    int assignment, const struct attempt *attempt,
                                    const struct attempt *previous);

/* A lesson's files as they stood after one upload: each is from the last upload that had it. */
struct version {
    const struct attempt *attempt;
    const struct answer *answer; /* that upload's own */
    const char *folder;   /* NULL unless all its files are found; the verdict is FOLDER.json */
    struct words sources; /* the folders that make it up, oldest first */
    const struct attempt *draft;    /* one that some of its files are from; or NULL */
    const struct attempt *since;    /* the first upload from which the answer has been the same */
    const struct attempt *unjudged; /* the first that may have had it, in a file that was not judged
                                       or that no download holds; or NULL */
};

/* The versions that can count, oldest first: the last one, and those that keep_best lets compete.
 */
struct versions {
    struct version *items;
    size_t count;
    const struct attempt *latest; /* the last upload, which may have no answer; or NULL */
    const struct attempt *rival;  /* one with another answer that may really be the last; or NULL */
    const struct attempt *unread; /* one that was graded before the lesson came here; or NULL */
    const struct attempt *unused; /* one with unused code that no later answer replaces; or NULL */
    const struct attempt
        *unseen; /* one that no download holds, and whose answer would count; or NULL */
};
struct versions versions_of(const struct term *term, const struct student *student, int assignment,
                            int lesson);

#endif
