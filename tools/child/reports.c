#include "child/reports.h"

#include "common/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { SHOWN_BYTES = 1500, LEAST_VECTOR_BYTES = 16, MOST_VECTOR_BYTES = 64 };

#define ALIGNMENT_ADVICE                                                                           \
    "An aligned load or store, or a pointer that is cast to a vector's, needs an address that is " \
    "a multiple of the vector's size. The `loadu` and `storeu` intrinsics, fk_load and fk_store "  \
    "take any."

#define SHORT_ARRAY_ADVICE                                                                         \
    "The array is too short for this case, or the index is wrong. An array of a fixed size has "   \
    "to "                                                                                          \
    "hold the largest input that the task allows: else get one from malloc."

static const char RACE_HEADLINE[] = "ThreadSanitizer: data race";

/* From the start of a line near the end, or from a sanitizer's report up to its memory dump. */
const char *printed_excerpt(const struct session *session)
{
    const char *output = session->process.output;
    const char *report = strstr(output, "==ERROR: ");
    if (report) {
        const char *dump = strstr(report, "\nShadow bytes");
        return format("%.*s", dump ? (int)(dump - report - 2) : 2 * SHOWN_BYTES, report + 2);
    }
    const char *race = strstr(output, RACE_HEADLINE);
    if (race) {
        const char *origins = strstr(race, "\n  Thread T");
        return format("%.*s", origins ? (int)(origins - race) : SHOWN_BYTES, race);
    }
    if (strlen(output) <= SHOWN_BYTES)
        return output;
    const char *tail = output + strlen(output) - SHOWN_BYTES, *line = strchr(tail, '\n');
    return format("[...]%s", line ? line : tail);
}

/* The first "FILE:LINE" of the student's in a report, as " at FILE:LINE". */
static const char *students_line(const struct workspace *space, const char *report)
{
    for (size_t i = 0; i < space->sources.names.count; i++) {
        const char *prefix = format("%s:", space->sources.names.items[i]);
        const char *at = strstr(report, prefix);
        if (at && isdigit((unsigned char)at[strlen(prefix)]))
            return format(" at %.*s",
                          (int)(strlen(prefix) + strspn(at + strlen(prefix), "0123456789")), at);
    }
    return "";
}

/* Where the student's code allocated the buffer that a report is about; "" if it did not. */
static const char *allocating_line(const struct workspace *space, const char *report)
{
    const char *start = strstr(report, "\nallocated by"),
               *end = start ? strstr(start, "\n\n") : NULL;
    return end ? students_line(space, format("%.*s", (int)(end - start), start)) : "";
}

static struct fault sanitizer_finding(const struct session *session)
{
    static const struct {
        const char *sign, *meaning, *advice; /* NULL advice stands for the problem's own */
    } findings[] = {
        {"heap-buffer-overflow", "went outside a buffer", NULL},
        {"unknown-crash", "went outside a buffer", NULL}, /* a vector that starts inside it */
        {"stack-buffer-overflow", "went outside a local array", SHORT_ARRAY_ADVICE},
        {"global-buffer-overflow", "went outside a static array", SHORT_ARRAY_ADVICE},
        {"heap-use-after-free", "used memory after it was freed", ""},
        {"stack-overflow", "ran out of stack",
         "A stack holds only a few MB, so a local array that grows with the input overflows it: "
         "get that from malloc. Endless recursion does the same."},
        {"SEGV", "used a bad address",
         "Either an index is far off, or the address is not aligned. " ALIGNMENT_ADVICE},
        {"", "made a memory error", ""},
    };
    const struct workspace *space = session->space;
    const char *output = session->process.output, *undefined = line_with(output, "runtime error: ");
    if (undefined)
        return with_advice(
            FAULT(STATUS_CRASH, "Your code has undefined behaviour%s (%.160s), %s.",
                  students_line(space, strstr(output, undefined)),
                  strstr(undefined, "runtime error: ") + strlen("runtime error: "), session->doing),
            strstr(undefined, "misaligned")               ? ALIGNMENT_ADVICE
            : strstr(undefined, "out of bounds for type") ? SHORT_ARRAY_ADVICE
            : strstr(undefined, "signed integer overflow")
                ? "An int ends at 2,147,483,647: work out products of sizes in size_t."
                : "");
    const char *headline = line_with(output, "ERROR: AddressSanitizer");
    for (size_t i = 0; headline; i++) {
        if (!strstr(headline, findings[i].sign))
            continue;
        const char *report = strstr(output, headline), *access = line_with(report, " of size ");
        const long bytes =
            access ? strtol(strstr(access, " of size ") + strlen(" of size "), NULL, 10) : 0;
        const char *advice = findings[i].advice;
        if (!advice && access && bytes >= LEAST_VECTOR_BYTES && bytes <= MOST_VECTOR_BYTES)
            advice = format("It %s a whole vector of %ld bytes where fewer are left: either the "
                            "tail needs handling of its own, or a loop goes too far.",
                            strstr(access, "WRITE") ? "stores" : "loads", bytes);
        const char *own = allocating_line(space, report);
        if (!advice && *own)
            advice = format("It is the one that you allocate%s: either that is too small, or the "
                            "index is wrong.",
                            own);
        /* The problem's own advice is mostly about its output. */
        if (!advice && access && strstr(access, "READ") && space->lesson->problem->fill)
            advice = "It reads past an end of an array that it was given: check where your loops "
                     "and your tiles end, and the index.";
        return with_advice(FAULT(STATUS_CRASH, "Your code %s%s, %s.", findings[i].meaning,
                                 students_line(space, report), session->doing),
                           advice ? advice
                           : *space->lesson->text.bounds_advice
                               ? format("Is that %s? %s", space->lesson->text.output,
                                        space->lesson->text.bounds_advice)
                               : "");
    }
    return NO_FAULT;
}

/* The text of the line that students_line has found, in quotes. */
static const char *quoted_line(const struct workspace *space, const char *at)
{
    for (size_t i = 0; i < space->sources.names.count; i++) {
        const char *prefix = format(" at %s:", space->sources.names.items[i]);
        const struct words lines = split(space->sources.texts.items[i], '\n');
        const size_t number = starts_with(at, prefix) ? strtoul(at + strlen(prefix), NULL, 10) : 0;
        if (number >= 1 && number <= lines.count)
            return format("%s (`%.100s`)", at, trimmed(lines.items[number - 1]));
    }
    return at;
}

/* A report says "Location is heap block of size 800", or "Location is global 'x' of size 4". */
static bool is_in_an_array(const char *report)
{
    const char *line = line_with(report, "Location is "),
               *size = line ? strstr(line, " of size ") : NULL;
    return size && strtol(size + strlen(" of size "), NULL, 10) > MOST_VECTOR_BYTES;
}

static struct fault explain_race(const struct session *session, const char *report)
{
    const struct workspace *space = session->space;
    const char *previous = strstr(report, "  Previous "), *first = students_line(space, report);
    const char *other = previous ? students_line(space, previous) : first;
    const char *places = quoted_line(space, first);
    const bool in_two_places = *other && !equal(first, other);
    if (in_two_places)
        places = format("%s and%s", places, quoted_line(space, other));
    const bool on_output = strstr(report, "memfd:flopkit") != NULL;
    struct fault fault =
        on_output
            ? FAULT(STATUS_WRONG,
                    "There is a data race%s: two threads use the same element of %s, %s. Each "
                    "element has to belong to one thread. Does every thread run the whole loop, as "
                    "with `parallel` and no `for`, or do their parts overlap?",
                    places, space->lesson->text.output, session->doing)
        : in_two_places && is_in_an_array(report)
            ? FAULT(STATUS_WRONG,
                    "There is a data race%s: one thread writes to a buffer while another uses it, "
                    "%s. If one of those lines has to wait for the other, a barrier is missing "
                    "between them, as after a loop with `nowait`. If each thread needs a buffer of "
                    "its own, allocate it inside the parallel region.",
                    places, session->doing)
            : FAULT(STATUS_WRONG,
                    "There is a data race%s: one thread writes a variable while another uses it, "
                    "%s. The result may come out right by luck. If each thread needs its own, "
                    "declare it inside the parallel loop or region. If it is meant to be shared, "
                    "it needs an atomic, a lock or a reduction, or else a barrier between a loop "
                    "that writes it and one that reads it.",
                    places, session->doing);
    fault.witness = on_output ? SEEN_DATA_RACE_ON_OUTPUT : SEEN_DATA_RACE;
    fault.log = printed_excerpt(session);
    return fault;
}

/* Whether the report's line is a loop with `reduction(inscan, ...)`, or its pragma. GCC 12 and
 * Clang 14 and 19 have faults of their own there. */
static bool is_at_inscan(const struct workspace *space, const char *report)
{
    const char *at = students_line(space, report), *colon = strrchr(at, ':');
    if (!colon)
        return false;
    const char *before = format("%.*s:%ld", (int)(colon - at), at, strtol(colon + 1, NULL, 10) - 1);
    return strstr(quoted_line(space, at), "inscan") || strstr(quoted_line(space, before), "inscan");
}

struct fault read_sanitizer_report(const struct session *session)
{
    const char *race = strstr(session->process.output, RACE_HEADLINE);
    if (race && watches_threads(session->plan.program->watcher))
        return explain_race(session, race);
    struct fault fault = sanitizer_finding(session);
    /* A simulator runs in the same process, and may crash by itself under a call of the student's.
     */
    const char *output = session->process.output;
    if (is_simulated(session->plan.program) &&
        (!*students_line(session->space, output) || strstr(output, "AddressSanitizer: SEGV")))
        return NO_FAULT;
    if (is_fault(fault) && is_at_inscan(session->space, output))
        fault = with_advice(
            fault, "That is in the compiler's own code for `reduction(inscan, ...)`. It can crash "
                   "if the loop has no pass, and Clang's if it has one, or millions. Use a plain "
                   "loop for fewer than two values, and scan a large array in pieces.");
    if (is_fault(fault)) {
        fault.message = format("%s The sanitizer's report has the details.", fault.message);
        fault.witness = SEEN_BY_SANITIZER;
    }
    return fault;
}

/* Oclgrind gives the line as "At line 12 (column 5) of FILE". */
static const char *checker_line(const struct workspace *space, const char *log)
{
    const char *at = strstr(log, "At line ");
    const struct words *names = &space->sources.names;
    if (!at)
        return students_line(space, log);
    at += strlen("At line ");
    return format(" at %s:%.*s", names->items[names->count - 1], (int)strspn(at, "0123456789"), at);
}

/* A checker quotes source lines by a count that the driver's #line directive has shifted. */
static const char *without_quotes(const char *log)
{
    const struct words lines = split(format("%.*s", SHOWN_BYTES, log), '\n');
    const char *kept = "";
    for (size_t i = 0; i < lines.count; i++)
        if (i == 0 || !strstr(lines.items[i - 1], "At line "))
            kept = format("%s%s\n", kept, lines.items[i]);
    return kept;
}

/* compute-sanitizer marks each line, and writes a title and a summary even when all is well. */
static const char *without_frame(const char *log)
{
    log = replace_all(replace_all(log, "========= COMPUTE-SANITIZER\n", ""), "========= ", "");
    return trimmed(replace_all(log, "ERROR SUMMARY: 0 errors", ""));
}

struct fault read_checker_log(const struct session *session)
{
    static const struct {
        const char *sign;
        enum status status;
        const char *advice;
    } findings[] = {
        {"data race at local", STATUS_WRONG,
         "Work-items touch the same local memory with nothing to order them: a barrier or an "
         "atomic "
         "is missing."},
        {"data race", STATUS_WRONG,
         "Work-items touch the same memory with nothing to order them: an atomic is missing, two "
         "work-items compute the same index, or those past the data lack a bounds check."},
        {"divergence", STATUS_WRONG, "Every work-item of a group has to reach the same barrier."},
        {"not aligned", STATUS_CRASH,
         "A pointer that is cast to a vector's, such as a float4 *, needs an address that is a "
         "multiple of the vector's size. vload4 and vstore4 take any."},
        {"Invalid __", STATUS_CRASH,
         "A thread went outside its buffer. Either the buffer is too small, or the index is wrong, "
         "or "
         "the grid is larger than the data and the kernel lacks a bounds check."},
        {"Invalid", STATUS_CRASH,
         "A work-item went outside its buffer. Either the buffer is too small, or the index is "
         "wrong, or the NDRange is larger than the data and the kernel lacks a bounds check, "
         "or has a wrong one."},
        {"", STATUS_CRASH, "Its report has the details."},
    };
    const struct program *program = session->plan.program;
    const char *path = join_path(session->space->folder, "checker.log");
    struct stat facts;
    if (!is_simulated(program) || lstat(path, &facts) != 0 || facts.st_size == 0)
        return NO_FAULT;
    const char *log = S_ISREG(facts.st_mode) ? read_file(path, 1 << 22, NULL) : NULL;
    log = log ? without_frame(log) : "a report that can't be read";
    if (!*log)
        return NO_FAULT;
    const char *headline = format("%.*s", (int)strcspn(log, "\n"), log);
    if (starts_with(headline, "Error") || starts_with(headline, "Internal") ||
        starts_with(headline, "Target"))
        return FAULT(STATUS_CRASH, "%.200s", headline); /* the checker's own trouble */
    if (strstr(headline, "FATAL ERROR"))
        return FAULT(STATUS_CRASH, "%.200s", log + strlen(headline));
    size_t i = 0;
    while (!strstr(headline, findings[i].sign))
        i++;
    const char *message =
        format("%s found a fault%s, %s: %.120s.", words_of(program->runner).items[0],
               checker_line(session->space, log), session->doing, headline);
    return with_advice((struct fault){findings[i].status, message, .log = without_quotes(log),
                                      .witness = SEEN_BY_CHECKER},
                       *session->reply.clue ? session->reply.clue : findings[i].advice);
}
