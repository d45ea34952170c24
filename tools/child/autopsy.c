#include "child/autopsy.h"

#include "child/reports.h"

#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

static struct fault explain_timeout(struct session *session)
{
    process_end(&session->process);
    const struct fault logged = read_checker_log(session);
    if (logged.witness == SEEN_BY_CHECKER)
        return logged;
    const struct lesson *lesson = session->space->lesson;
    const size_t written = session->process.written;
    const char *cause = lesson_has_device(lesson)
                            ? "A kernel's loop probably never ends, or the host waits for "
                              "something that was never enqueued."
                            : "A loop probably never ends.";
    cause = format("%s %s", cause,
                   session->timeout_advice ? session->timeout_advice : lesson->text.timeout_advice);
    if (session->asleep)
        cause = "It was not running any more, but waiting. Is there a barrier that not every "
                "thread reaches, or a lock that is taken twice or never released?";
    if (written > 1 << 20)
        cause = format("It printed %zu MB meanwhile: look for a loop that prints and never ends.",
                       written >> 20);
    return FAULT(STATUS_TIMEOUT, "Your code was stopped after %.0f s %s. %s", session->limit,
                 session->doing, trimmed(cause));
}

static const char *signal_meaning(int number)
{
    switch (number) {
    case SIGSEGV:
    case SIGBUS:
        return "it used a bad address, or an aligned load or store on an address that is not";
    case SIGILL:
    case SIGTRAP:
        return "it ran either a trap, which compilers put where code has undefined behaviour, or "
               "an "
               "instruction that this CPU does not have";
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

static struct fault explain_death(struct session *session)
{
    process_resume(&session->process);
    process_finish(&session->process, 2);
    const struct fault logged = read_checker_log(session);
    if (is_fault(logged))
        return logged;
    const int status = session->process.wait_status;
    if (session->process.excess)
        return FAULT(STATUS_CRASH, "Your program was stopped %s, since %s.", session->doing,
                     session->process.excess);
    const struct fault reported = read_sanitizer_report(session);
    if (is_fault(reported))
        return reported;
    if (session->process.timed_out)
        return FAULT(STATUS_CRASH, "Your code closed its line to the judge %s.", session->doing);
    if (WIFSIGNALED(status))
        return FAULT(STATUS_CRASH, "Your program died %s (%s): %s.", session->doing,
                     strsignal(WTERMSIG(status)), signal_meaning(WTERMSIG(status)));
    return FAULT(STATUS_CRASH,
                 "Your program exited with status %d %s. Your function has to return to its "
                 "caller: don't call exit().",
                 WEXITSTATUS(status), session->doing);
}

/* For a reply in which the driver itself reports a failure. */
static struct fault explain_outcome(struct session *session)
{
    const struct reply *reply = &session->reply;
    if (is_simulated(session->plan.program)) { /* a checker may write its log only at the end */
        shutdown(session->channel, SHUT_WR);
        process_resume(&session->process);
        process_finish(&session->process, 5);
    }
    process_end(&session->process);
    const struct fault logged = read_checker_log(session);
    if (logged.witness == SEEN_BY_CHECKER && reply->outcome != OUTCOME_BUILD_ERROR)
        return logged;
    if (reply->outcome == OUTCOME_BUILD_ERROR) {
        const char *error = line_with(reply->log, "error");
        return (struct fault){
            STATUS_BUILD_ERROR,
            format("%s The first error is: %.300s", reply->message, error ? error : reply->log),
            .log = format("%s", reply->log)};
    }
    /* The probe has found the device by now, and a student's program can't talk that away. */
    if (reply->outcome == OUTCOME_UNAVAILABLE)
        return FAULT(session->plan.trusted ? STATUS_UNAVAILABLE : STATUS_CRASH, "%s",
                     reply->message);
    return FAULT(reply->outcome == OUTCOME_UNFINISHED ? STATUS_WRONG : STATUS_CRASH,
                 "%s This happened %s.%s%s", reply->message, session->doing,
                 *reply->clue ? " " : "", reply->clue);
}

struct fault explain_exchange(struct session *session, enum exchange_end end)
{
    switch (end) {
    case EXCHANGE_TIMED_OUT: /* a sanitizer's report can take longer than a glance */
        return is_fault(read_sanitizer_report(session)) ? explain_death(session)
                                                        : explain_timeout(session);
    case EXCHANGE_DIED:
        return explain_death(session);
    case EXCHANGE_GARBLED:
        return FAULT(STATUS_CRASH,
                     "Your program garbled its answer to the judge %s. It may have written "
                     "through a stray pointer, or to a file descriptor that it did not open.",
                     session->doing);
    case EXCHANGE_LEFT_PROCESS:
        return FAULT(STATUS_TECHNIQUE,
                     "Your code left another process behind %s. All its work has to be done "
                     "when it returns: use threads, and wait for them.",
                     session->doing);
    default:
        return session->reply.outcome == OUTCOME_OK ? read_checker_log(session)
                                                    : explain_outcome(session);
    }
}
