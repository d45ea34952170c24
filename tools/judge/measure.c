#include "judge/measure.h"

#include "child/confine.h"
#include "child/toolchain.h"
#include "judge/gauges.h"
#include "judge/roofs.h"
#include "judge/solving.h"

#include <math.h>
#include <sched.h>

enum { SWEEP_ROUNDS = 2 };

/* Builds with the same flags share a program, which is disassembled only once. */
static void disassemble(const struct trial *trial, const struct program *program,
                        struct evidence *evidence)
{
    for (const struct entry *entry = trial->entries; entry < trial->entries + trial->entry_count;
         entry++) {
        if (entry->timing && entry->timing->evidence.code.count &&
            equal(entry->fast.path, program->path)) {
            evidence->code = entry->timing->evidence.code;
            return;
        }
    }
    struct launch launch = confined_launch(&trial->space);
    launch.output_limit = 1 << 25;
    words_add_all(&launch.command, format("%s -d --no-show-raw-insn", binutil("objdump")));
    words_add(&launch.command, program->path);
    struct process objdump;
    if (process_run(&objdump, &launch, 30))
        evidence->code = disassembly_parse(objdump.output);
    if (evidence->code.count == 0)
        evidence->unreadable =
            format("%s could not read your program (%s)", binutil("objdump"),
                   objdump.timed_out ? "it did not finish"
                                     : one_line(trimmed(format("%.200s", objdump.output))));
}

struct timing *timing_new(struct trial *trial, const struct program *program)
{
    struct timing *timing = allocate(1, sizeof *timing);
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        timing->rates[unit] = timing->kernel_rates[unit] = NAN;
    timing->seconds = timing->lane_use = timing->plain_rate = timing->peak_gflops = NAN;
    timing->ghz = timing->device_gbs = timing->speedup = timing->peak_fraction =
        timing->over_rival = NAN;
    disassemble(trial, program, &timing->evidence);
    return timing;
}

void stay_on_one_cpu(bool stay)
{
    static cpu_set_t allowed;
    static bool staying;
    const int cpu = sched_getcpu();
    if (stay && !staying && cpu >= 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET((size_t)cpu, &one);
        staying = sched_setaffinity(0, sizeof one, &one) == 0;
    } else if (!stay && staying) {
        sched_setaffinity(0, sizeof allowed, &allowed);
        staying = false;
    }
}

static struct rounds rounds_new(struct trial *trial, const struct entry *entry, fk_case_kind kind,
                                const char *stream)
{
    stay_on_one_cpu((!trial->on_device && entry->variant->threads != THREADS_ALL) ||
                    trial_uses_cpu_time(trial, entry->variant));
    return (struct rounds){trial, entry, entry->variant,
                           series_new(trial, entry->variant, kind, stream),
                           .timing = timing_new(trial, &entry->fast)};
}

/* Closes the program. Unless there was a fault, `*timing` is then what the rounds showed. */
static struct fault rounds_end(struct rounds *rounds, struct fault fault, struct timing **timing)
{
    fault = is_fault(fault) ? fault : student_close(rounds->trial);
    stay_on_one_cpu(false);
    if (!is_fault(fault))
        *timing = rounds->timing;
    return fault;
}

static struct fault race_and_gauge(struct rounds *rounds)
{
    struct trial *trial = rounds->trial;
    const bool shown = rounds->entry == trial->entries && trial_shows_speed(trial, rounds->variant);
    TRY(run_race(rounds, &rounds->entry->fast, NULL));
    if (shown && !trial->on_device)
        TRY(gauge_lanes(rounds));
    gauge_speedup(rounds, trial->entries[0].timing);
    if (rounds->baseline && rounds->timing->outcome == FK_RACE_REACHED)
        gauge_rival(rounds);
    if (shown && !trial->options.run_only)
        measure_roofs(trial, rounds->variant, rounds->baseline, rounds->timing);
    return NO_FAULT;
}

struct fault measure_entry(struct trial *trial, struct entry *entry)
{
    struct rounds rounds = rounds_new(trial, entry, FK_TIMED, "timed");
    const struct baseline *baseline = baseline_of(trial->lesson, entry->variant);
    rounds.timing->race.threshold = entry->variant->threshold;
    if (baseline && entry->variant->threshold > 0 && !trial->options.correctness_only &&
        !trial->options.run_only && (!baseline->gpu_effect || trial_on_gpu(trial)))
        rounds.baseline = baseline;
    return rounds_end(&rounds, race_and_gauge(&rounds), &entry->timing);
}

static struct fault benchmark_at(struct trial *trial, struct entry *entry, const char *name,
                                 int scale)
{
    struct rounds rounds = rounds_new(trial, entry, FK_NAMED, "benchmark");
    rounds.series->name = name;
    rounds.series->scale = scale;
    const struct fault fault = run_race(&rounds, &entry->fast, NULL);
    if (!is_fault(fault) && entry == trial->entries && scale == 1)
        student_keep_picture(trial, &rounds.series->current);
    if (!is_fault(fault))
        gauge_speedup(&rounds, entry == trial->entries ? NULL : trial->entries[0].benchmark);
    return rounds_end(&rounds, fault, &entry->benchmark);
}

/* In a short run, starting threads and kernels hides the rate. So fast code gets a larger case. */
struct fault benchmark_entry(struct trial *trial, struct entry *entry, const char *name)
{
    static const double SHORT_SECONDS = 0.015;
    TRY(benchmark_at(trial, entry, name, 1));
    const struct timing *first = entry->benchmark;
    const double seconds =
        fmin(first->seconds, first->evidence.kernel_seconds > 0
                                 ? first->evidence.kernel_seconds / first->evidence.runs
                                 : INFINITY);
    if (seconds >= SHORT_SECONDS)
        return NO_FAULT;
    return benchmark_at(trial, entry, name, 8 * seconds >= 2 * SHORT_SECONDS ? 2 : 4);
}

struct fault measure_on_device(struct trial *trial, const struct entry *entry, const char *place,
                               struct timing **timing)
{
    struct rounds rounds = rounds_new(trial, entry, FK_TIMED, place);
    return rounds_end(&rounds, run_race(&rounds, &entry->fast, place), timing);
}

struct fault measure_part(struct trial *trial, const struct entry *entry, int part,
                          struct timing **timing)
{
    struct rounds rounds = rounds_new(trial, entry, FK_TIMED, "part");
    rounds.series->part = part;
    return rounds_end(&rounds, run_race(&rounds, &entry->fast, NULL), timing);
}

/* Adds the best of a few rounds on the current case to the verdict's table. */
static struct fault add_sweep_row(struct rounds *rounds, json_t *rows)
{
    forget_rounds(rounds->timing);
    double gflops = NAN, gbs = NAN;
    /* Each round would repeat an untimed step, which takes far longer than the round itself. */
    const bool once = rounds->entry->timing->has_missed || lesson_prepares(rounds->trial->lesson);
    for (int i = 0; i < (once ? 1 : SWEEP_ROUNDS); i++) {
        TRY(run_round(rounds));
        gflops = fmax(gflops, rounds->rates[IN_FLOPS][i]);
        gbs = fmax(gbs, rounds->rates[IN_BYTES][i]);
    }
    json_array_append_new(
        rows, json_pack("{so so so so ss}", "case", text_or_null(rounds->series->current.label),
                        "gflops", number_or_null(gflops), "gbs", number_or_null(gbs), "ratio",
                        number_or_null(fk_race_best(&rounds->timing->race)), "baseline",
                        rounds->baseline ? rounds->baseline->title : ""));
    return NO_FAULT;
}

struct fault sweep_entry(struct trial *trial, const struct entry *entry)
{
    struct rounds rounds = rounds_new(trial, entry, FK_SWEEP, "sweep");
    rounds.baseline = baseline_of(trial->lesson, entry->variant);
    json_t *rows = json_array();
    json_object_set_new(trial->verdict.evidence, "sweep", rows);
    struct fault fault =
        student_start(trial, (struct session_plan){&entry->fast, .payload_bytes = MAX_CASE_BYTES});
    while (!is_fault(fault) && series_next(rounds.series))
        fault = add_sweep_row(&rounds, rows);
    if (fault.status == STATUS_TIMEOUT && fault.on_case)
        json_array_append_new(rows,
                              json_pack("{so so}", "case", text_or_null(fault.on_case->label),
                                        "stopped_after", number_or_null(trial->session->limit)));
    return rounds_end(&rounds, fault, &(struct timing *){NULL});
}
