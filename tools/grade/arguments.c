#include "grade/arguments.h"

#include "common/files.h"
#include "common/options.h"
#include "grade/base/store.h"

/* The grade folder need not exist yet. */
static bool lies_in(const char *path, const char *folder)
{
    while (!full_path(path) && !equal(path, folder_of(path)))
        path = folder_of(path);
    return is_folder(folder) && full_path(path) &&
           starts_with(join_path(full_path(path), ""), join_path(full_path(folder), ""));
}

static void check_paths(const struct arguments *given)
{
    static const char *const written[] = {"gradebook.csv", "grades.csv"};
    const char *const read[] = {given->gradebook, given->overrides, given->map};
    for (size_t i = 0; i < COUNT_OF(read); i++)
        for (size_t k = 0; read[i] && full_path(read[i]) && k < COUNT_OF(written); k++)
            if (equal(full_path(read[i]), full_path(join_path(given->out, written[k]))))
                die("%s would be overwritten: keep your own files outside %s", read[i], given->out);
    if (!given->merge && given->paths.count == 1 && lies_in(given->out, given->paths.items[0]))
        die("%s lies in %s, where it would be taken for a student's work: choose another --out",
            given->out, given->paths.items[0]);
}

static void check_combination(const struct arguments *given, const char *synopsis)
{
    if (given->contest && (given->paths.count || given->rescore || given->merge ||
                           given->withdraw || given->hosted || given->gradebook))
        die("--contest races what has been graded, and takes no download or gradebook: grade "
            "first");
    if (!given->contest &&
        (given->places || given->margin || given->without || given->no_nicknames))
        die("--places, --margin, --without and --no-nicknames go with --contest N");
    if (!given->merge && given->paths.count != 1 &&
        !((given->rescore || given->contest) && given->paths.count == 0))
        die("give one folder or download to grade: flopkit %s", synopsis);
    if (!given->hosted != !given->results ||
        (given->hosted && !has_word("gradescope autolab prairielearn", given->hosted)))
        die("--hosted takes gradescope, autolab or prairielearn, and goes with --results FILE");
    if ((given->withdraw || given->hosted) &&
        (given->rescore || given->merge || given->shard || (given->withdraw && given->hosted)))
        die("--withdraw and --hosted take one download, and go with none of --rescore, --merge and "
            "--shard");
}

/* Every run works out all grades anew, so one that forgets a file would change earlier grades. */
static void check_nothing_is_forgotten(const struct arguments *given)
{
    const struct {
        const char *option, *path, *usual;
    } inputs[] = {{"course", given->course, "course.ini"},
                  {"overrides", given->overrides, "overrides.csv"},
                  {"map", given->map, "map.csv"}};
    json_t *class = store_load(join_path(given->out, "class.json"));
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        const json_t *last = json_object_get(json_object_get(class, "inputs"), inputs[i].option);
        const char *usual = full_path(inputs[i].usual), *path = text_at(last, "given");
        path =
            is_file(path) || (usual && equal(path, inputs[i].usual)) ? path : text_at(last, "full");
        if (!inputs[i].path && is_file(path) && !(usual && equal(usual, full_path(path))))
            die("the grades in %s rest on %s, so nothing was changed. Give --%s '%s' again, or "
                "name "
                "the file that replaces it, or remove it",
                given->out, path, inputs[i].option, path);
    }
    json_decref(class);
}

struct arguments read_arguments(int argc, char **argv)
{
    struct arguments given = {0};
    const struct option_row rows[] = {
        {"out", "DIR", &given.out,
         "the folder of grades; a later run carries on from what is in it"},
        {"assignment", "NAME", &given.assignment,
         "what the download is for; `all` for a whole term's work"},
        {"lessons", "LIST", &given.lessons,
         "like 1-9,11 (default: the course's, or all that anyone started)"},
        {"course", "FILE", &given.course, "the policy (default: course.ini, if there is one)"},
        {"overrides", "FILE", &given.overrides,
         "marks, extensions and comments (default: overrides.csv, if any)"},
        {"map", "FILE", &given.map, "user names and groups (default: map.csv, if any)"},
        {"gradebook", "FILE", &given.gradebook,
         "an export from the LMS, to fill in as DIR/gradebook.csv"},
        {"column", "NAME", &given.column,
         "the gradebook's column for the assignment, or for the total"},
        {"replace-grades", NULL, &given.replace_grades,
         "also replace grades in the gradebook that the kit did not write"},
        {"student", "WHO", &given.student, "judge one student again"},
        {"regrade", NULL, &given.regrade, "judge everyone again"},
        {"keep-best", NULL, &given.keep_best, "keep an earlier verdict if it is better"},
        {"rescore", NULL, &given.rescore,
         "apply the policy to the stored verdicts, with no new download"},
        {"withdraw", NULL, &given.withdraw, "take back a download that was graded by mistake"},
        {"policy", NULL, &given.policy,
         "print the thresholds, tiers and points that a handout gets, and stop"},
        {"shard", "I/N", &given.shard, "judge every Nth student, from the Ith on"},
        {"merge", NULL, &given.merge,
         "finish the shards in DIR, and in any folders that are named"},
        {"correctness-only", NULL, &given.correctness_only,
         "judge the result and the technique, not speed"},
        {"device", "cpu|gpu|P:D", &given.device, "the device for device lessons"},
        {"solutions", "DIR", &given.solutions,
         "right answers to test this machine with first (default: solutions)"},
        {"no-solutions", NULL, &given.no_solutions, "do not test the machine first"},
        {"allow-unconfined", NULL, &given.allow_unconfined,
         "go on where the kernel can't confine students' code"},
        {"hosted", "SERVICE", &given.hosted, "one upload, for gradescope, autolab or prairielearn"},
        {"results", "FILE", &given.results, "where that service reads the results"},
        {"contest", "N", &given.contest,
         "race the graded answers to lesson N, and write a page to publish"},
        {"places", "COUNT", &given.places, "how many answers that page shows (default: 10)"},
        {"margin", "PERCENT", &given.margin,
         "the difference in speed that is always ranked (default: 5%)"},
        {"without", "WHO;WHO", &given.without, "leave those students out of the contest"},
        {"no-nicknames", NULL, &given.no_nicknames, "give everyone in the contest a pseudonym"},
        {0}};
    const struct usage usage = {
        "grade SUBMISSIONS --out DIR [OPTIONS]",
        "Grades a folder with a folder for each student, or a download from Canvas, Moodle,\n"
        "Blackboard, Brightspace or Gradescope as it came.",
        0, INT32_MAX};
    given.paths = read_options(argc, argv, usage, rows);
    if (given.out && !given.policy && !given.hosted)
        check_nothing_is_forgotten(&given);
    given.course = given.course || !is_file("course.ini") ? given.course : "course.ini";
    const char *const tables[] = {given.overrides, given.map};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (tables[i] && !is_file(tables[i]))
            die("there is no file '%s'", tables[i]);
    given.overrides = given.overrides ? given.overrides : "overrides.csv";
    given.map = given.map ? given.map : "map.csv";
    if (given.policy)
        return given;
    if (!given.out)
        die("say where the grades go: --out DIR");
    check_combination(&given, usage.synopsis);
    check_paths(&given);
    given.device = device_argument(given.device);
    return given;
}
