/* flopkit-sandbox SCRATCH COMMAND...   confines itself, and becomes the command
 * flopkit-sandbox --check              fails, and says why, if this kernel can't confine
 * flopkit-sandbox --hides PATH         fails, and names the folder, if PATH stays readable
 *
 * With FLOPKIT_SANDBOX_PARTIAL set it goes on without the walls that it can't put up. */
#include "sandbox/sandbox.h"

#include "common/files.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

/* Returns what is missing; "" if nothing is. */
static const char *confine(const char *scratch)
{
    const pid_t parent = getppid();
    const char *lacks[3], *all = "";
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    lacks[0] = limit_resources(scratch);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* a change of user has cleared it */
    if (getppid() != parent)
        exit(EXIT_USAGE);
    lacks[1] = limit_files(scratch);
    lacks[2] = limit_calls();
    for (size_t i = 0; i < COUNT_OF(lacks); i++)
        if (lacks[i])
            all = format("%s%s%s", all, *all ? "; " : "", lacks[i]);
    return all;
}

static int hides(const char *path)
{
    const struct words folders = readable_folders();
    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = full_path(folders.items[i]);
        if (folder && starts_with(join_path(path, ""), join_path(folder, "")))
            return puts(folder) != 0;
    }
    return 0;
}

int main(int argc, char **argv)
{
    if (argc == 2 && equal(argv[1], "--check")) {
        const char *lack = confine(NULL);
        puts(lack);
        return *lack != '\0';
    }
    if (argc == 3 && equal(argv[1], "--hides"))
        return hides(argv[2]);
    if (argc < 3 || argv[1][0] == '-')
        die("the grader runs this as: flopkit-sandbox SCRATCH COMMAND...");
    const char *lack = confine(argv[1]);
    if (*lack && !getenv("FLOPKIT_SANDBOX_PARTIAL"))
        die("can't confine %s: %s", argv[2], lack);
    execvp(argv[2], argv + 2);
    die("can't run %s: %s", argv[2], strerror(errno));
}
