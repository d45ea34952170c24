/* flopkit threads and timeline */
#include "cli/commands.h"

#include "cli/progress.h"
#include "common/files.h"
#include "drivers/task_spy.h"
#include "judge/solving.h"
#include "judge/tasks.h"
#include "report/task_timeline.h"
#include "report/thread_chart.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 32, PASSES = 2, RUNS = 3, MOST_DRAWN_THREADS = 1024 };

static const double LONG_ENOUGH = 0.05; /* seconds on one thread, to hide waking the others */

static struct fault begin(struct trial *trial, const char *number, struct trial_options options)
{
    const struct lesson *lesson = lesson_argument(number);
    if (lesson_has_device(lesson) || lesson->variants[0].threads != THREADS_ALL)
        die("lesson %d is not one with threads, as lesson 7 is", lesson->number);
    options.seed = seed_argument(NULL);
    options.run_only = options.runs_starter = true;
    TRY(trial_begin(trial, lesson, options));
    if (trial->entries[0].fast.threading == OPENMP_THREADS)
        return NO_FAULT;
    return FAULT(STATUS_TECHNIQUE, "Your code %s, and this command follows only OpenMP's.",
                 trial->entries[0].fast.threading == OWN_THREADS ? "starts threads of its own"
                                                                 : "starts no threads yet");
}

/* The first run is verified, and pays for page faults and new threads. */
static struct fault warm_up(struct trial *trial, const struct program *program, fk_case *c,
                            int threads)
{
    const struct task task = task_of(c);
    TRY(student_start(
        trial, (struct session_plan){program, task_bytes(&task),
                                     .settings = words_of(format("OMP_NUM_THREADS=%d", threads))}));
    return student_solve(trial, c);
}

/* ---- Speed against threads ---- */

static struct fault time_row(struct trial *trial, fk_case *c, struct thread_row *row)
{
    TRY(warm_up(trial, &trial->entries[0].fast, c, row->threads));
    for (int i = 0; i < RUNS; i++) {
        TRY(student_run(trial, c));
        const struct session *session = trial->session;
        row->quiet |= session->quiet;
        if (session->seconds < row->seconds) {
            row->seconds = session->seconds;
            row->busy_cores = session->cpu_seconds / session->seconds;
        }
    }
    return student_close(trial);
}

/* All rows are timed more than once, so that one slow spell of the machine spoils none of them. */
static struct fault time_rows(struct trial *trial, struct series *series, struct thread_row *rows,
                              int count)
{
    TRY(warm_up(trial, &trial->entries[0].fast, series_next(series), 1));
    series_grow(series, trial->session->seconds, LONG_ENOUGH);
    fk_case *c = series_next(series);
    for (int i = 0; i < PASSES * count; i++)
        TRY(time_row(trial, c, &rows[i % count]));
    for (int i = 0; i < count; i++)
        rows[i].speedup = rows[0].seconds / rows[i].seconds;
    return NO_FAULT;
}

/* 1, 2, 3, 4, 6, 8, 12, 16 and so on, and then all the cores. Returns how many rows there are. */
static int plan_rows(struct thread_row *rows, int cores, double work, double span)
{
    int count = 0;
    for (int threads = 1; count == 0 || rows[count - 1].threads < cores;) {
        const int used = threads < cores && count + 1 < MOST_ROWS ? threads : cores;
        rows[count++] = (struct thread_row){used, .seconds = INFINITY,
                                            .at_most = isnan(work) ? NAN : fmin(used, work / span),
                                            .greedy = work / ((work - span) / used + span)};
        threads += threads & (threads - 1) ? threads / 3 : (threads + 1) / 2;
    }
    return count;
}

static double amount_argument(const char *name, const char *text)
{
    char *rest;
    const double amount = text ? strtod(text, &rest) : NAN;
    if (text && (*rest || !(amount > 0) || !isfinite(amount)))
        die("the %s has to be a number above 0, like 20000 or 2e7, not '%s'", name, text);
    return amount;
}

static json_t *rows_to_json(const struct thread_row *rows, int count)
{
    json_t *list = json_array();
    for (const struct thread_row *row = rows; row < rows + count; row++)
        json_array_append_new(list, json_pack("{si so so so sb so so}", "threads", row->threads,
                                              "seconds", number_or_null(row->seconds), "speedup",
                                              number_or_null(row->speedup), "busy_cores",
                                              number_or_null(row->busy_cores), "quiet", row->quiet,
                                              "at_most", number_or_null(row->at_most), "greedy",
                                              number_or_null(row->greedy)));
    return list;
}

int run_threads(int argc, char **argv)
{
    struct trial_options options = {0};
    const char *json = NULL, *work_text = NULL, *span_text = NULL;
    const struct option_row option_rows[] = {
        {"work", "W", &work_text, "the steps that your code takes in all, in any unit"},
        {"span", "S", &span_text, "those on its longest chain, in the same unit"},
        FROM_OPTION(&options.from),
        CFLAGS_OPTION(&options.cflags),
        {"json", "FILE", &json, "write the result there too; with -, print only JSON"},
        {0}};
    const struct usage usage = {
        "threads N [OPTIONS]",
        "Times lesson N on one input with more and more threads, and charts the speedup.\n"
        "With the work and the span that you have worked out, it shows their bounds too:\n"
        "  flopkit threads 41 --work 20 --span 2",
        1, 1};
    const char *number = read_options(argc, argv, usage, option_rows).items[0];
    const double work = amount_argument("work", work_text),
                 span = amount_argument("span", span_text);
    if (isnan(work) != isnan(span) || span > work)
        die("give both the work and the span. The span is a part of the work, so it is no larger");
    if (json && !equal(json, "-"))
        output_argument(json);

    struct trial *trial = allocate(1, sizeof *trial);
    struct fault fault = begin(trial, number, options);
    if (is_fault(fault))
        return report_fault(trial, fault);
    if (trial->space.machine.usable == 1)
        return report_fault(trial, FAULT(STATUS_UNMEASURABLE, "With one usable core, no speedup "
                                                              "from threads can show."));
    struct thread_row rows[MOST_ROWS];
    const int count = plan_rows(rows, trial->space.machine.usable, work, span);
    struct series *series = series_new(trial, trial->entries[0].variant, FK_TIMED, "threads");
    fault = time_rows(trial, series, rows, count);
    if (is_fault(fault))
        return report_fault(trial, fault);
    if (!equal(json, "-"))
        printf("Lesson %d, on %s:\n\n%s", trial->lesson->number, series->current.label,
               thread_chart_text(rows, count));
    save_json(json,
              json_pack("{si si so so}", "format", 1, "lesson", trial->lesson->number, "case",
                        text_or_null(series->current.label), "rows", rows_to_json(rows, count)));
    trial_end(trial);
    return 0;
}

/* ---- The timeline ---- */

/* The log comes from the student's process, so nothing in it is taken on trust. */
static struct fault read_timeline(const struct trial *trial, struct task_timeline *timeline)
{
    size_t size = 0;
    const struct task_event *events = (const void *)read_file(
        join_path(trial->space.folder, TASK_LOG), MOST_TASK_EVENTS * sizeof *events, &size);
    const size_t count = events ? size / sizeof *events : 0;
    if (count == MOST_TASK_EVENTS)
        return FAULT(STATUS_TECHNIQUE,
                     "Your threads start tasks or wait hundreds of thousands of times in one call, "
                     "which is too often to draw. Make no task below a cut-off.");
    const struct task_event **last = allocate(MOST_DRAWN_THREADS, sizeof(void *));
    timeline->stretches = allocate(count + 1, sizeof *timeline->stretches);
    for (size_t i = 0; i < count; i++) {
        const struct task_event *event = &events[i];
        if (event->thread < 0 || event->thread >= MOST_DRAWN_THREADS ||
            !(event->seconds >= 0 && event->seconds < 1e6))
            return FAULT(STATUS_CRASH, "Your code has damaged the log of its tasks.");
        const struct task_event *before = last[event->thread];
        if (before && before->doing >= OUTSIDE_TASKS)
            timeline->stretches[timeline->count++] =
                (struct stretch){event->thread, before->doing, before->seconds, event->seconds};
        last[event->thread] = event;
        timeline->threads = (int)fmax(timeline->threads, event->thread + 1);
        timeline->tasks = (int)fmax(timeline->tasks, event->doing);
        timeline->seconds = fmax(timeline->seconds, event->seconds);
    }
    return timeline->seconds > 0 ? NO_FAULT
                                 : FAULT(STATUS_CRASH, "Your program left no log of its tasks.");
}

static struct fault record_timeline(struct trial *trial, struct task_timeline *timeline)
{
    struct program *program = allocate(1, sizeof *program);
    TRY(build_with_task_spy(trial, WATCH_NOTHING, program));
    struct series *series = series_new(trial, program->variant, FK_TIMED, "timeline");
    series->scale = 2; /* a case of scale 1 is too short to show the tasks */
    fk_case *c = series_next(series);
    TRY(warm_up(trial, program, c, (int)fmax(trial->space.machine.usable, 2)));
    TRY(student_solve(trial, c));
    TRY(read_timeline(trial, timeline));
    printf("Lesson %d, on %s:\n\n%s", trial->lesson->number, c->label,
           task_timeline_text(timeline));
    if (!trial->session->quiet)
        printf("Threads had to wait for a CPU during this run, and that counts as working here.\n");
    return student_close(trial);
}

int run_timeline(int argc, char **argv)
{
    struct trial_options options = {0};
    const char *out = NULL;
    const struct option_row rows[] = {
        FROM_OPTION(&options.from),
        CFLAGS_OPTION(&options.cflags),
        {"out", "FILE", &out, "where the picture goes, as SVG (default: in .flopkit/)"},
        {0}};
    const struct usage usage = {
        "timeline N [OPTIONS]",
        "Runs lesson N once, and draws which of OpenMP's threads ran which task, and when each\n"
        "waited at a taskwait, a barrier or a lock.",
        1, 1};
    const char *number = read_options(argc, argv, usage, rows).items[0];
    if (out)
        output_argument(out);
    struct trial *trial = allocate(1, sizeof *trial);
    struct task_timeline timeline = {0};
    struct fault fault = begin(trial, number, options);
    fault = is_fault(fault) ? fault : record_timeline(trial, &timeline);
    if (is_fault(fault))
        return report_fault(trial, fault);
    if (!out) {
        const char *folder = progress_folder(progress_root(options.from), trial->lesson->number);
        make_folders(folder);
        out = join_path(folder, "timeline.svg");
    }
    if (!write_text(out, task_timeline_svg(&timeline)))
        die("can't write %s: %s", out, strerror(errno));
    printf("The picture is %s\n", one_line(out));
    trial_end(trial);
    return 0;
}
