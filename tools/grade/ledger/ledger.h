/* Step 2: the grade folder's records. Each download has one for each assignment that it is for, in
 * downloads/, with an attempt for each upload and every fact that has been settled about it.
 * attempts/SENDER/ holds the files: docs/formats.md has the layout. */
#ifndef GRADE_LEDGER_LEDGER_H
#define GRADE_LEDGER_LEDGER_H

#include "grade/course/course.h"
#include "grade/read/read.h"

/* What an attempt holds for one lesson. */
struct answer {
    int lesson;
    enum answer_state state;
    struct kept text;   /* the hash of its files if it is found, and otherwise the reason */
    unsigned missing;   /* a bit for each of the lesson's files that it lacks */
    struct kept unused; /* the path that unused_code gives, or NULL */
};

struct attempt {
    struct download *download;
    struct kept id; /* the same in every download that holds the upload */
    const struct person *sender;
    struct list answers;
    struct kept reading; /* the folder of its prose and documents, within the grade folder */
    struct kept writing; /* their hash; "" if there is nothing for a person to mark */
    struct list texts;   /* "HASH NAME" for each of them; older records have none */
    struct kept feedback, title; /* as in struct origin */
    struct kept receipt;         /* as in struct upload */
    struct kept history;         /* what history_of gives */
    double rank, saved;          /* as in struct upload */
    bool late;
    bool is_empty; /* it is a folder with no file */

    /* These are settled once, and stored. */
    struct moment submitted;
    bool time_is_bound;        /* it was sent then or earlier; with no time, `late` is not known */
    bool is_draft, was_resent; /* by the word of a worksheet or a receipt */
    double informed;           /* the date of the newest worksheet that has had it; or 0 */
    struct list members;       /* persons, where the LMS says who the sender is */
    struct kept group;         /* its name, or "" */
    struct list owners;        /* the person_key of each student who has been given the credit */

    /* These are of this run alone. */
    const struct upload *upload; /* NULL unless this run has read it, and is to store it */
    struct list students;
    const struct attempt *copy_of;  /* the same upload in the download before; or NULL */
    const struct attempt *original; /* its oldest copy, which may be itself */
    bool was_on_time;               /* in an earlier download than the one that says LATE */
    struct list rows; /* those of overrides.csv that are about it; the rest is from them */
    bool left_out;
    bool counts; /* whatever a newer download says */
    double days_late;
    struct list earlier; /* the originals of uploads that came before it */
};

struct download {
    struct kept file, path;  /* of this record, and of the download as it was given */
    struct kept fingerprint; /* "" if it is not known */
    struct kept name;        /* of its assignment; "" if the course had none for its lessons */
    struct kept first_name;  /* of the assignment that it was given for */
    struct kept prefix;      /* the start that the names of all its senders share */
    double taken, given;     /* when its files were written, and when the grader first got it */
    bool lessons[MAX_LESSON + 1];
    bool keep_best, correctness_only;
    bool is_partial;       /* it has only been judged with --student */
    struct kept suspicion; /* why it may be another assignment's download; or NULL */
    struct list attempts;
    /* The person_key of each student who would be in it if they had sent anything. */
    bool has_class;
    struct list class;
    struct moment due; /* of its assignment, when the grader first got it */
    json_t *groups; /* where uploads do not show groups, the map's for each person_key; or NULL */

    int assignment;                     /* its place in today's course, or -1 */
    bool collects[MAX_ASSIGNMENTS + 1]; /* whether it is a download of each of the scheme's */
    bool is_new;                        /* no earlier run has had it */
    bool is_given;                      /* in this run */
    const struct download *route;       /* the first that came the same way, as from one LMS */
};

/* Runs the statement that follows for each attempt of a list of downloads. */
#define EACH_ATTEMPT(attempt, downloads)                                                           \
    for (size_t download_at = 0; download_at < (downloads).count; download_at++)                   \
        EACH(attempt, ((struct download *)(downloads).items[download_at])->attempts)

struct download *download_new(const char *out, const char *key, const char *name);
struct attempt *attempt_new(struct download *download, const struct person *sender, const char *id);
/* In the order in which they were given. A renamed assignment is known by its lessons. */
struct list downloads_load(const struct scheme *scheme, bool withdrawn);
void download_save(const struct download *download);
/* Whether its answers to a lesson count for an assignment: its own, or one that the lesson has
 * moved to. */
bool download_serves(const struct scheme *scheme, const struct download *download, int assignment,
                     int lesson);
/* The LMS that it is from, or FOLDERS. */
const struct lms *source_of(const struct download *download);
/* Whether two downloads are one folder at two times. */
bool is_same_folder(const struct download *a, const struct download *b);
/* Whether work that spans assignments can be taken for one of them, and is no early start on it. */
bool is_under_way(const struct assignment *assignment, size_t with_work, size_t all, double taken);

/* Whether that many are so large a part of a class that they show a mistake in its download. */
bool is_nearly_all(size_t count, size_t all);

void attempt_set_answer(struct attempt *attempt, struct answer answer);
/* NULL if the attempt was not read for that lesson. */
const struct answer *attempt_answer(const struct attempt *attempt, int lesson);
const char *sender_folder(const struct person *sender); /* within the grade folder */
/* The folder of a sender's files with that hash. Their verdict is beside it, in FOLDER.json. */
const char *answer_folder(const char *out, const struct person *sender, int lesson,
                          const char *hash);

/* Whether any upload has more than the starter of a lesson. */
bool anyone_started(const struct delivery *delivery, const struct lesson *lesson);
/* Adds a download's records to `downloads`, or finds them there, and marks them as given. `named`
 * is the value of --assignment, or NULL. It stores nothing, and exits unless it is certain what the
 * download is for. Returns its fingerprint. */
const char *admit(const struct scheme *scheme, struct list *downloads,
                  const struct delivery *delivery, const char *named);
/* Copies the files of an attempt's upload into the grade folder. */
void attempt_store(const struct scheme *scheme, const struct attempt *attempt);
/* What that has kept for people to read: the lists `prose`, `files` and `logs`. NULL if nothing. */
json_t *reading_load(const struct scheme *scheme, const struct attempt *attempt);
/* Takes a download back, so that its attempts no longer count. Their files stay. */
void withdraw(const struct scheme *scheme, const struct list *downloads,
              const struct delivery *delivery, const char *named);

struct shard {
    int index, count; /* from 1; both are 1 for a whole class */
};

/* "I/N", or NULL for the whole class. Exits on anything else. */
struct shard shard_parse(const char *text);
/* Makes the folder, and claims this shard of it until exit. Refuses a folder that holds other
 * things. */
void shard_claim(const char *out, struct shard shard);
/* Stores `run`, whose "work" names the download and its assignments, as run.json. */
void shard_begin(const char *out, struct shard shard, json_t *run);
void shard_finish(const char *out, struct shard shard, const char *work);
/* A text of the last run's run.json; "" if there is none. */
const char *stored_text(const char *out, const char *key);
/* Copies other grade folders into `out`. Exits unless every shard of one run has then finished, and
 * that run was for the assignment that is `named`, if one is. */
void shards_merge(const char *out, struct words folders, const char *named);

/* Rewrites the records of an older release in `from` as today's, in `out`. It removes nothing, and
 * can be interrupted and run again. */
void migrate(const char *from, const char *out, const struct course *course);
/* Whether a file is for this download's lessons. One in another lesson's folder is there because
 * `make submit` packs every lesson. */
bool belongs_to(const struct sent_file *file, const struct download *download);

#endif
