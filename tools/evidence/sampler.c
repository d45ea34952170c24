#include "evidence/sampler.h"

#include "common/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { LINE_BYTES = 256 };

static int list_threads(pid_t pid, pid_t *ids)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", (int)pid);
    DIR *folder = opendir(path);
    int count = 0;
    for (struct dirent *entry; folder && count < MAX_THREADS && (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            ids[count++] = (pid_t)strtol(entry->d_name, NULL, 10);
    if (folder)
        closedir(folder);
    return count;
}

static bool read_line(pid_t pid, pid_t thread, const char *name, char line[LINE_BYTES])
{
    snprintf(line, LINE_BYTES, "/proc/%d/task/%d/%s", (int)pid, (int)thread, name);
    const int file = open(line, O_RDONLY | O_CLOEXEC);
    const ssize_t size = file < 0 ? -1 : read(file, line, LINE_BYTES - 1);
    if (file >= 0)
        close(file);
    line[size > 0 ? size : 0] = '\0';
    return size > 0;
}

/* Without the scheduler's statistics, `stat` gives the running time in clock ticks. */
static struct thread_time read_time(pid_t pid, pid_t thread)
{
    struct thread_time time = {.id = thread};
    char line[LINE_BYTES], *rest;
    if (read_line(pid, thread, "schedstat", line)) {
        time.running = 1e-9 * strtod(line, &rest);
        time.waiting = 1e-9 * strtod(rest, &rest);
        time.turns = strtod(rest, NULL);
    } else if (read_line(pid, thread, "stat", line) && (rest = strrchr(line, ')'))) {
        for (int field = 2; field < 14 && rest; field++)
            rest = strchr(rest + 1, ' ');
        time.running = rest ? strtod(rest, NULL) / (double)sysconf(_SC_CLK_TCK) : 0;
    }
    return time;
}

double read_cpu_seconds(pid_t pid)
{
    clockid_t clock;
    struct timespec used;
    return clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &used) == 0
               ? (double)used.tv_sec + 1e-9 * (double)used.tv_nsec
               : 0;
}

void read_thread_times(pid_t pid, struct thread_times *times)
{
    pid_t ids[MAX_THREADS];
    times->count = list_threads(pid, ids);
    times->total = 0;
    for (int i = 0; i < times->count; i++) {
        times->threads[i] = read_time(pid, ids[i]);
        times->total += times->threads[i].running;
    }
    const double whole = read_cpu_seconds(pid);
    times->total = whole > 0 ? whole : times->total;
}

double read_waiting_time(pid_t pid)
{
    return read_time(pid, pid).waiting;
}

/* In a container even root may look only into processes of its own user, and a sandbox runs the
 * student's under another. So root reads as the process's owner; 0 changes back. */
static void read_as_owner_of(pid_t pid)
{
    char path[64];
    struct stat owner = {0};
    snprintf(path, sizeof path, "/proc/%d", (int)pid);
    if (geteuid() == 0 && (!pid || stat(path, &owner) == 0)) {
        setfsgid(pid ? owner.st_gid : getegid());
        setfsuid(owner.st_uid);
    }
}

uint64_t address_outside_call(const char *line)
{
    const char *last = strrchr(line, ' ');
    return line[0] == '-' && last ? strtoull(last, NULL, 16) : 0;
}

const char *why_unsampled(void)
{
    const char *scope = read_file("/proc/sys/kernel/yama/ptrace_scope", 16, NULL);
    if (access("/proc/self/syscall", F_OK) != 0)
        return "this kernel has no /proc/PID/syscall";
    if (scope && scope[0] >= '2')
        return format("kernel.yama.ptrace_scope is %c here, and has to be 0 or 1", scope[0]);
    return "this system does not let it read /proc/PID/syscall of its own child";
}

int sample_threads(pid_t pid, unsigned *turn, uint64_t *addresses, int room, int *thread_count)
{
    pid_t ids[MAX_THREADS];
    *thread_count = list_threads(pid, ids);
    int found = 0, readable = 0;
    read_as_owner_of(pid);
    for (int i = 0; i < *thread_count && i < 4 * room && found < room; i++) {
        char line[LINE_BYTES];
        readable += read_line(pid, ids[(*turn)++ % (unsigned)*thread_count], "syscall", line);
        addresses[found] = address_outside_call(line);
        found += addresses[found] != 0;
    }
    read_as_owner_of(0);
    return readable ? found : -1;
}

bool runs_natively(pid_t pid, const char *program)
{
    struct stat running, built;
    if (stat(program, &built) != 0)
        return true;
    read_as_owner_of(pid);
    const bool known = stat(format("/proc/%d/exe", (int)pid), &running) == 0;
    read_as_owner_of(0);
    return !known || running.st_ino == built.st_ino;
}

struct counters counters_open(pid_t pid, enum counter_set set)
{
    static const struct {
        uint32_t type;
        uint64_t events[2];
    } sets[] = {
        {PERF_TYPE_HARDWARE, {PERF_COUNT_HW_INSTRUCTIONS, PERF_COUNT_HW_CPU_CYCLES}},
        {PERF_TYPE_SOFTWARE, {PERF_COUNT_SW_TASK_CLOCK, PERF_COUNT_SW_TASK_CLOCK}},
    };
    struct counters counters;
    for (int i = 0; i < 2; i++) {
        struct perf_event_attr event = {.size = sizeof event,
                                        .type = sets[set].type,
                                        .config = sets[set].events[i],
                                        .inherit = 1,
                                        .exclude_kernel = 1,
                                        .exclude_hv = 1};
        counters.descriptors[i] =
            (int)syscall(SYS_perf_event_open, &event, pid, -1, -1, PERF_FLAG_FD_CLOEXEC);
    }
    return counters;
}

bool counters_read(const struct counters *counters, double values[2])
{
    for (int i = 0; i < 2; i++) {
        uint64_t count;
        if (counters->descriptors[i] < 0 ||
            read(counters->descriptors[i], &count, sizeof count) != sizeof count)
            return false;
        values[i] = (double)count;
    }
    return true;
}

void counters_close(struct counters *counters)
{
    for (int i = 0; i < 2; i++) {
        if (counters->descriptors[i] >= 0)
            close(counters->descriptors[i]);
        counters->descriptors[i] = -1;
    }
}
