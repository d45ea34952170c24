/* Step 1: what each student or group sent, and which of it answers a lesson. */
#ifndef GRADE_READ_READ_H
#define GRADE_READ_READ_H

#include "grade/lms/lms.h"
#include "lesson/sources.h"

enum file_kind {
    FILE_ANSWER,   /* it has the name of a lesson's file */
    FILE_PROSE,    /* answers.md, predictions.txt, or a text entry */
    FILE_LOG,      /* worklog.json, whose old versions are never an answer */
    FILE_DOCUMENT, /* for a person to read, like Answers.pdf */
    FILE_SOURCE,   /* code under a name that no lesson has, or a link to code elsewhere */
    FILE_BUILT,    /* a Makefile, or what a compiler writes */
    FILE_OTHER
};

/* The path that a text entry gets, where the LMS puts that in a receipt and not in a file. */
#define TYPED_TEXT "receipt/text.html"

/* Canvas sends each file of an upload by itself. With the others, the upload is one piece. */
struct piece {
    struct kept slot; /* these three are as in struct origin */
    double rank;
    int repeats;
    double bytes, items;
    int files_kept;
    struct kept refused; /* why nothing of it is read; NULL if it is */
    struct kept damaged; /* why some of it may be missing; or NULL */
};

struct sent_file {
    enum file_kind kind;
    struct kept path;   /* within the upload */
    struct kept meant;  /* the name that it stands for */
    struct kept stored; /* where its bytes are; NULL for a link, and for what is not kept */
    uint64_t hash;      /* of its bytes; 0 for a link */
    const struct piece *piece;
};

/* What one student or group sent at one time. */
struct upload {
    const struct person *sender;
    struct list members; /* persons, where the download says who is in a group */
    struct moment submitted;
    double saved; /* in a folder, when any of it was last written; otherwise 0 */
    double rank;  /* these four are as in struct origin */
    bool late;
    struct kept feedback, title;
    struct kept receipt;      /* the time as its receipt has it, perhaps with a zone; or "" */
    struct kept history;      /* as in struct authors */
    bool has_code_in_comment; /* or a link, in what the download's records quote of the sender */
    bool is_draft;            /* by its receipt */
    int files_due;            /* how many more the download's records list than it has */
    struct list pieces, files;
    struct list misplaced; /* the student's own, under a lesson's name in the kit's other folders */
};

struct delivery {
    const char *path;
    struct list uploads; /* in order of their senders, and then of time */
    double taken;        /* when its newest file was written here, in seconds since 1970 */
};

/* Reads a download, or exits. With `single`, all of it is one student's. A file that nothing
 * assigns to anyone is an upload of its own, from STRAY. */
struct delivery download_read(const char *path, bool single);

/* `meant` is the name that meant_name gives. */
enum file_kind file_kind_of(const char *meant);
/* Whether it may hold written answers. A file of unknown kind may. */
bool is_writing(const struct sent_file *file);
/* A student who uploads the whole kit uploads its own files too. This takes them out. */
void upload_drop_kit(struct upload *upload);
/* The sender's other uploads, a line each: a time, or "?" where that is not known. Where the LMS
 * numbers the files of one name, a line is "?N NAME" for a file that N earlier ones had the name
 * of. NULL if the download does not say. */
struct kept history_of(const struct upload *upload);
/* The same in every download that holds the upload, whatever its sender is called by then. It takes
 * in the bytes of files that are not kept only with `whole`. */
uint64_t upload_fingerprint(const struct upload *upload, bool whole);

enum answer_state {
    ANSWER_NONE,    /* there is no file, or only the starter */
    ANSWER_MAYBE,   /* the same, but it may be in some other file, unless another upload has it */
    ANSWER_UNCLEAR, /* there seems to be one, and a person has to find it */
    ANSWER_FOUND
};

struct picked {
    enum answer_state state;
    const char *reason; /* unless it is found, what to tell the instructor */
    struct words paths; /* where each of the lesson's files is stored; "" for a missing one */
    const char *hash;   /* of those that are there */
    bool is_work;       /* it is found, or there are several */
};

/* Picks the files of one lesson. `only_these` names the files of the assignment that the upload was
 * made for, or is NULL. */
struct picked pick_answer(const struct upload *upload, const struct lesson *lesson,
                          const char *only_these);
/* Names something in the upload that is not judged, and could be the lesson's answer. NULL if there
 * is nothing. `has_answer` says that one was found too. `expected` has the lessons that the upload
 * was made for, or is NULL for all. */
const char *unused_code(const struct upload *upload, const struct lesson *lesson, bool has_answer,
                        const bool *expected);
bool holds_code_or_link(const char *text);
/* The words of a FILE_PROSE. */
const char *pick_prose(const struct sent_file *file);
/* A text without its blank lines, its indentation and the blanks that end its lines, all of which
 * an editor may change by itself. Code is the same if this is. */
const char *bare_lines(const char *text);
/* The starter of one of a lesson's files; "" if the kit has lost it. */
const char *starter_text(const struct lesson *lesson, const char *name);

#endif
