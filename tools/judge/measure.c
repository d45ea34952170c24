#include "judge/measure.h"

#include "child/confine.h"
#include "child/toolchain.h"
#include "judge/gauges.h"
#include "judge/roofs.h"
#include "judge/student.h"

#include <math.h>
#include <sched.h>

enum { SWEEP_ROUNDS = 2 };

/* Builds with the same flags share a program, which is disassembled only once. */
static struct disassembly code_of(const struct trial *trial, const struct program *program)
{
    for (const struct entry *entry = trial->entries; entry < trial->entries + trial->entry_count;
         entry++)
        if (entry->timing && entry->timing->evidence.code.count &&
            equal(entry->fast.path, program->path))
            return entry->timing->evidence.code;
    struct launch launch = confined_launch(&trial->space);
    launch.output_limit = 1 << 25;
    words_add_all(&launch.command, format("%s -d --no-show-raw-insn", binutil("objdump")));
    words_add(&launch.command, program->path);
    struct process objdump;
    process_run(&objdump, &launch, 30);
    return disassembly_parse(objdump.output);
}

struct timing *timing_new(struct trial *trial, const struct program *program)
{
    struct timing *timing = allocate(1, sizeof *timing);
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        timing->rates[unit] = timing->kernel_rates[unit] = NAN;
    timing->seconds = timing->lane_use = timing->plain_rate = timing->peak_gflops = NAN;
    timing->ghz = timing->device_gbs = timing->speedup = timing->peak_fraction =
        timing->over_rival = NAN;
    timing->evidence.code = code_of(trial, program);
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

/* Returns the timing, or NULL after a fault. */
static struct timing *rounds_end(struct rounds *rounds, bool worked)
{
    worked = worked && student_close(rounds->trial);
    stay_on_one_cpu(false);
    return worked ? rounds->timing : NULL;
}

bool measure_entry(struct trial *trial, struct entry *entry)
{
    struct rounds rounds = rounds_new(trial, entry, FK_TIMED, "timed");
    const struct baseline *baseline = baseline_of(trial->lesson, entry->variant);
    rounds.timing->race.threshold = entry->variant->threshold;
    if (baseline && entry->variant->threshold > 0 && !trial->options.correctness_only &&
        !trial->options.run_only && (!baseline->gpu_effect || trial_on_gpu(trial)))
        rounds.baseline = baseline;
    const bool shown = entry == trial->entries && !trial->options.correctness_only;
    const bool ran = run_race(&rounds, &entry->fast, NULL) &&
                     (!shown || trial->on_device || gauge_lanes(&rounds));
    if (ran)
        gauge_speedup(&rounds, trial->entries[0].timing);
    if (ran && rounds.baseline && rounds.timing->outcome == FK_RACE_REACHED)
        gauge_rival(&rounds);
    if (ran && shown && !trial->options.run_only)
        measure_roofs(trial, entry->variant, rounds.baseline, rounds.timing);
    entry->timing = rounds_end(&rounds, ran);
    return entry->timing != NULL;
}

static bool benchmark_at(struct trial *trial, struct entry *entry, const char *name, int scale)
{
    struct rounds rounds = rounds_new(trial, entry, FK_NAMED, "benchmark");
    rounds.series->name = name;
    rounds.series->scale = scale;
    const bool ran = run_race(&rounds, &entry->fast, NULL);
    if (ran && entry == trial->entries && scale == 1)
        student_keep_picture(trial, &rounds.series->current);
    if (ran)
        gauge_speedup(&rounds, entry == trial->entries ? NULL : trial->entries[0].benchmark);
    entry->benchmark = rounds_end(&rounds, ran);
    return entry->benchmark != NULL;
}

/* In a short run, starting threads and kernels hides the rate. So fast code gets a larger case. */
bool benchmark_entry(struct trial *trial, struct entry *entry, const char *name)
{
    static const double SHORT_SECONDS = 0.015;
    if (!benchmark_at(trial, entry, name, 1))
        return false;
    const struct timing *first = entry->benchmark;
    const double seconds =
        fmin(first->seconds, first->evidence.kernel_seconds > 0
                                 ? first->evidence.kernel_seconds / first->evidence.runs
                                 : INFINITY);
    return seconds >= SHORT_SECONDS ||
           benchmark_at(trial, entry, name, 8 * seconds >= 2 * SHORT_SECONDS ? 2 : 4);
}

struct timing *measure_on_device(struct trial *trial, const struct entry *entry, const char *place)
{
    struct rounds rounds = rounds_new(trial, entry, FK_TIMED, place);
    return rounds_end(&rounds, run_race(&rounds, &entry->fast, place));
}

/* The best of a few rounds on the current case, as a row of the verdict's table; or NULL. */
static json_t *sweep_row(struct rounds *rounds)
{
    const fk_case *c = &rounds->series->current;
    forget_rounds(rounds->timing);
    double gflops = NAN, gbs = NAN;
    for (int i = 0; i < SWEEP_ROUNDS; i++) {
        if (!run_round(rounds))
            return NULL;
        gflops = fmax(gflops, rounds->rates[IN_FLOPS][i]);
        gbs = fmax(gbs, rounds->rates[IN_BYTES][i]);
    }
    return json_pack("{so so so so ss}", "case", text_or_null(c->label), "gflops",
                     number_or_null(gflops), "gbs", number_or_null(gbs), "ratio",
                     number_or_null(fk_race_best(&rounds->timing->race)), "baseline",
                     rounds->baseline ? rounds->baseline->title : "");
}

bool sweep_entry(struct trial *trial, const struct entry *entry)
{
    struct rounds rounds = rounds_new(trial, entry, FK_SWEEP, "sweep");
    rounds.baseline = baseline_of(trial->lesson, entry->variant);
    json_t *rows = json_array();
    json_object_set_new(trial->verdict.evidence, "sweep", rows);
    bool ran =
        student_start(trial, (struct session_plan){&entry->fast, .payload_bytes = MAX_CASE_BYTES});
    while (ran && series_next(rounds.series))
        ran = json_array_append_new(rows, sweep_row(&rounds)) == 0;
    return rounds_end(&rounds, ran) != NULL;
}
