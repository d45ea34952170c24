/* All that differs from one LMS to the next. Each has a file here that fills in a struct lms, and a
 * place in the list in lms.c. */
#ifndef GRADE_LMS_LMS_H
#define GRADE_LMS_LMS_H

#include "common/json.h"
#include "grade/base/list.h"
#include "grade/base/names.h"
#include "grade/base/table.h"
#include "grade/base/times.h"

/* What a download or a gradebook says of one student or group. Text that is not known is "". */
struct person {
    const struct lms *lms;
    struct kept id;        /* tells people apart within that LMS */
    struct kept name;      /* what to call them */
    struct kept full_name; /* where `name` is only a user name */
    struct kept email, section;
    struct list logins; /* a gradebook's other ids for them */
    struct moment due;  /* the LMS's own deadline for them */
    /* Where it only says how late they were, its deadline lies between these. There is no second
     * if they were on time. */
    struct moment due_from, due_to;
    struct kept gone; /* of an attempt's member: how a worksheet contradicts that upload; or NULL */
    bool is_row;      /* of a gradebook */
};

struct person *person_new(const struct lms *lms, const char *id, const char *name,
                          const char *email);
struct person *person_from_json(const json_t *json);
json_t *person_to_json(const struct person *person);
/* The same for all records of one id in one LMS. */
const char *person_key(const struct person *person);
/* "" if only a user name or a folder's name is known. */
const char *real_name(const struct person *person);

/* What the path of a file in a download says. */
struct origin {
    const char *id, *name; /* the sender's */
    const char *inner;     /* the path within their upload */
    const char *feedback;  /* a name under which the LMS takes feedback on it; or "" */
    const char *slot;      /* where files come one by one, the name that this was sent under */
    const char *title;     /* the LMS's name or number for the assignment; or "" */
    double rank;           /* a number that grows with each upload; 0 if there is none */
    int repeats;           /* how many files the sender had sent under that name before */
    struct moment submitted;
    bool late;
};
#define NO_ORIGIN                                                                                  \
    ((struct origin){.inner = "", .feedback = "", .slot = "", .title = "", .submitted = {NAN, NAN}})

/* What a download's own records say of the uploads with one origin's id. */
struct authors {
    const struct person *sender;
    struct list members; /* persons, if the sender is a group */
    struct moment submitted;
    struct kept
        history; /* the times of their other uploads, a line each; NULL if it does not say */
};

/* What the receipt of one upload says. */
struct receipt {
    struct kept time;  /* as it is written, perhaps with a zone; or "" */
    struct kept typed; /* the student's text entry and comments; or NULL */
    int files;         /* how many it lists */
    bool is_draft, has_code;
};

struct book_row {
    const struct row *cells;
    struct person *person;
    struct words groups; /* cells that may hold their group's name */
    const char *time; /* of their last upload, as it is written; NULL if there is no such column */
    bool has_sent, is_locked;
    bool is_draft; /* its status is not that of submitted work */
};

struct book_column {
    size_t index;
    const char *heading, *title;
    const char *maximum; /* as it is written; "" where the file does not say */
    const char *refusal; /* why it can't take points; NULL if it can */
};

/* An instructor's export. */
struct gradebook {
    struct table table;
    const struct lms *lms;
    const struct row *header, *end;
    struct list rows, columns;
    size_t comments;          /* the column for them; the header's count if there is none */
    const char *grade_column; /* the value of --column, or NULL */
};

struct lms {
    const char *name;

    /* Downloads. The first returns false for a path that does not have this LMS's shape. */
    bool (*read_path)(const char *path, struct origin *origin);
    const char *own_file; /* one that it adds to a download; or NULL */
    bool needs_own_file;
    bool (*is_record)(const char *path); /* NULL if it adds no file that we read */
    /* `listed` gets the folder of each upload that the record names. */
    void (*read_record)(const char *path, const char *copy, struct index *authors,
                        struct list *listed);
    struct receipt (*read_receipt)(const char *text);    /* NULL unless its records are receipts */
    const char *(*refusal)(const struct person *sender); /* why no gradebook can have them */
    /* A login also means something in other systems. A number for each assignment goes with a
     * gradebook for that assignment alone, a worksheet, which has the times and the groups. */
    enum { IDS_NONE, IDS_LOGINS, IDS_NUMBERS, IDS_PER_ASSIGNMENT } ids;
    enum { TIMES_NONE, TIMES_GIVEN, TIMES_ONLY_LATE } times;
    bool has_page_of_comments;     /* as its own file */
    bool has_all_attempts;         /* a download has a student's earlier uploads too */
    bool names_groups_by_uploader; /* a group's upload has one member's id */
    bool hides_groups;             /* a group's upload looks like one member's own */
    bool drops_earlier_uploads;    /* a file that was not sent again is not in the download */

    /* Gradebooks. The first returns false for a table that does not have this LMS's shape. */
    bool (*read_gradebook)(struct gradebook *book);
    const char *(*bare_grade)(const char *cell); /* without a status; NULL if cells have none */
    bool has_school_id; /* a row's last login, which outlives a change of user name */
    bool rows_have_other_ids, takes_excused, refuses_above_maximum, rounds_exports, skips_blanks;
    const char *own_grades;    /* how it comes to write grades by itself; or NULL */
    const char *upload_advice; /* or NULL */
};

extern const struct lms CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE, GRADESCOPE;
/* A folder for each student; a hosted grader's one upload; a file that nothing assigns to anyone.
 */
extern const struct lms FOLDERS, SINGLE, STRAY;
/* Those that a download or an export can be from, in the order in which to try them. Ends with
 * NULL. */
extern const struct lms *const ALL_LMS[];

/* Exits on a file whose shape is not certain. */
struct gradebook *gradebook_read(const char *path, const char *grade_column);
/* The columns with that title or heading or, with NULL, all. */
struct list columns_called(const struct gradebook *book, const char *wanted);
/* The same, but it exits unless there is exactly one and it takes points. `advice` says how to name
 * it. */
const struct book_column *gradebook_column(const struct gradebook *book, const char *wanted,
                                           const char *advice);
/* Names a column: by its number where the heading has one, which survives a change of title, and
 * otherwise by the heading without Brightspace's settings. */
const char *column_key(const char *heading);
/* Names one student's cell. */
const char *cell_key(const char *heading, const char *id);
/* `written` lists what the kit has put in a cell, oldest first. Returns those from the one that the
 * export shows, at its precision; NULL if it shows none of them. */
const char *values_since(const struct lms *lms, const char *written, const char *shown,
                         const char *maximum);

/* For the readers of gradebooks. */
#define DIGITS "0123456789"
bool has_column(const struct gradebook *book, const char *heading);
const char *cell_under(const struct gradebook *book, const struct row *row, const char *heading);
const char *text_before(const char *text, const char *end);
void add_column(struct gradebook *book, size_t index, const char *title, const char *maximum,
                const char *refusal);
struct book_row *add_row(struct gradebook *book, const struct row *cells, const char *id,
                         const char *name, const char *email);
/* Adds rows that have a user name, a name in two parts, and an id of the school's. */
void add_users(struct gradebook *book, const char *school_id);

#endif
