#include "grade/run/run.h"

#include "child/toolchain.h"
#include "common/files.h"
#include "grade/base/store.h"
#include "grade/run/confined_judge.h"
#include "judge/record.h"
#include "judge/score.h"

#include <errno.h>
#include <flopkit/machine.h>
#include <flopkit/timer.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct job {
    const struct lesson *lesson;
    struct kept folder; /* these two are as in struct version */
    struct list sources;
    bool is_repeat;
};

struct run {
    const struct term *term;
    const struct run_options *options;
    const char *work; /* holds the answer being judged, and what the judge keeps of it */
    struct confined_judge confined;
    struct list jobs;
    struct index planned;
    int to_judge[MAX_LESSON + 1], total, done;
    double start, last_shown;
};

/* Its share of the points, under the policy of `lesson` unless that is NULL; NaN if it is missing
 * or undecided or, with `same_way`, was judged in another way than this run's. */
static double stored_share(const struct run *run, const char *folder, bool same_way,
                           const struct lesson *lesson)
{
    struct verdict old;
    if (verdict_load(format("%s.json", folder), &old))
        return NAN;
    const bool differs =
        flag_at(old.evidence, "correctness_only") != run->options->correctness_only;
    if (lesson)
        score_verdict(&old, lesson);
    verdict_free(&old);
    return (same_way && differs) || is_undecided(old.status) ? NAN : old.score / old.max_score;
}

/* Plans a job for each of a student's versions that `needs` one. */
static void plan_jobs(struct run *run, const struct student *student, const bool *assignments,
                      bool (*needs)(struct run *, const struct version *, const struct lesson *))
{
    const struct scheme *scheme = run->term->scheme;
    const struct block *mark = pool_mark();
    for (int i = 0; i < scheme->count; i++)
        EACH_LESSON(n, scheme->assignments[i].lessons) {
            const struct versions versions =
                scheme->chosen[n] ? versions_of(run->term, student, i, n) : (struct versions){0};
            for (size_t k = 0; k < versions.count; k++) {
                const struct version *version = &versions.items[k];
                if (!version->folder || !(assignments[i] || version->attempt->download->is_given) ||
                    !needs(run, version, scheme->lessons[n]) ||
                    !index_is_new(&run->planned, version->folder))
                    continue;
                struct job *job = lasting(sizeof *job);
                *job = (struct job){scheme->lessons[n], .folder = keep(version->folder)};
                for (size_t s = 0; s < version->sources.count; s++)
                    list_add(&job->sources, keep(version->sources.items[s]).text);
                list_add(&run->jobs, job);
                run->to_judge[n]++;
                run->total++;
            }
        }
    pool_release(mark);
}

static struct verdict judge_with(const struct run *run, const struct lesson *lesson,
                                 const char *from, enum judging judging)
{
    return confined_judge_run(&run->confined, lesson, from, run->work, judging);
}

static struct verdict judge_all_but_speed(const struct run *run, const struct lesson *lesson,
                                          const char *from, const char *reason, bool may_change)
{
    struct verdict verdict = judge_with(run, lesson, from, JUDGE_CORRECTNESS);
    json_object_set_new(verdict.evidence, SPEED_NOT_JUDGED, text_or_null(reason));
    json_object_set_new(verdict.evidence, SPEED_MAY_SHOW_LATER,
                        json_boolean(may_change || (verdict.status == STATUS_UNMEASURABLE &&
                                                    is_file("/proc/self/syscall"))));
    return verdict;
}

/* A quota stops code at random moments, which spoils the wall clock but not CPU time. */
static struct verdict judge_hosted(const struct run *run, const struct lesson *lesson,
                                   const char *from)
{
    const double quota = fk_quota_read("").cpus;
    const bool short_of_cpus = quota > 0 && quota < 2;
    if (short_of_cpus && lesson_has_device(lesson) &&
        judged_points(lesson, true) < judged_points(lesson, false))
        return judge_all_but_speed(run, lesson, from,
                                   "A device can't be timed with less than two CPUs.", false);
    struct verdict verdict =
        judge_with(run, lesson, from, short_of_cpus ? JUDGE_BY_CPU_TIME : JUDGE_ALL);
    if (verdict.status == STATUS_UNMEASURABLE && !short_of_cpus) {
        verdict_free(&verdict);
        verdict = judge_with(run, lesson, from, JUDGE_BY_CPU_TIME);
    }
    if (verdict.status != STATUS_UNMEASURABLE)
        return verdict;
    bool raced = false;
    for (int i = 0; i < verdict.measurement_count; i++)
        raced |= !isnan(verdict.measurements[i].threshold);
    verdict_free(&verdict);
    return judge_all_but_speed(run, lesson, from,
                               replace_all(verdict.message, "; " ONLY_CORRECTNESS, ""), raced);
}

static struct verdict judge(const struct run *run, const struct lesson *lesson, const char *from)
{
    const enum judging judging = run->options->correctness_only ? JUDGE_CORRECTNESS : JUDGE_ALL;
    if (run->options->hosted && judging == JUDGE_ALL)
        return judge_hosted(run, lesson, from);
    return judge_with(run, lesson, from, judging);
}

/* judge_hosted has made its own second try. */
static bool deserves_repeat(const struct run *run, const struct verdict *verdict)
{
    return verdict->status == STATUS_UNMEASURABLE &&
           (!run->options->hosted || run->options->correctness_only);
}

static void empty_work(const struct run *run)
{
    remove_tree(run->work);
    if (!make_folders(run->work))
        die("can't make %s: %s", run->work, strerror(errno));
}

static void prove_machine(const struct run *run)
{
    const char *solutions = run->options->solutions;
    EACH_LESSON(n, run->to_judge) {
        if (!is_folder(solutions))
            die("there is no folder '%s' with solutions to try this machine on: give --solutions "
                "DIR, or --no-solutions",
                solutions);
        fprintf(stderr, "Trying this machine on the solution of lesson %d\n", n);
        empty_work(run);
        struct verdict verdict = judge(run, run->term->scheme->lessons[n], solutions);
        if (deserves_repeat(run, &verdict)) {
            verdict_free(&verdict);
            verdict = judge(run, run->term->scheme->lessons[n], solutions);
        }
        verdict_free(&verdict);
        if (verdict.status == STATUS_PASS)
            continue;
        fprintf(stderr,
                "flopkit: nobody was graded, since the solution of lesson %d is %s here. %s\n"
                "Leave the lesson out with --lessons, or try --correctness-only.\n",
                n, status_name(verdict.status), one_line(verdict.message));
        exit(exit_code(STATUS_UNMEASURABLE));
    }
}

static void show_progress(struct run *run)
{
    enum { WIDTH = 30, PIPE_SECONDS = 15 };
    const bool terminal = isatty(STDERR_FILENO), last = run->done == run->total;
    const double now = fk_seconds();
    if (!terminal && !last && run->done > 1 && now - run->last_shown < (double)PIPE_SECONDS)
        return;
    run->last_shown = now;
    const int filled = WIDTH * run->done / run->total;
    const int left = (int)((now - run->start) / run->done * (run->total - run->done));
    fprintf(stderr, "%s[%.*s%*s] %d of %d judged, %d:%02d left %s", terminal ? "\r" : "", filled,
            "##############################", WIDTH - filled, "", run->done, run->total, left / 60,
            left % 60, terminal && !last ? "" : "\n");
}

static void store(const struct run *run, const struct job *job, struct verdict *verdict)
{
    const struct words names = words_of(job->lesson->files);
    for (size_t i = 0; i < names.count; i++)
        copy_or_die(join_path(run->work, names.items[i]),
                    join_path(job->folder.text, names.items[i]));
    const char *role;
    json_t *file;
    json_object_foreach(verdict->files, role, file) {
        const char *name = base_name(json_string_value(file));
        if (is_file(join_path(run->work, name)))
            copy_or_die(join_path(run->work, name), join_path(job->folder.text, name));
        json_string_set(file, join_path(job->lesson->name, name));
    }
    verdict->source_hash = strrchr(job->folder.text, '-') + 1;
    json_object_set_new(verdict->evidence, "confinement", text_or_null(run->confined.confinement));
    write_or_die(format("%s.json", job->folder.text), verdict_json_text(verdict));
}

static const char *device_of(const struct verdict *verdict)
{
    return text_at(json_object_get(verdict->evidence, "device"), "name");
}

/* Judging the same files again never loses a decided verdict, nor with --keep-best a better one. A
 * verdict that only `lacks_facts` gives way to a decided one from the same device. */
static bool old_one_stays(const struct run *run, const struct job *job,
                          const struct verdict *verdict, bool lacks_facts)
{
    struct verdict old;
    if (lacks_facts && !verdict_load(format("%s.json", job->folder.text), &old)) {
        const bool stays =
            is_undecided(verdict->status) || !equal(device_of(verdict), device_of(&old));
        verdict_free(&old);
        return stays;
    }
    if (is_undecided(verdict->status))
        return !isnan(stored_share(run, job->folder.text, true, NULL));
    return run->options->keep_best && stored_share(run, job->folder.text, true, job->lesson) >
                                          verdict->score / verdict->max_score;
}

/* A file that another shard has yet to store leaves its answer without a verdict. An answer that
 * can't be measured goes to the end of the list once, since the machine may be quiet by then. */
static void do_jobs(struct run *run, bool lacks_facts)
{
    run->start = fk_seconds();
    for (size_t i = 0; i < run->jobs.count; i++) {
        struct job *job = (struct job *)run->jobs.items[i];
        const struct block *mark = pool_mark();
        bool is_whole = true;
        const char *source;
        empty_work(run);
        EACH(source, job->sources)
            if ((is_whole &= is_folder(source)))
                copy_or_die(source, run->work);
        if (is_whole) {
            struct verdict verdict = judge(run, job->lesson, run->work);
            if (!old_one_stays(run, job, &verdict, lacks_facts))
                store(run, job, &verdict);
            if (!job->is_repeat && deserves_repeat(run, &verdict)) {
                job->is_repeat = true;
                list_add(&run->jobs, job);
                run->total++;
            }
            verdict_free(&verdict);
        }
        run->done++;
        show_progress(run);
        if (run->options->on_progress)
            run->options->on_progress(run->options->context);
        pool_release(mark);
    }
}

static void open_judge(struct run *run)
{
    const struct run_options *options = run->options;
    struct words secrets = {0};
    words_add(&secrets, options->submissions);
    words_add(&secrets, run->term->scheme->out);
    words_add(&secrets, folder_of(run->work));
    words_add(&secrets, options->solutions ? options->solutions : "solutions");
    run->confined = confined_judge_open(secrets, options->allow_unconfined);
    run->confined.device = options->device;
    EACH_LESSON(n, run->to_judge) {
        const char *lack = toolchain_lacks_checker(run->term->scheme->lessons[n]);
        if (lack)
            fprintf(stderr,
                    "flopkit: in lesson %d, races and stray accesses in kernels will not be "
                    "checked, and cost no points, since %s\n",
                    n, lack);
    }
    if (options->solutions)
        prove_machine(run);
}

/* Whether the last download that was graded whole for a lesson was timed. */
static bool class_was_timed(const struct term *term, int lesson)
{
    bool timed = false;
    const struct download *download;
    EACH(download, term->downloads)
        if (download->lessons[lesson] && !download->is_partial)
            timed = !download->correctness_only;
    return timed;
}

/* A decided verdict on the same files stands, unless this download holds them and is to be judged
 * anew. A run without timing would grade a part of a timed class by other rules, so it is refused
 * unless it is for one student, whose timed verdicts stand, and whose undecided answers stay so. */
static bool needs_verdict(struct run *run, const struct version *version,
                          const struct lesson *lesson)
{
    const struct run_options *options = run->options;
    const bool keeps_timing = options->correctness_only && !options->may_drop_timing;
    if (keeps_timing && options->regrade && class_was_timed(run->term, lesson->number))
        return false;
    if (keeps_timing && !isnan(stored_share(run, version->folder, false, NULL)) &&
        isnan(stored_share(run, version->folder, true, NULL))) {
        if (!options->regrade)
            die("lesson %d has been graded with timing, and --correctness-only would take that "
                "back. Nobody was graded. To settle an undecided answer, give the command without "
                "it on a quiet machine, or set a score in %s. To grade everybody without timing, "
                "add --regrade",
                lesson->number, run->term->overrides.sheet.path);
        return false;
    }
    const bool is_given =
        index_at(&run->planned, format("upload %s %d", version->attempt->id.text, lesson->number))
            ->count > 0;
    return (is_given && run->options->regrade) ||
           isnan(stored_share(run, version->folder, is_given, NULL));
}

void run_class(const struct term *term, const struct run_options *options)
{
    struct run run = {term, options, .work = join_path(scratch_folder(), "work")};
    const struct student *student;
    const struct attempt *attempt;
    EACH(student, term->students) {
        if (options->only && student != options->only)
            continue;
        bool has_upload = false;
        const struct answer *answer;
        EACH(attempt, student->attempts)
            EACH(answer, attempt->answers)
                if (attempt->upload && (has_upload = true))
                    index_is_new(&run.planned,
                                 format("upload %s %d", attempt->id.text, answer->lesson));
        if (has_upload)
            plan_jobs(&run, student, term->wanted, needs_verdict);
    }
    if (run.total > 0)
        open_judge(&run);
    EACH_ATTEMPT(attempt, term->downloads)
    if (attempt->upload)
        attempt_store(term->scheme, attempt);
    const struct download *download;
    EACH(download, term->downloads)
        if (download->is_given)
            download_save(download);
    if (options->on_progress)
        options->on_progress(options->context);
    do_jobs(&run, false);
}

static bool ran_here(const struct verdict *verdict)
{
    static json_t *machine; /* described once, and only if needed, since that takes a while */
    fk_machine here;
    if (!machine && fk_machine_describe(&here, NULL))
        machine = machine_to_json(&here);
    return equal(text_at(verdict->machine, "cpu"), text_at(machine, "cpu")) &&
           number_at(verdict->machine, "usable") == number_at(machine, "usable");
}

static bool needs_facts(struct run *run, const struct version *version, const struct lesson *lesson)
{
    (void)run;
    struct verdict verdict;
    if (!is_folder(version->folder) || verdict_load(format("%s.json", version->folder), &verdict))
        return false;
    const bool needs = !score_verdict(&verdict, lesson) && ran_here(&verdict);
    verdict_free(&verdict);
    return needs;
}

void run_for_missing_facts(const struct term *term, const struct run_options *options)
{
    struct run run = {term, options, .work = join_path(scratch_folder(), "work")};
    const struct student *student;
    EACH(student, term->students)
        plan_jobs(&run, student, term->collected, needs_facts);
    if (run.total == 0)
        return;
    fprintf(stderr,
            "A threshold has changed, and what was measured does not decide %d answer%s. Judging "
            "again\n",
            run.total, run.total == 1 ? "" : "s");
    open_judge(&run);
    do_jobs(&run, true);
}
