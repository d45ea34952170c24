#include "judge/autopsy.h"

#include "common/files.h"
#include "judge/probe.h"

#include <ctype.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum { SHOWN_BYTES = 1500 };

/* From the start of a line near the end, or from a sanitizer's report up to its memory dump. */
static const char *excerpt(const char *output)
{
    const char *report = strstr(output, "==ERROR: ");
    if (report) {
        const char *dump = strstr(report, "\nShadow bytes");
        return format("%.*s", dump ? (int)(dump - report - 2) : 2 * SHOWN_BYTES, report + 2);
    }
    if (strlen(output) <= SHOWN_BYTES)
        return output;
    const char *tail = output + strlen(output) - SHOWN_BYTES, *line = strchr(tail, '\n');
    return format("[...]%s", line ? line : tail);
}

void note_output(struct session *session)
{
    struct verdict *verdict = &session->trial->verdict;
    if (*session->process.output && !strstr(verdict->detail, "Your program printed:"))
        verdict->detail = format("%sYour program printed:\n%s", verdict->detail,
                                 excerpt(session->process.output));
}

void note_scene(struct trial *trial, const fk_scene *scene)
{
    json_object_set_new(
        trial->verdict.evidence, "last_scene",
        json_string(format("%.17g,%.17g,%.17g %dx%d %u", scene->x0, scene->y0, scene->step,
                           scene->width, scene->height, scene->max_iter)));
}

bool explain_timeout(struct session *session, double limit)
{
    process_end(&session->process);
    note_output(session);
    if (session != session->trial->probe && !is_simulated(session->plan.program) &&
        gpu_is_shared(session->trial))
        return trial_fault(session->trial, STATUS_UNMEASURABLE,
                           "Your code was stopped after %.0f s %s, but another program has the "
                           "GPU, which may be why. Try again when it is free.",
                           limit, session->doing);
    const size_t written = session->process.written;
    const char *cause = "A loop probably never ends: points inside the set never escape, so "
                        "stop at max_iter.";
    if (written > 1 << 20)
        cause = format("It printed %zu MB meanwhile: look for a loop that prints and never ends.",
                       written >> 20);
    else if (session->trial->on_device)
        cause = "A kernel's loop probably never ends (it must stop at max_iter), or the host waits "
                "for something that was never enqueued.";
    return trial_fault(session->trial, STATUS_TIMEOUT, "Your code was stopped after %.0f s %s. %s",
                       limit, session->doing, cause);
}

/* The first "FILE:LINE" of the student's in a report, as " at FILE:LINE". */
static const char *students_line(const struct trial *trial, const char *report)
{
    for (size_t i = 0; i < trial->sources.names.count; i++) {
        const char *prefix = format("%s:", trial->sources.names.items[i]);
        const char *at = strstr(report, prefix);
        if (at && isdigit((unsigned char)at[strlen(prefix)]))
            return format(" at %.*s",
                          (int)(strlen(prefix) + strspn(at + strlen(prefix), "0123456789")), at);
    }
    return "";
}

static const char *sanitizer_finding(const struct trial *trial, const char *output)
{
    static const struct {
        const char *sign, *meaning;
    } findings[] = {
        {"heap-buffer-overflow",
         "went outside a buffer (counts has exactly width * height entries)"},
        {"stack-buffer-overflow", "went outside a local array"},
        {"global-buffer-overflow", "went outside a static array"},
        {"heap-use-after-free", "used memory after it was freed"},
        {"stack-overflow", "ran out of stack, through endless recursion or a huge local array"},
        {"SEGV", "used a bad address, or an aligned load or store on an address that is not"},
        {"", "made a memory error"},
    };
    const char *undefined = line_with(output, "runtime error: ");
    if (undefined)
        return format("has undefined behaviour%s (%.160s)", students_line(trial, undefined),
                      strstr(undefined, "runtime error: ") + strlen("runtime error: "));
    const char *headline = line_with(output, "ERROR: AddressSanitizer");
    for (size_t i = 0; headline; i++)
        if (strstr(headline, findings[i].sign))
            return format("%s%s", findings[i].meaning,
                          students_line(trial, strstr(output, headline)));
    return NULL;
}

static const char *signal_meaning(int number)
{
    switch (number) {
    case SIGSEGV:
    case SIGBUS:
        return "it used a bad address, or an aligned load or store on an address that is not";
    case SIGILL:
        return "it ran an instruction that this CPU does not have";
    case SIGFPE:
        return "it divided an integer by zero";
    case SIGABRT:
        return "an assertion failed, or the heap was damaged";
    case SIGKILL:
        return "it probably used too much memory";
    case SIGXFSZ:
        return "it wrote too large a file";
    default:
        return "something sent it that signal";
    }
}

bool explain_death(struct session *session)
{
    struct trial *trial = session->trial;
    process_resume(&session->process);
    process_finish(&session->process, 2);
    if (!checker_is_content(session))
        return false;
    note_output(session);
    const int status = session->process.wait_status;
    const char *finding = sanitizer_finding(trial, session->process.output);
    if (session->process.excess)
        return trial_fault(trial, STATUS_CRASH, "Your program was stopped %s, since %s.",
                           session->doing, session->process.excess);
    if (finding)
        return trial_fault(trial, STATUS_CRASH,
                           "Your code %s, %s. The sanitizer's report has the details.", finding,
                           session->doing);
    if (session->process.timed_out)
        return trial_fault(trial, STATUS_CRASH, "Your code closed its line to the judge %s.",
                           session->doing);
    if (WIFSIGNALED(status))
        return trial_fault(trial, STATUS_CRASH, "Your program died %s (%s): %s.", session->doing,
                           strsignal(WTERMSIG(status)), signal_meaning(WTERMSIG(status)));
    return trial_fault(trial, STATUS_CRASH,
                       "Your program exited with status %d %s. Your function has to return to its "
                       "caller: don't call exit().",
                       WEXITSTATUS(status), session->doing);
}

bool explain_outcome(struct session *session)
{
    static const enum status statuses[OUTCOME_COUNT] = {[OUTCOME_UNAVAILABLE] = STATUS_UNAVAILABLE,
                                                        [OUTCOME_BUILD_ERROR] = STATUS_BUILD_ERROR,
                                                        [OUTCOME_FAILED] = STATUS_CRASH,
                                                        [OUTCOME_UNFINISHED] = STATUS_WRONG};
    struct trial *trial = session->trial;
    const struct reply *reply = &session->reply;
    process_end(&session->process);
    if (reply->outcome == OUTCOME_BUILD_ERROR) {
        const char *error = line_with(reply->log, "error");
        trial->verdict.detail = format("%s%s", trial->verdict.detail, reply->log);
        return trial_fault(trial, STATUS_BUILD_ERROR, "%s The first error is: %.300s",
                           reply->message, error ? error : reply->log);
    }
    if (reply->outcome == OUTCOME_UNAVAILABLE) {
        /* The probe has found the device by now, and a student's program can't talk that away. */
        const bool believed = session == trial->probe;
        return trial_fault(trial, believed ? STATUS_UNAVAILABLE : STATUS_CRASH, "%s",
                           reply->message);
    }
    note_output(session);
    return trial_fault(trial, statuses[reply->outcome], "%s This happened %s.", reply->message,
                       session->doing);
}

/* Checkers give the line as "At line 12 (column 5) of FILE". */
static const char *checker_line(const struct trial *trial, const char *log)
{
    const char *at = strstr(log, "At line ");
    const struct words *names = &trial->sources.names;
    if (!at)
        return "";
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

bool checker_is_content(struct session *session)
{
    static const struct {
        const char *sign, *advice;
    } findings[] = {
        {"data race", "Work-items touch the same memory with nothing to order them: a barrier or "
                      "an atomic is missing, or work-items past the data lack a bounds check."},
        {"divergence", "Every work-item of a group has to reach the same barrier."},
        {"Invalid", "A work-item went outside its buffer: the NDRange may be larger than the "
                    "data, so the kernel needs a bounds check."},
        {"", "Its report has the details."},
    };
    struct trial *trial = session->trial;
    const struct program *program = session->plan.program;
    const char *path = join_path(trial->scratch, "checker.log");
    struct stat facts;
    if (!is_simulated(program) || lstat(path, &facts) != 0 || facts.st_size == 0)
        return true;
    const char *log = S_ISREG(facts.st_mode) ? read_file(path, 1 << 22, NULL) : NULL;
    log = log ? log + strspn(log, "\n") : "a report that can't be read";
    const char *headline = format("%.*s", (int)strcspn(log, "\n"), log);
    if (strstr(headline, "FATAL ERROR"))
        return trial_fault(trial, STATUS_CRASH, "%.200s", log + strlen(headline));
    trial->checker_objected = true;
    size_t i = 0;
    while (!strstr(headline, findings[i].sign))
        i++;
    trial->verdict.detail = format("%s%s", trial->verdict.detail, without_quotes(log));
    return trial_fault(trial, STATUS_CRASH, "%s found a fault%s, %s: %.120s. %s",
                       words_of(program->runner).items[0], checker_line(trial, log), session->doing,
                       headline, findings[i].advice);
}
