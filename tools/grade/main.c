/* flopkit grade: a download in, a gradebook out. A cell gets a number only when every fact behind
 * it is certain. Otherwise it is blank, and there is a question. Each step has a folder:
 *
 *  1. read/    sorts a download's files into uploads.
 *  2. ledger/  makes attempts of them, for one assignment, and keeps them in the grade folder.
 *  3. settle/  finds who sent each, when and with whom, and stores what is certain.
 *  4. run/     judges the answers that count, and stores their verdicts.
 *  5. score/   computes grades from the records, course.ini and overrides.csv.
 *  6. write/   writes the grades, the gradebook, the feedback and the questions.
 *
 * They use lms/, with a file for each LMS, course/, which reads the instructor's files, and base/.
 * --rescore starts at step 3, and judges only what a new threshold leaves undecided.
 * --contest goes from step 3 to contest/. */
#include "common/files.h"
#include "common/kit.h"
#include "common/process.h"
#include "grade/arguments.h"
#include "grade/base/store.h"
#include "grade/contest/contest.h"
#include "grade/run/run.h"
#include "grade/write/write.h"
#include "judge/score.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

struct grader {
    struct arguments given;
    struct shard shard;
    struct course *course;
    struct term term;
    struct filling filling;
    const char *zone;
    bool zone_is_stated;
};

/* The course's own zone holds once it has been stated. Until then it is that of the last machine
 * that was given a download, and is trusted only where it makes no difference or a date confirms
 * it. */
static void choose_zone(struct grader *grader, bool has_download)
{
    const char *out = grader->given.out,
               *own = grader->given.hosted ? NULL : grader->course->timezone;
    const char *folder = getenv("TZDIR") ? getenv("TZDIR") : "/usr/share/zoneinfo";
    if (own && !equal(own, "UTC") && !is_file(join_path(folder, own)))
        die("%s: the time zone '%s' is not in %s: write one like Europe/Berlin, and see that "
            "tzdata is installed",
            grader->course->path, own, folder);
    const char *stated = own ? own : stored_text(out, "timezone"),
               *last = stored_text(out, "machine_zone");
    grader->zone_is_stated = *stated;
    grader->zone = *stated                  ? stated
                   : !has_download && *last ? last
                                            : format("%s", getenv("TZ") ? getenv("TZ") : "");
    zone_use(grader->zone, *stated);
}

/* `delivery` is NULL where there is no download. Returns the lessons as a list like "1,4". */
static const char *choose_lessons(struct grader *grader, const struct delivery *delivery)
{
    bool chosen[MAX_LESSON + 1] = {false};
    const struct arguments *given = &grader->given;
    struct course *course = grader->course;
    const char *listed = given->lessons, *list = "";
    if (!listed && course->assignment_count == 0 && given->out &&
        (!delivery || given->student || given->withdraw) && *stored_text(given->out, "lessons"))
        listed = stored_text(given->out, "lessons");
    const char *problem = listed ? lessons_parse(listed, chosen) : NULL;
    if (problem)
        die("%s", problem);
    const int only = given->hosted ? course_assignment_argument(course, given->assignment) : -1;
    for (int i = 0; !listed && i < course->assignment_count; i++)
        EACH_LESSON(n, course->assignments[i].lessons)
            chosen[n] |= only < 0 || only == i;
    if (!listed && course->assignment_count == 0 && delivery)
        for (const struct lesson *const *each = lessons_all(); *each; each++)
            chosen[(*each)->number] = anyone_started(delivery, *each);
    EACH_LESSON(n, chosen)
        list = format("%s%s%d", list, *list ? "," : "", n);
    if (!*list && delivery)
        die("nobody has started any lesson: is this the right download? --lessons grades it all "
            "the same");
    if (!*list)
        die("%s does not say which lessons it holds: give --lessons",
            given->out ? given->out : course->path);
    if (given->hosted) /* the service keeps the assignments, and their dates */
        course->assignment_count = 0;
    grader->term.scheme = scheme_new(given->out, course, chosen);
    return list;
}

static void open_folder(struct grader *grader)
{
    const struct arguments *given = &grader->given;
    shard_claim(given->out, grader->shard);
    migrate(given->out, given->out, grader->course);
    if (!given->merge)
        return;
    const int named = course_assignment_argument(grader->course, given->assignment);
    shards_merge(given->out, given->paths,
                 named < 0 ? NULL : one_line(grader->course->assignments[named].name));
    for (size_t i = 0; i < given->paths.count; i++)
        migrate(given->paths.items[i], given->out, grader->course);
}

/* A run is about the assignments of its download, or the one that is named, or a worksheet's own,
 * or all that have a download. This comes before any judging, since it can refuse. */
static void settle_term(struct grader *grader, bool has_download)
{
    struct term *term = &grader->term;
    const int named = course_assignment_argument(grader->course, grader->given.assignment);
    const bool has_worksheet = term->book && term->book->lms->ids == IDS_PER_ASSIGNMENT;
    bool all[MAX_ASSIGNMENTS + 1] = {false}, any = false;
    const struct download *download;
    EACH(download, term->downloads) {
        const bool counts = has_download
                                ? download->is_given
                                : named < 0 && has_worksheet && worksheet_fits(term, download);
        for (int i = 0; i < term->scheme->count; i++) {
            all[i] |= download->collects[i];
            any |= term->wanted[i] |= download->collects[i] && counts;
        }
    }
    term_load(term);
    EACH(download, term->withdrawn)
        for (int i = 0; i < term->scheme->count && !any && named < 0 && has_worksheet; i++)
            any = term->wanted[i] = download->collects[i] && worksheet_fits(term, download);
    for (int i = 0; i < term->scheme->count && !any; i++)
        term->wanted[i] = named < 0 ? all[i] : i == named;
    if (term->book)
        grader->filling = fill_plan(term, grader->given.column, named >= 0);
    term->replaces_grades = grader->given.replace_grades != NULL;
    settle(term);
}

/* The student whom --student names. The others' uploads are recorded too, and only not judged. */
static const struct student *only_student(struct grader *grader)
{
    struct term *term = &grader->term;
    struct list fitting = {0};
    const struct student *only = student_find(term, grader->given.student, &fitting);
    if (!only)
        die("--student: '%s' %s", grader->given.student,
            fitting.count ? "could be several students: write one's id or address"
                          : "is nobody's name");
    const struct attempt *attempt;
    EACH(attempt, only->attempts)
        if (attempt->download->is_given)
            return only;
    die("'%s' is not in this download", only->name.text);
}

/* Every shard records the whole download, so that the students of one that never ran are not taken
 * to have sent nothing. It stores and judges only its own. */
static void narrow_to_shard(struct term *term, struct shard shard)
{
    const struct download *download;
    EACH(download, term->downloads) {
        const struct person *previous = NULL;
        int place = -1;
        struct attempt *attempt;
        EACH(attempt, download->attempts) {
            place += !previous || !equal(previous->id.text, attempt->sender->id.text);
            previous = attempt->sender;
            attempt->upload = place % shard.count + 1 == shard.index ? attempt->upload : NULL;
        }
    }
}

static const char *solutions_folder(const struct arguments *given)
{
    const char *beside = kit_path("../solutions");
    return given->solutions                               ? given->solutions
           : is_folder("solutions") || !is_folder(beside) ? "solutions"
                                                          : beside;
}

/* Returns a text that names the download and its assignments. */
static const char *record_download(struct grader *grader, const struct delivery *delivery)
{
    const struct arguments *given = &grader->given;
    struct term *term = &grader->term;
    struct download *download;
    const char *fingerprint = admit(term->scheme, &term->downloads, delivery,
                                    given->hosted ? NULL : given->assignment),
               *work = fingerprint;
    EACH(download, term->downloads) {
        if (equal(download->fingerprint.text, fingerprint) && (given->keep_best || given->regrade))
            download->keep_best = given->keep_best != NULL;
        if (!download->is_given)
            continue;
        if (download->is_new || !given->student)
            download->correctness_only = given->correctness_only != NULL;
        download->is_partial &= given->student != NULL;
        work = format("%s [%s]", work, one_line(download->name.text));
    }
    settle_term(grader, true);

    narrow_to_shard(term, grader->shard);
    return work;
}

static void take_download(struct grader *grader)
{
    const struct arguments *given = &grader->given;
    struct term *term = &grader->term;
    const struct delivery delivery = download_read(given->paths.items[0], given->hosted != NULL);
    const char *lessons = choose_lessons(grader, &delivery);
    EACH_LESSON(n, term->scheme->chosen)
        if (given->correctness_only && judged_points(term->scheme->lessons[n], true) == 0)
            die("lesson %d has points only for speed, which --correctness-only leaves out", n);
    open_folder(grader);
    term->downloads = downloads_load(term->scheme, false);
    if (given->withdraw) {
        withdraw(term->scheme, &term->downloads, &delivery, given->assignment);
        return;
    }
    const char *work = record_download(grader, &delivery);
    const struct student *only = given->student ? only_student(grader) : NULL;
    shard_begin(given->out, grader->shard,
                json_pack("{ss so so}", "lessons", lessons, "work", text_or_null(work),
                          grader->zone_is_stated ? "timezone" : "machine_zone",
                          text_or_null(grader->zone)));
    const bool untried = given->no_solutions || (given->hosted && !given->solutions);
    run_class(term, &(struct run_options){
                        .submissions = delivery.path,
                        .only = only,
                        .solutions = untried ? NULL : solutions_folder(given),
                        .device = given->device,
                        .hosted = given->hosted != NULL,
                        .correctness_only = given->correctness_only != NULL,
                        .allow_unconfined = given->allow_unconfined != NULL,
                        .regrade = given->regrade || given->student,
                        .keep_best = given->keep_best != NULL,
                        .may_drop_timing = given->regrade || given->hosted,
                        .on_progress = given->hosted ? hosted_results_write : NULL,
                        .context = &(struct hosted_run){term, given->hosted, given->results}});
    shard_finish(given->out, grader->shard, work);
}

/* Warns of settings that are legal but are usually mistakes. */
static void warn_of_odd_settings(const struct grader *grader)
{
    const struct scheme *scheme = grader->term.scheme;
    for (int n = 1; n <= MAX_LESSON; n++) {
        if (grader->given.rescore && scheme->lessons[n] && policy_is_stricter(scheme->lessons[n]))
            warn_of("lesson %d has a higher threshold than its own, and rescoring does not try the "
                    "solution on it: see that `flopkit check %d --from solutions` reaches it",
                    n, n);
        if (grader->course->lessons[n].has_section && !scheme->lessons[n] &&
            grader->course->assignment_count)
            warn_of("%s has [lesson %d], which is in no assignment", grader->given.course, n);
    }
}

static void write_all(struct grader *grader)
{
    const struct arguments *given = &grader->given;
    struct term *term = &grader->term;
    if (given->rescore || given->merge || given->withdraw) {
        term->downloads = downloads_load(term->scheme, false);
        term->is_rescore = !given->merge;
        const char *work = given->merge ? stored_text(given->out, "work") : "";
        struct download *download;
        EACH(download, term->downloads) /* a merge ends the run that its shards began */
            download->is_given =
                *download->fingerprint.text && starts_with(work, download->fingerprint.text);
        settle_term(grader, false);
    }
    term_save(term);
    run_for_missing_facts(
        term, &(struct run_options){.submissions = given->out,
                                    .device = given->device,
                                    .allow_unconfined = given->allow_unconfined != NULL});
    warn_of_odd_settings(grader);
    write_outputs(term, term->book ? &grader->filling : NULL, solutions_folder(given));
}

static int hold_contest(struct grader *grader)
{
    const struct arguments *given = &grader->given;
    grader->term.downloads = downloads_load(grader->term.scheme, false);
    grader->term.is_rescore = true;
    settle_term(grader, false);
    return contest_hold(&grader->term, given, given->no_solutions ? NULL : solutions_folder(given));
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "C.UTF-8"); /* libarchive gives names in the locale's encoding */
    argv[0] = "grade";
    struct grader grader = {.given = read_arguments(argc, argv)};
    const struct arguments *given = &grader.given;
    const bool has_download = !given->rescore && !given->merge && !given->contest;
    grader.shard = shard_parse(has_download ? given->shard : NULL);
    processes_init();
    grader.course = course_read(given->course);
    course_assignment_argument(grader.course, given->assignment);
    if (given->policy) {
        const char *policy = handout_policy(grader.course);
        if (given->hosted && *choose_lessons(&grader, NULL))
            check_hosted_points(grader.term.scheme);
        return fputs(policy, stdout) < 0;
    }
    grader.term.book = given->gradebook ? gradebook_read(given->gradebook, given->column) : NULL;
    grader.term.overrides = overrides_read(given->hosted ? "" : given->overrides, grader.course);
    grader.term.map = map_read(given->hosted ? "" : given->map, grader.course);
    choose_zone(&grader, has_download);
    if (has_download) {
        take_download(&grader);
    } else {
        if (!is_folder(join_path(given->out, "shards")) && !(given->merge && given->paths.count))
            die("%s holds no verdicts yet", given->out);
        open_folder(&grader);
        choose_lessons(&grader, NULL);
    }
    if (given->contest)
        return hold_contest(&grader);
    if (grader.shard.count > 1)
        printf("Shard %d/%d is done. When all are: flopkit grade --merge --out DIR\n",
               grader.shard.index, grader.shard.count);
    else if (!given->hosted)
        write_all(&grader);
    return 0;
}
