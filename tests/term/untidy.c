/* untidy GRADER FIRST COUNT [orderly]: grades the terms with those seeds, in the current folder.
 *
 * After each lab, every cell has to be the truth, or be blank with a question. The true answers are
 * then pasted, until there is no question and the LMS holds the truth everywhere. An orderly term
 * may have no question, and of the untidy ones' cells under 5% may. The folder of a term that fails
 * stays. */
#include "world.h"

#include <fcntl.h>
#include <locale.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct trial {
    struct world world;
    const char *grader;
    unsigned seed;
    int last_shared; /* the number of the last lab that had shards */
    bool was_asked[STUDENTS][LABS];
};

#define FAIL(trial, ...)                                                                           \
    die("term %u: %s. Its files are in %s", (trial)->seed, format(__VA_ARGS__), full_path("."))

static void write_policy(const struct world *world)
{
    static const char *const late[] = {"", "canvas_late = deducts\n", "canvas_late = 2 days\n"};
    const char *text = format(
        "[course]\nlate_per_day = 10%%\ntimezone = %s\nmissing_is_zero = %d\nkeep_best = %d\n%s%s",
        world->zone, world->missing_is_zero, world->keep_best, late[world->canvas_late],
        world->settings);
    const char *const lessons[LABS] = {world->has_moved ? "4" : "4,7",
                                       world->has_moved ? "7,11" : "11", "6"};
    for (int lab = 0; lab < LABS; lab++)
        text = format("%s[assignment %s]\nlessons = %s\npoints = 100\nwritten = %d\ncolumn = Lab "
                      "%d\ndue = %s 23:59\n",
                      text, lab_name(world, lab), lessons[lab], lab == 0 ? 20 : 0, lab + 1,
                      (const char *[]){"2020-10-23", "30 Oct 2020", "November 6, 2020"}[lab]);
    write_text("course.ini",
               format("%s[lesson 6]\nthreshold = 2.5\n[lesson 7]\nthreshold = 2.5\n", text));
    write_text("overrides.csv", format("student,item,score,extra_days\n%s", world->overrides));
    write_text("map.csv", format("student,username,group,assignment\n%s", world->map));
}

/* Each run is on a machine in some other zone. Returns the exit status. */
static int run(struct trial *trial, int lab, const char *arguments)
{
    write_policy(&trial->world);
    struct words command =
        words_of(format("grade %s --out grades --no-solutions --assignment", arguments));
    words_add(&command, lab_name(&trial->world, lab));
    setenv("TZ", (const char *[]){"UTC", "Asia/Tokyo", "America/Los_Angeles"}[draw(3)], 1);
    const int log = open("log", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    dprintf(log, "\n$ %s, %s\n", arguments, lab_name(&trial->world, lab));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
    pid_t child;
    int status = -1;
    if (posix_spawn(&child, trial->grader, &actions, NULL, (char *const *)command.items, environ) ==
        0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    close(log);
    return status;
}

static bool has_question(const struct world *world, const char *grades, int who)
{
    for (int lab = 0; lab < LABS; lab++) {
        const char *line =
            line_with(grades, world->platform == BLACKBOARD || world->platform == BRIGHTSPACE
                                  ? format(",user%d,", who)
                                  : format(",%d,", row_id(world, who, lab)));
        if (line && strstr(line, "question: "))
            return true;
    }
    return false;
}

/* A grade that the LMS wrote stays there, with a question. So does that of a group which it would
 * give one grade. */
static void check_cell(struct trial *trial, int who, int lab, const char *cell, const char *grades,
                       const char *questions)
{
    const struct world *world = &trial->world;
    const double truth = true_grade(world, who, lab), value = *cell ? strtod(cell, NULL) : NAN;
    const bool is_untouched = value == shown_grade(world, who, lab);
    if (fabs((is_untouched ? world->pupils[who].entered[lab] : value) - truth) < 0.006 ||
        (!*cell && isnan(truth)))
        return;
    const bool is_asked = has_question(world, grades, who) ||
                          (in_teams(world, lab) && strstr(questions, "canvas_grades_individually"));
    const bool is_the_lmss = is_untouched && (world->pupils[who].by_lms[lab] ||
                                              value != world->pupils[who].entered[lab]);
    if (*cell ? !(is_the_lmss && (is_asked || strstr(questions, format(",replace %.10g", value))))
              : !is_asked)
        FAIL(trial, "user%d has '%s' for Lab %d, and the truth is %.2f", who, cell, lab + 1, truth);
    trial->was_asked[who][lab] = true;
}

/* Exports, grades and uploads. Moodle passes over a blank. Returns the questions. */
static const char *grade(struct trial *trial, int lab, int section, const char *arguments,
                         bool checks)
{
    struct world *world = &trial->world;
    write_export(world, "export.csv", lab,
                 world->platform == MOODLE || world->renames ? section : -1);
    if (run(trial, lab, format("%s --gradebook export.csv", arguments)) != 0)
        FAIL(trial, "the grader has refused: see the log");
    const char *grades = read_file("grades/grades.csv", 1 << 20, NULL),
               *questions = read_file("grades/questions.txt", 1 << 20, NULL);
    const struct words lines = split(read_file("grades/gradebook.csv", 1 << 20, NULL), '\n');
    for (size_t i = 1; i < lines.count; i++)
        for (int own = 0; own < LABS; own++) { /* a worksheet has only one lab's column */
            const char *cell;
            const int who = own == lab || world->platform != MOODLE
                                ? read_row(world, lines.items[i], own, &cell)
                                : -1;
            if (who >= 0 && checks && own == lab)
                check_cell(trial, who, lab, cell, grades, questions);
            if (who >= 0 && (*cell ? strtod(cell, NULL) != shown_grade(world, who, own)
                                   : world->platform != MOODLE)) {
                world->pupils[who].entered[own] = *cell ? strtod(cell, NULL) : NAN;
                world->pupils[who].by_lms[own] = false;
            }
        }
    if (!world->untidy && *questions)
        FAIL(trial, "an orderly term has a question");
    return questions;
}

/* A few are shared out, and a shard is cancelled before it is run after all. */
static const char *give(struct trial *trial, int lab, int section, const char *download,
                        bool checks)
{
    if (!trial->world.untidy || !chance(8))
        return grade(trial, lab, section, download, checks);
    if (run(trial, lab, format("%s --shard 2/2", download)) != 0)
        FAIL(trial, "a shard has failed");
    /* A second download of a lab may have the very same uploads, and shard 1 has then done its
     * work. */
    const bool is_new = trial->last_shared != lab + 1;
    trial->last_shared = lab + 1;
    if (is_new && run(trial, lab, "--merge") == 0)
        FAIL(trial, "a merge has gone through without shard 1");
    if (run(trial, lab, format("%s --shard 1/2", download)) != 0)
        FAIL(trial, "a shard has failed");
    return grade(trial, lab, section, "--merge", checks);
}

static const char *download(struct trial *trial, int lab, int section, int round, long time)
{
    const char *path = format("lab%d-%d-%d.zip", lab + 1, round, section < 0 ? 0 : section);
    write_download(&trial->world, path, lab, time, section);
    return path;
}

static bool anyone_sent(const struct world *world, int lab, int section, long by)
{
    for (int who = 0; who < STUDENTS; who++)
        if ((section < 0 || world->pupils[who].section == section) &&
            last_upload(world, who, lab, by))
            return true;
    return false;
}

/* Gives a lab's downloads, in any order. Returns the questions, if the last run has shown all
 * cells. */
static const char *collect(struct trial *trial, int lab, bool is_marked)
{
    struct world *world = &trial->world;
    const char *questions = NULL;
    const int first = chance(30) ? draw(ROUNDS) : 0, step = chance(20) ? ROUNDS - 1 : 1;
    int left = world->has_round[lab][0] + world->has_round[lab][1] + world->has_round[lab][2];
    for (int i = 0; i < ROUNDS; i++) {
        const int round = (first + i * step) % ROUNDS;
        const long time = round_time(lab, round);
        if (!world->has_round[lab][round])
            continue;
        for (int who = 0; who < STUDENTS && world->missing_policy && world->now < due_of(lab) &&
                          time > due_of(lab);
             who++)
            if (!last_upload(world, who, lab,
                             due_of(lab) + world->pupils[who].lms_days[lab] * (long)DAY) &&
                world->pupils[who].joins <= lab)
                world->pupils[who].entered[lab] = 0, world->pupils[who].by_lms[lab] = true;
        world->now = time > world->now ? time : world->now;
        const bool checks = --left == 0 && !world->two_sections && is_marked;
        for (int section = world->two_sections - 1; section < 2 * world->two_sections; section++) {
            if (!anyone_sent(world, lab, section, time))
                continue;
            const char *own =
                give(trial, lab, section, download(trial, lab, section, round, time), checks);
            questions = checks ? own : NULL;
        }
    }
    return questions;
}

/* What the instructor types for a lab. One name may lose a letter, and a member's row may be
 * forgotten. That of one who changes team is not, since nothing could show that their old row is
 * wrong. The marks of the written part go into `marks`. */
static void type_rows(struct world *world, int lab, const char **marks)
{
    for (int who = 0; who < STUDENTS; who++) {
        const struct pupil *pupil = &world->pupils[who];
        const char *login =
            format(world->platform == MOODLE ? "user%d@example.edu" : "user%d", who);
        const char *name =
            who % 3 == 1 ? login : format("%s %s", pupil->first, lab ? pupil->last : pupil->former);
        if (pupil->joins > lab)
            continue;
        if (lab == 0 && last_upload(world, who, 0, round_time(0, ROUNDS - 1)))
            *marks = format("%s%s,Lab 1 written,%d,\n", *marks, name, pupil->written);
        if (pupil->extra_days[lab] && world->untidy && world->typo_for < 0 && name != login &&
            chance(20)) {
            world->typo_for = who;
            name = format("%c%s", *name, name + 2 + ((unsigned char)name[1] >= 0x80));
        }
        if (pupil->extra_days[lab])
            world->overrides = format("%s%s,%s,,%d\n", world->overrides, name, lab_name(world, lab),
                                      pupil->extra_days[lab]);
        const bool by_group = world->platform == CANVAS || world->platform == FOLDERS;
        if (!in_teams(world, lab) || world->platform == MOODLE || world->platform == GRADESCOPE ||
            (world->untidy && pupil->leader[lab] != who && draw(100) == 0 &&
             pupil->team[lab] == pupil->team[0]))
            continue;
        world->map = format("%s%s,%s,%s,%s\n", world->map, login,
                            by_group ? "" : sender_id(world, pupil->leader[lab], lab),
                            by_group ? team_name(world, who, lab) : "",
                            by_group && world->general_map ? "" : lab_name(world, lab));
    }
}

/* Checks and answers until no question is left, for the labs from `first` to `last`. */
static void review(struct trial *trial, int first, int last)
{
    enum { MOST_PASSES = 5 };
    struct world *world = &trial->world;
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        bool anew[LABS] = {false}, any = false;
        for (int lab = first; lab <= last; lab++)
            for (int section = world->two_sections - 1; section < 2 * world->two_sections;
                 section++) {
                const char *questions = grade(trial, lab, section, "--rescore", true);
                answer_questions(world, questions, anew);
                any |= *questions != '\0';
                first = strstr(questions, "grades have changed since") ? 0 : first;
            }
        if (!any)
            return;
        for (int lab = 0; lab <= world->lab; lab++)
            for (int section = world->two_sections - 1;
                 anew[lab] && section < 2 * world->two_sections; section++)
                grade(trial, lab, section,
                      download(trial, lab, section, ROUNDS + pass, world->now += 60), false);
    }
    FAIL(trial, "questions are left after their answers have been pasted");
}

/* Returns how many cells had a question. */
static int try_term(struct trial *trial)
{
    struct world *world = &trial->world;
    for (int lab = 0; lab < LABS; lab++) {
        world->lab = lab;
        world->has_moved = world->moves && lab > 0;
        if (world->renames && lab == 2) {
            world->is_renamed = true;
            world->overrides = replace_all(world->overrides, "Lab 2", "Project");
            world->map = replace_all(world->map, "Lab 2", "Project");
        }
        /* Where there are several downloads, the written part is marked after the last. */
        const char *marks = "";
        const bool waits =
            lab == 0 && world->untidy && (world->has_round[0][0] || world->has_round[0][2]);
        type_rows(world, lab, waits ? &marks : &world->overrides);
        const char *questions = collect(trial, lab, !waits);
        world->overrides = format("%s%s", world->overrides, marks);
        if (questions)
            answer_questions(world, questions, (bool[LABS]){false});
        if (!questions || *questions)
            review(trial, lab, lab);
    }
    review(trial, 0, LABS - 2);
    int asked = 0;
    for (int who = 0; who < STUDENTS; who++)
        for (int lab = 0; lab < LABS; lab++) {
            const double truth = true_grade(world, who, lab),
                         entered = world->pupils[who].entered[lab];
            if (isnan(truth) ? !isnan(entered) : !(fabs(entered - truth) < 0.006))
                FAIL(trial,
                     "in the end the LMS has %.2f for user%d in Lab %d, and the truth is %.2f",
                     entered, who, lab + 1, truth);
            asked += trial->was_asked[who][lab];
        }
    return asked;
}

int main(int argc, char **argv)
{
    long long first, count;
    if (argc < 4 || !parse_whole(argv[2], 0, 1 << 30, &first) ||
        !parse_whole(argv[3], 1, 1 << 20, &count))
        die("run it as: untidy GRADER FIRST COUNT [orderly]");
    setlocale(LC_CTYPE, "C.UTF-8");
    setenv("SCRIPTED_CELLS_ONLY", "1", 1);
    const char *grader = full_path(argv[1]);
    int asked = 0, most = 0, over = 0;
    for (unsigned seed = (unsigned)first; seed < first + count; seed++) {
        const struct block *mark = pool_mark();
        const char *folder = format("term-%u", seed);
        struct trial *trial = allocate(1, sizeof *trial);
        *trial = (struct trial){.grader = grader, .seed = seed};
        world_make(&trial->world, seed, argc == 4);
        if (!grader || is_folder(folder) || !make_folders(folder) || chdir(folder) != 0)
            die("can't run %s in a new folder %s", argv[1], folder);
        const int own = try_term(trial);
        asked += own;
        most = own > most ? own : most;
        over += 20 * own >= STUDENTS * LABS;
        if (chdir("..") == 0)
            remove_tree(folder);
        pool_release(mark);
    }
    const double share = 100.0 * asked / (double)(count * STUDENTS * LABS);
    printf("%lld terms: every cell was right or had a question. %.2f%% had one; in %d terms 5%% or "
           "more did, and at most %d of %d.\n",
           count, share, over, most, STUDENTS * LABS);
    return count >= 100 && share >= 5; /* a few terms say little of the share */
}
