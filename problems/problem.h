/* A problem is what a lesson's code has to compute. This is all that the kit asks of one, and
 * docs/writing-lessons.md has a whole example.
 *
 * A problem is a folder in problems/. Its call.c runs in the student's program, and hands one case
 * to the student's function. Its other C files run in the judge, and make and verify the cases. */
#ifndef PROBLEMS_PROBLEM_H
#define PROBLEMS_PROBLEM_H

#include <flopkit/random.h>

enum { FK_DIMS = 8, FK_REALS = 40, FK_INPUTS = 8, FK_SETTINGS = 8, FK_MEMORY_BYTES = 4096 };
enum { FK_SIZES = 4, FK_VALUE_KINDS = 8 };

/* Every four bytes of the output hold this before the student's code runs. */
#define FK_POISON 0xdeadbeefu

typedef enum {
    FK_TINY,    /* small, and few enough for a device simulator to get through */
    FK_SMALL,   /* awkward sizes and edge cases, which are not timed */
    FK_TIMED,   /* one round of the race */
    FK_PROBE,   /* made so that its time gives away a shortcut, or work that is not needed */
    FK_SWEEP,   /* one size of the table that the verdict shows */
    FK_STEADY,  /* like a timed case, but no lane is ever idle in it */
    FK_COUNTED, /* short enough for its instructions to be counted one by one */
    FK_NAMED,   /* a standard case, such as the one that `make demo` times */
    FK_LIMIT,   /* at the limits of the problem's domain, and not timed */
} fk_case_kind;

/* How the error depends on something, for a chart in the student's report. */
enum { FK_CHART_BARS = 64 };
typedef struct {
    const char *of;             /* what it depends on: "x" */
    double from, to;            /* the range of that, which the bars share equally */
    double bars[FK_CHART_BARS]; /* the largest error in each part of the range */
} fk_error_chart;

/* One input for the student's code, and the place for its output. */
typedef struct {
    /* The problem sets these when it makes the case. Those in the first group reach call.c. */
    int dims[FK_DIMS];             /* whole numbers that mean what the problem likes: sizes, say */
    double reals[FK_REALS];        /* the same for real numbers */
    size_t input_bytes[FK_INPUTS]; /* 0 for an input that is not used */
    size_t output_bytes;

    /* The work that the case needs: floating-point operations, and bytes read plus bytes written.
     * Either may be 0. Where it depends on the result, give the most that it can be, and let
     * `verify` correct it. */
    double flops, bytes;
    const char *label; /* "a 3x5 matrix", for messages; may be NULL */
    bool keep_picture; /* the student gets a picture of this result */
    bool even_load;    /* equal shares of it take equally long, so the lesson allows fixed shares */
    const char *timeout_advice; /* for this case, in place of problem.ini's; may be NULL */

    /* For a probe case. A bound that is 0 is not applied, and one that is broken is a fault of
     * technique. */
    struct {
        double least_seconds;    /* no hardware could do the work in less */
        double most_of_timed;    /* the longest that it may take, as a multiple of a timed case */
        double most_of_previous; /* the same, as a multiple of the probe case before it */
        const char *fault;       /* completes "The result is right, but ..." */
    } probe;

    /* The kit sets these. Each buffer starts on a multiple of 64 bytes. */
    void *input[FK_INPUTS], *output;
    fk_case_kind kind;
    int index;              /* counts the cases of this kind from 0 */
    int values;             /* for sized_case: which of the domain's kinds of value it holds */
    int units;              /* the cores, or a GPU's compute units, that will share the work */
    bool on_device, on_gpu; /* the work goes to an OpenCL device or the like; that is a GPU */
    bool emulated;          /* the CPU is, so no time counts, and a timed case may be far smaller */
    int lanes;              /* for a counted case: the values in one of the code's vectors */
    /* 1, or more where fast code needs a larger case: see docs/lesson-reference.md. */
    int scale;
    int part;          /* for a timed case: 0 for all the work, or which of `parts`, from 1 on */
    bool for_races;    /* a small case for ThreadSanitizer, which is slow: a few of them will do */
    fk_random *random; /* from the verdict's seed: the only source of chance to use */
    const double *settings; /* the values of the problem's own keys, in the order of its table */
    void *memory; /* FK_MEMORY_BYTES that start as zeros, and last through the cases of one kind */

    /* `verify` and `explain` set these. */
    const char *finding; /* what is wrong with the output; fk_wrong sets it */
    const char *cause;   /* the mistake that would do that; may be NULL */
    bool cause_is_sure;  /* that mistake gives this very output, so the judge looks no further */
    size_t wrong_end; /* the byte after the first wrong four of the output, for a debugger; may stay
                         0 */
    const char *remark; /* a sentence about a right result, which the verdict shows; may be NULL */
    struct {
        double size, allowed;
    } error;                     /* the one that came closest to its bound; fk_note_error sets it */
    const fk_error_chart *chart; /* may be NULL. It has to outlast the case, as `memory` does */
} fk_case;

/* A key of the problem's own in lesson.ini. */
typedef struct {
    const char *name; /* NULL ends the table */
    double fallback, least, most;
    const char
        *choices; /* for a key that takes one of these words. Its value is the word's index */
} fk_setting;

/* All the inputs that a task promises to work on. The judge makes cases from it: some with sizes
 * that are drawn from the seed, and some at its limits. `flopkit lessons --limits` prints it for
 * the lesson's text. */
typedef struct {
    /* The range of each size. Size i is dims[i] of a case. */
    struct {
        const char *name;
        int least, most;
    } sizes[FK_SIZES];
    /* No input, and no output, is larger. 0 promises any size that the ranges allow. */
    double most_bytes;
    /* The most work that the judge puts in a case at the limits. 0 stands for 6.4e9. */
    double most_flops;
    /* If every input is an array of values that may stand in any order: the bytes of one value, up
     * to 8. The judge then also repeats a case with two of them swapped. */
    size_t value_bytes;
    /* The kinds of value. The first is the simplest, which even narrow arithmetic gets right. The
     * last is used at the limits, so it has to be quick to verify. */
    struct {
        const char *name; /* "whole numbers of either sign" */
        const char *hint; /* for code that is wrong on these, and right on the first; may be NULL */
    } values[FK_VALUE_KINDS];
    /* No kind needs more bits than the first, so precision is not what fails on the others. */
    bool same_precision;
} fk_domain;

typedef struct {
    const char *name; /* FK_PROBLEM takes it from the folder */

    /* Makes small or tiny case number `index`. Returns false when there are no more. */
    bool (*small_case)(fk_case *c);
    /* Makes a case for one round of the race. All rounds have the same sizes. */
    void (*timed_case)(fk_case *c);
    /* Writes the inputs. NULL for a problem that has none. */
    void (*fill)(fk_case *c);
    /* Whether the output is right. It sees the judge's own copy of the inputs. */
    bool (*verify)(fk_case *c);
    /* The plain code, which writes a right output. Speedups are measured against it. */
    void (*plain)(const fk_case *c);

    /* All that follows may be left out. */
    const fk_setting *settings;
    /* These two go together. When sized_case is called, the sizes are in dims and `values` is set.
     * It sets the rest, as small_case would. */
    const fk_domain *domain;
    void (*sized_case)(fk_case *c);
    /* How many of the inputs, from the first on, fk_prepare gets to see. 0 if there is no such
     * step. */
    int prepared_inputs;
    /* Cuts a case down to a part that `plain` does in about 10 ms, at the same rate: fewer rows,
     * say. It lowers dims, `flops` and `bytes`, and the inputs stay as they are. Laps of the plain
     * code then take that part, so verdicts come sooner. */
    void (*shorten)(fk_case *c);
    /* Where the student writes several functions, and each has to show the technique: their names,
     * ending in NULL. A timed case whose `part` is 1 then calls only the first, and so on. */
    const char *const *parts;
    /* Makes probe case number `index`. Returns false when there are no more. */
    bool (*probe_case)(fk_case *c);
    /* Makes sweep case number `index`. Returns false when there are no more. */
    bool (*sweep_case)(fk_case *c);
    /* Makes the standard case of that name or, for NULL, one to show as a picture. If dims[0]
     * and dims[1] are set already, they are the width and the height that `flopkit render` asks
     * for. */
    bool (*named_case)(fk_case *c, const char *name);
    /* After `verify` has refused an output: looks for the cause, which may take time. */
    void (*explain)(fk_case *c);
    /* Each writes a PNG file: of the output, and of where `verify` found it wrong. */
    bool (*write_picture)(const fk_case *c, const char *path);
    bool (*write_diff)(const fk_case *c, const char *path);
    /* Makes a case that keeps every lane busy. The speed on it shows what idle lanes cost in the
     * others. Only for problems with no inputs. */
    void (*steady_case)(fk_case *c);
    /* Makes counted case number `index`, with its exact `flops`. Returns false when there are no
     * more. They should have several shapes, so that one fits the groups that the code works in. */
    bool (*counted_case)(fk_case *c);
    /* The command line that makes the student's program repeat the case. See fk_by_hand. */
    const char *(*arguments)(const fk_case *c);
} fk_problem;

/* Text as printf makes it. It lasts until the judge exits. */
__attribute__((format(printf, 1, 2))) const char *fk_text(const char *pattern, ...);

/* For `return fk_wrong(c, "Element %d is %g.", ...)` in `verify`. It evaluates to false. */
#define fk_wrong(c, ...) ((c)->finding = fk_text(__VA_ARGS__), false)

/* For `verify`: notes a value's error and its bound, both in problem.ini's `error_unit`. The
 * verdict shows the error that came closest to its bound in the timed runs. Returns whether this
 * one is within its bound, which a NaN never is. */
static inline bool fk_note_error(fk_case *c, double error, double allowed)
{
    if (allowed > 0 && error * c->error.allowed >= c->error.size * allowed) {
        c->error.size = error;
        c->error.allowed = allowed;
    }
    return error <= allowed;
}

/* Adds an item to a table that the linker gathers from all files, so that nobody keeps a list. */
#define FK_REGISTER(table, item)                                                                   \
    static const void *const item##_entry __attribute__((used, section("fk_" #table))) = &(item)
/* Declares that table as the array from `table`_start up to `table`_end. */
#define FK_TABLE(type, table)                                                                      \
    extern const type *const table##_start[] __asm__("__start_fk_" #table) __attribute__((weak));  \
    extern const type *const table##_end[] __asm__("__stop_fk_" #table) __attribute__((weak))

/* Defines this folder's problem: FK_PROBLEM(.small_case = small_case, .verify = verify, ...); */
#define FK_PROBLEM(...)                                                                            \
    static const fk_problem this_problem = {.name = FK_PROBLEM_NAME, __VA_ARGS__};                 \
    FK_REGISTER(problems, this_problem)

/* call.c defines this: it calls the student's function on the case. Only this is timed. */
void fk_call(const fk_case *c);

/* With `prepared_inputs`, call.c defines this too. It runs before each fk_call, and is not timed,
 * so that a student can convert a matrix before multiplying by it. The other inputs hold poison
 * meanwhile. */
void fk_prepare(const fk_case *c);
/* call.c may then define this, to free what was prepared. It runs once the output has been
 * verified, when the case's buffers are no longer valid. */
void fk_release(void);

/* call.c may define this, to make a case from the arguments of a program that is run by hand. It
 * returns false after saying how to give them. Without it, the program reads a case from a file. */
bool fk_by_hand(int argc, char **argv, fk_case *c);
/* And this, to print something about the output after the time of such a run. */
void fk_summary_by_hand(const fk_case *c);

#endif
