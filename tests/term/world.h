/* A made-up term, of which all is known. It uses nothing of the grader. */
#ifndef TERM_WORLD_H
#define TERM_WORLD_H

#include "common/files.h"

enum platform { CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE, GRADESCOPE, FOLDERS, PLATFORMS };
enum { STUDENTS = 24, TEAM_SIZE = 3, LABS = 3, ROUNDS = 3, HOUR = 3600, DAY = 24 * HOUR };
/* Lab 1 has sse.c, openmp.c and a written part. Lab 2 has the two files of lesson 11, and Lab 3
 * ilp.c. */
enum file { SSE, OPENMP, HOST, KERNEL, ILP, PDF, FILES };
enum { ABSENT = -1 };

/* Times are seconds on the course's wall clock. */
struct upload {
    long time;         /* 0 if there is none in this round */
    int ratios[FILES]; /* ABSENT for a file that it lacks */
    int version;       /* uploads with the same one have the same bytes */
};

struct pupil {
    const char *first, *last, *former; /* the family name was `former` until Lab 2 */
    int section, joins;                /* their first lab */
    int leader[LABS];                  /* who uploads for them; themselves if they work alone */
    int team[LABS];
    int extra_days[LABS], lms_days[LABS]; /* extensions in overrides.csv, and in the LMS */
    int written;
    struct upload uploads[LABS][ROUNDS];
    /* The LMS's cells. `entered` is NaN for a blank, and `by_lms` if a policy of the LMS wrote it.
     */
    double entered[LABS];
    bool by_lms[LABS];
};

struct world {
    enum platform platform;
    bool untidy, has_teams, missing_is_zero, keep_best, two_sections, has_stray, missing_policy;
    bool moves, renames, general_map;
    enum { LATE_UNSAID, LATE_DEDUCTS, LATE_TWO_DAYS } canvas_late;
    bool has_round[LABS]
                  [ROUNDS]; /* a download before the due date, just after it, and days later */
    const char *zone;
    struct pupil pupils[STUDENTS];

    int lab;  /* the last that has begun */
    long now; /* when the last download was made */
    bool has_moved, is_renamed;
    const char *settings, *overrides,
        *map;     /* lines of course.ini's [course], and of the two tables */
    int typo_for; /* whose row in overrides.csv has a misspelt name */
};

int draw(int count); /* from 0 to count - 1 */
bool chance(int percent);
void world_make(struct world *world, unsigned seed, bool untidy);

long due_of(int lab);
long round_time(int lab, int round); /* when its download is made */
const char *lab_name(const struct world *world, int lab);
bool in_teams(const struct world *world, int lab);
/* The last that a student's group had sent by then; NULL if none. */
const struct upload *last_upload(const struct world *world, int who, int lab, long by);
int days_after(long time, long deadline);
bool canvas_says_late(const struct world *world, int who, int lab, const struct upload *upload);
double true_points(const struct world *world, int who, int lesson);
/* Of the upload that has the work which those points are for. */
int true_days_late(const struct world *world, int who, int lesson);
/* NaN where it is rightly blank. */
double true_grade(const struct world *world, int who, int lab);

/* platform.c: the files that an LMS gives. A section of -1 is the whole class. */
const char *name_in_gradebook(const struct world *world, int who, const char *last);
const char *sender_id(const struct world *world, int who, int lab);
const char *team_name(const struct world *world, int who, int lab);
int row_id(const struct world *world, int who, int lab);
void write_download(const struct world *world, const char *path, int lab, long time, int section);
void write_export(const struct world *world, const char *path, int lab, int section);
double shown_grade(const struct world *world, int who, int lab);
/* The student and the lab's cell of a line of such an export; -1 if it is no student's. */
int read_row(const struct world *world, const char *line, int lab, const char **cell);
struct words csv_cells(const char *line);

/* answers.c: pastes the true answer to each question in a text. Sets `anew` for each lab of which a
 * question asks for a new download. */
void answer_questions(struct world *world, const char *text, bool *anew);

#endif
