/* The outputs that are written as the students go by. */
#ifndef GRADE_WRITE_PARTS_H
#define GRADE_WRITE_PARTS_H

#include "grade/write/write.h"

/* A grade with the name of its column in grades.csv. */
struct column {
    const char *name;
    struct grade grade;
};
enum { MOST_COLUMNS = MAX_LESSON + 2 * MAX_ASSIGNMENTS + 1 };

/* Asks about grades that have changed since they went into a gradebook. Returns whether any has. */
bool ask_if_outdated(struct term *term, const struct student *student,
                     const struct scorecard *card);
void fill_student(struct filling *filling, const struct student *student,
                  const struct scorecard *card);
/* Writes gradebook.csv. Returns the list. */
const char *fill_end(struct filling *filling);

/* A page on all of a student's work. */
const char *feedback_page(const struct scheme *scheme, const struct student *student,
                          const struct scorecard *card);
/* The same in a few lines of HTML, for one assignment or with -1 for all. */
const char *feedback_comment(const struct scheme *scheme, const struct scorecard *card,
                             int assignment);

/* A zip for each assignment, which takes the feedback back through the LMS. */
struct feedback_zips {
    const struct term *term;
    struct archive *zips[MAX_ASSIGNMENTS + 1];
    struct index done;
};
void feedback_add(struct feedback_zips *zips, const struct student *student,
                  const struct scorecard *card);
/* Returns the paths of those that were written. */
struct words feedback_close(struct feedback_zips *zips);

/* Copies of the work that counts, for people and other programs: students/NAME/ and similarity/.
 * The first takes away what earlier runs wrote for names that are gone, and lays out the starters.
 */
void views_begin(const struct term *term, const char *solutions);
void views_add_student(const struct scheme *scheme, const struct student *student,
                       const struct scorecard *card);
/* Like html_open, with the style of the pages that only the instructor sees. */
struct page *staff_page_open(const char *title);

struct answers_page {
    const struct scheme *scheme;
    struct words questions[MAX_LESSON + 1];
    struct page *by_student;
    int sections;                             /* of that page so far */
    struct index entries;                     /* by assignment, lesson and question */
    struct index sorted;                      /* the uploads that are in those */
    struct list writers[MAX_ASSIGNMENTS + 1]; /* who sent prose or a document */
    struct list silent[MAX_ASSIGNMENTS + 1];  /* the names of those who sent neither */
};
/* The lesson that a file of prose is about until it names another; 0 if that is not known.
 * `questions` is as for passages_of. */
int lesson_of_prose(const char *path, const int *questions);
void answers_begin(struct answers_page *answers, const struct scheme *scheme);
void answers_add(struct answers_page *answers, const struct student *student,
                 const struct scorecard *card);
/* Writes answers.html. */
void answers_close(struct answers_page *answers);

/* A page of sheets for each assignment that this run is about. */
struct talks {
    const struct term *term;
    struct page *pages[MAX_ASSIGNMENTS + 1];
    int counts[MAX_ASSIGNMENTS + 1];
    int questions[MAX_LESSON + 1]; /* how many each lesson has */
};
void talks_begin(struct talks *talks, const struct term *term);
void talks_add(struct talks *talks, const struct student *student, const struct scorecard *card);
/* Returns the paths of those that were written. */
struct words talks_close(struct talks *talks);
/* Adds a line like "+  12  sum += x;" for each that was added or removed, and is not blank. */
void add_changed_lines(struct words *changes, const char *before, const char *after);

/* Answers that are the kit's solution or a classmate's, but for spacing, comments and line ends.
 * That is a note for a person, and changes no grade. */
struct copies {
    const char *solutions; /* a folder, which may be missing */
    struct index by_code;  /* the students who have each answer */
    struct list answers;
};
void copies_add(struct copies *copies, const struct student *student, const struct lesson *lesson,
                const struct part *part);
/* When all have been added: files a note under the name of each student who has one. */
struct index copies_notes(struct copies *copies, const struct scheme *scheme);

#endif
