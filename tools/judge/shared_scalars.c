#include "judge/shared_scalars.h"

#include "common/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* `clauses` is like "shared(n) shared(D.12) firstprivate(i)". Names with a dot are the compiler's.
 */
static const char *affinity_for(const char *clauses)
{
    const struct words words = words_of(clauses);
    const char *added = "";
    for (size_t i = 0; i < words.count; i++) {
        const char *name =
            starts_with(words.items[i], "shared(") ? strchr(words.items[i], '(') : "";
        if (*name && isalpha((unsigned char)name[1]) && !strchr(name, '.'))
            added = format("%s affinity%s", added, name);
    }
    return added;
}

/* A task's line in the dump is like "[sort.c:90:21] #pragma omp task shared(n)". */
const char *with_true_sharing(const char *text, const char *dump)
{
    static const char marker[] = "] #pragma omp task ";
    const struct words lines = split(text, '\n'), dumped = split(dump, '\n');
    for (size_t i = 0; i < dumped.count; i++) {
        const char *clauses = strstr(dumped.items[i], marker),
                   *colon = strchr(dumped.items[i], ':');
        const size_t number = clauses && colon ? strtoul(colon + 1, NULL, 10) : 0;
        const char *line = number >= 1 && number <= lines.count ? lines.items[number - 1] : "";
        const char *task = starts_with(trimmed(line), "#") ? strstr(line, "task") : NULL;
        if (task)
            lines.items[number - 1] =
                format("%.*stask%s %s", (int)(task - line), line,
                       affinity_for(clauses + strlen(marker)), task + strlen("task"));
    }
    size_t bytes = 0;
    for (size_t i = 0; i < lines.count; i++)
        bytes += strlen(lines.items[i]) + 1;
    char *joined = allocate(bytes + 1, 1), *end = joined;
    for (size_t i = 0; i < lines.count; i++)
        end = stpcpy(stpcpy(end, lines.items[i]), i + 1 < lines.count ? "\n" : "");
    return joined;
}
