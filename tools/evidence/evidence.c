#include "evidence/evidence.h"

#include "common/files.h"
#include "verdict/margins.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void evidence_restart(struct evidence *evidence)
{
    const struct disassembly code = evidence->code;
    const double build_seconds = evidence->build_seconds;
    const char *unreadable = evidence->unreadable;
    memset(evidence, 0, sizeof *evidence);
    evidence->code = code;
    evidence->unreadable = unreadable;
    evidence->build_seconds = build_seconds;
}

static const char *library_at(struct evidence *evidence, uint64_t address, pid_t pid)
{
    if (!evidence->modules)
        evidence->modules = allocate(1, sizeof *evidence->modules);
    if (!module_at(evidence->modules, address))
        modules_update(evidence->modules, pid);
    const struct module *module = module_at(evidence->modules, address);
    return module && *module->path == '/' ? base_name(module->path) : NULL;
}

void evidence_add_sample(struct evidence *evidence, uint64_t address, pid_t pid)
{
    if (evidence->sample_count == MAX_SAMPLES)
        return;
    struct sample *sample = &evidence->samples[evidence->sample_count++];
    *sample = (struct sample){address, .instruction = instruction_at(&evidence->code, address)};
    if (sample->instruction)
        sample->arithmetic = credit_sample(&evidence->code, sample->instruction);
    else if (pid > 0)
        sample->library = library_at(evidence, address, pid);
}

void evidence_add_heap(struct evidence *evidence, uint32_t bytes)
{
    const double growth = (int32_t)(bytes - evidence->heap_bytes);
    if (evidence->heap_readings > 0)
        evidence->leak_bytes =
            evidence->heap_readings == 1 ? growth : fmin(evidence->leak_bytes, growth);
    evidence->heap_bytes = bytes;
    evidence->heap_readings++;
}

double evidence_leak(const struct evidence *evidence)
{
    const double least = evidence->device_count > 0 ? LEAST_DEVICE_LEAK : LEAST_LEAK;
    return evidence->heap_readings >= 3 && evidence->leak_bytes >= least ? evidence->leak_bytes : 0;
}

static int descending(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a < b) - (a > b);
}

static void add_load(struct thread_load *load, const struct thread_times *spent)
{
    double seconds[MAX_THREADS];
    for (int i = 0; i < spent->count; i++)
        seconds[i] = spent->threads[i].running;
    qsort(seconds, (size_t)spent->count, sizeof *seconds, descending);
    for (int i = 0; i < spent->count; i++)
        load->ranked[i] += seconds[i];
    load->total += spent->total;
    load->runs++;
    load->count = spent->count > load->count ? spent->count : load->count;
}

void evidence_add_times(struct evidence *evidence, const struct thread_times *spent, bool sampled)
{
    add_load(&evidence->load, spent);
    if (!sampled)
        add_load(&evidence->unsampled_load, spent);
    if (spent->count > evidence->most_threads)
        evidence->most_threads = spent->count;
}

double evidence_add_events(struct evidence *evidence, const struct reply *reply)
{
    /* A driver only ever appends to its list of devices. */
    evidence->device_count = (int)reply->device_count;
    for (int i = 0; i < evidence->device_count; i++)
        evidence->devices[i].facts = reply->devices[i];
    double busy[MAX_DEVICES] = {0}, kernel_seconds = 0, transfer_bytes = 0;
    evidence->timeline_count = 0;
    for (uint32_t i = 0; i < reply->event_count; i++) {
        const struct event *event = &reply->events[i];
        const double seconds = event->end - event->start;
        if (event->kind == EVENT_BUILD) {
            evidence->build_seconds += seconds;
            continue;
        }
        evidence->timeline[evidence->timeline_count++] = *event;
        if (event->kind == EVENT_KERNEL) {
            struct device_use *use = &evidence->devices[event->device];
            use->kernels++;
            if (event->local_bytes > evidence->most_local_bytes)
                evidence->most_local_bytes = event->local_bytes;
            use->work_items += event->amount;
            use->kernel_seconds += seconds;
            busy[event->device] += seconds;
            kernel_seconds = fmax(kernel_seconds, busy[event->device]);
        } else {
            evidence->transfer_seconds += seconds;
            transfer_bytes += event->amount;
        }
    }
    double all_seconds = 0;
    for (int i = 0; i < evidence->device_count; i++)
        all_seconds += busy[i];
    evidence->one_device_runs += kernel_seconds > NEARLY_ALL_ON_ONE_DEVICE * all_seconds;
    evidence->transfer_bytes += transfer_bytes;
    evidence->most_transfer_bytes = fmax(evidence->most_transfer_bytes, transfer_bytes);
    evidence->kernel_seconds += kernel_seconds;
    return kernel_seconds;
}

double evidence_work_items(const struct evidence *evidence)
{
    double items = 0;
    for (int i = 0; i < evidence->device_count; i++)
        items += evidence->devices[i].work_items;
    return items;
}

bool evidence_was_busy(const struct evidence *evidence)
{
    return was_busy(evidence->disturbed_runs, evidence->runs);
}

unsigned traits_named(const char *words)
{
    const struct words names = words_of(TRAIT_NAMES);
    unsigned traits = 0;
    for (size_t i = 0; i < names.count; i++)
        traits |= has_word(words, names.items[i]) ? 1u << i : 0;
    return traits;
}

static bool fits(struct arithmetic kind, unsigned wanted)
{
    const unsigned traits = (kind.unit == UNIT_X87   ? TRAIT_X87
                             : kind.chooses_integers ? 0u
                                                     : 1u << kind.format) |
                            (kind.unit == UNIT_SCALAR ? TRAIT_SCALAR : 0u) |
                            (kind.unit == UNIT_MATRIX ? TRAIT_MATRIX : 0u) |
                            (kind.bits >= 128 ? TRAIT_PACKED : 0u) |
                            (kind.bits >= 256 ? TRAIT_WIDE : 0u) | (kind.fma ? TRAIT_FMA : 0u) |
                            (kind.needs_avx ? 0u : TRAIT_SSE2) | (kind.needs_avx2 ? 0u : TRAIT_AVX);
    return kind.unit != UNIT_NONE && (wanted & ~traits) == 0 && !(traits & ~wanted & TRAIT_INT8);
}

bool traits_are_possible(unsigned traits)
{
    static const char *const examples[] = {
        "fmul %st(1),%st",         "mulss %xmm0,%xmm0",       "mulsd %xmm0,%xmm0",
        "mulps %xmm0,%xmm0",       "mulpd %xmm0,%xmm0",       "vfmadd231ss %xmm0,%xmm0",
        "vfmadd231sd %xmm0,%xmm0", "vfmadd231ps %ymm0,%ymm0", "vfmadd231pd %ymm0,%ymm0",
        "vfmadd231sh %xmm0,%xmm0", "vfmadd231ph %ymm0,%ymm0", "vdpbf16ps %ymm0,%ymm0",
        "vpdpbusd %ymm0,%ymm0",    "tdpbf16ps %tmm0,%tmm0",   "tdpfp16ps %tmm0,%tmm0",
        "tdpbssd %tmm0,%tmm0",     "fmopa za0.s, p0/m"};
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        if (fits(classify(examples[i]), traits))
            return true;
    return false;
}

double evidence_share(const struct evidence *evidence, unsigned traits)
{
    int fitting = 0;
    for (int i = 0; i < evidence->sample_count; i++)
        fitting += fits(evidence->samples[i].arithmetic, traits);
    return evidence->sample_count ? (double)fitting / evidence->sample_count : 0;
}

double evidence_share_beside_vectors(const struct evidence *evidence, unsigned traits)
{
    int fitting = 0;
    for (const struct sample *each = evidence->samples;
         each < evidence->samples + evidence->sample_count; each++)
        fitting +=
            fits(each->arithmetic, traits) && !loop_has_vectors(&evidence->code, each->instruction);
    return evidence->sample_count ? (double)fitting / evidence->sample_count : 0;
}

const char *evidence_top_library(const struct evidence *evidence, double *share)
{
    const char *top = NULL;
    *share = 0;
    for (int k = 0; evidence->modules && k < evidence->modules->count; k++) {
        const char *name = base_name(evidence->modules->items[k].path);
        double its_share = 0;
        for (int i = 0; i < evidence->sample_count; i++)
            if (evidence->samples[i].library && equal(evidence->samples[i].library, name))
                its_share += 1.0 / evidence->sample_count;
        top = its_share > *share ? name : top;
        *share = fmax(*share, its_share);
    }
    return top;
}

const char *evidence_commonest(const struct evidence *evidence, unsigned traits)
{
    struct instruction_share shares[32];
    const int kinds = evidence_shares(evidence, shares, COUNT_OF(shares));
    for (int i = 0; i < kinds; i++)
        if (fits(shares[i].arithmetic, traits))
            return shares[i].name;
    return NULL;
}

static int larger_share_first(const void *left, const void *right)
{
    const double a = ((const struct instruction_share *)left)->share;
    const double b = ((const struct instruction_share *)right)->share;
    return (a < b) - (a > b);
}

int evidence_shares(const struct evidence *evidence, struct instruction_share *shares, int room)
{
    int count = 0;
    for (int i = 0; i < evidence->sample_count; i++) {
        const struct sample *sample = &evidence->samples[i];
        const char *name = sample->instruction ? arithmetic_name(sample->arithmetic) : "libraries";
        int k = 0;
        while (k < count && !equal(shares[k].name, name))
            k++;
        if (k == room)
            continue;
        if (k == count)
            shares[count++] = (struct instruction_share){name, sample->arithmetic, 0};
        shares[k].share += 1.0 / evidence->sample_count;
    }
    qsort(shares, (size_t)count, sizeof *shares, larger_share_first);
    return count;
}

int evidence_lanes(const struct evidence *evidence)
{
    struct instruction_share shares[32];
    const int kinds = evidence_shares(evidence, shares, COUNT_OF(shares));
    /* Vectors can do all the work in a small share of the time, between integer instructions. */
    for (int i = 0; i < kinds && shares[i].share >= 0.05; i++)
        if (shares[i].arithmetic.bits)
            return shares[i].arithmetic.bits /
                   (shares[i].arithmetic.format == FK_ELEMENT_DOUBLE ? 64 : 32);
    return 1;
}

int evidence_thread_shares(const struct evidence *evidence, double *shares)
{
    const struct thread_load *load = &evidence->load;
    int count = 0;
    for (; count < MAX_THREADS && load->ranked[count] > 0; count++)
        shares[count] = fmin(load->ranked[count] / load->total, 1);
    return count;
}

int evidence_working_threads(const struct evidence *evidence, int team)
{
    const struct thread_load *load =
        evidence->unsampled_load.total > 0 ? &evidence->unsampled_load : &evidence->load;
    const int count = load->count;
    const double fair = 1.0 / (count > team ? count : team);
    double accounted = 0;
    int working = 0;
    for (int i = 0; i < count; i++) {
        const double share = load->ranked[i] / load->total;
        const bool only_waited =
            share < 0.25 / count && load->ranked[i] < IDLE_THREAD_SECONDS * load->runs;
        working += share >= fair / 4 && !only_waited;
        accounted += share;
    }
    /* Threads that end with each run take their times with them, but were seen while they ran. */
    if (accounted < 0.75 && evidence->most_threads > count)
        working += evidence->most_threads - count;
    return working;
}
