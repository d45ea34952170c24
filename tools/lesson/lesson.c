#include "lesson/lesson.h"

#include "common/files.h"
#include "common/kit.h"
#include "lesson/keys.h"
#include "lesson/problems.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DEEPEST_LIKE = 8 };

#define FIELD(type, name) #name, offsetof(struct type, name)

static const struct key lesson_keys[] = {
    {FIELD(lesson, format), KEY_NUMBER, .least = 1, .most = LESSON_FORMAT},
    {FIELD(lesson, beside), KEY_NUMBER, .most = MAX_LESSON},
    {FIELD(lesson, cpu_lesson), KEY_NUMBER, .most = MAX_LESSON},
    {FIELD(lesson, in_demo), KEY_CHOICE, .choices = "no yes"},
    {FIELD(lesson, title), .type = KEY_TEXT},
    {FIELD(lesson, files), .type = KEY_LIST},
    {FIELD(lesson, builds_on), .type = KEY_LIST},
    {FIELD(lesson, starter), .type = KEY_LIST},
    {FIELD(lesson, starter_fails), .type = KEY_WORD},
    {FIELD(lesson, checks), .type = KEY_LIST},
    {FIELD(lesson, unavailable), .type = KEY_TEXT},
    {"driver", offsetof(struct lesson, driver_name), .type = KEY_TEXT},
    {"problem", offsetof(struct lesson, problem_name), .type = KEY_TEXT},
    {0},
};

static const struct key variant_keys[] = {
    {FIELD(variant, needs), KEY_LIST,
     .choices = "sse2 avx avx2 avx512 neon cpu gpu fp64 f16c avx-vnni avx512-vnni avx512-bf16 "
                "avx512-fp16 amx-bf16 amx-int8 neon-fp16 neon-bf16 neon-dot neon-i8mm sve"},
    {FIELD(variant, cflags), .type = KEY_TEXT},
    {FIELD(variant, isa), KEY_WORD, .choices = "sse2 avx avx2"},
    {FIELD(variant, defines), .type = KEY_TEXT},
    {FIELD(variant, threads), KEY_CHOICE, .choices = "any one all"},
    {FIELD(variant, instructions), KEY_LIST,
     .choices = "x87 scalar packed wide matrix float double half bf16 int8 fma sse2 avx"},
    {FIELD(variant, arithmetic), KEY_CHOICE, .choices = "float double half bf16 int8"},
    {FIELD(variant, local_bytes), KEY_NUMBER, .most = 1e6},
    {FIELD(variant, instruction_share), KEY_NUMBER, .least = 0.01, .most = 0.999},
    {FIELD(variant, baseline), .type = KEY_WORD},
    {FIELD(variant, threshold), KEY_NUMBER, .most = 1e6},
    {FIELD(variant, instead_of_speed), .type = KEY_WORD},
    {FIELD(variant, rival), .type = KEY_WORD},
    {FIELD(variant, rival_threshold), KEY_NUMBER, .most = 1e6},
    {FIELD(variant, values_each), KEY_NUMBER, .most = 1e6},
    {FIELD(variant, coalesced), KEY_NUMBER, .most = 1},
    {FIELD(variant, larger_team), KEY_NUMBER, .most = 64},
    {FIELD(variant, least_seconds), KEY_NUMBER, .most = 1},
    {FIELD(variant, tiers), .type = KEY_LIST},
    {FIELD(variant, clock), KEY_CHOICE, .choices = "wall kernel"},
    {"if_no_buffer", offsetof(struct variant, remedies[CAUSE_NO_BUFFER]), .type = KEY_TEXT},
    {"if_narrow", offsetof(struct variant, remedies[CAUSE_NARROW]), .type = KEY_TEXT},
    {"if_waiting", offsetof(struct variant, remedies[CAUSE_WAITING]), .type = KEY_TEXT},
    {"if_spilling", offsetof(struct variant, remedies[CAUSE_SPILLING]), .type = KEY_TEXT},
    {"if_testing", offsetof(struct variant, remedies[CAUSE_TESTING]), .type = KEY_TEXT},
    {"if_short_blocks", offsetof(struct variant, remedies[CAUSE_SHORT_BLOCKS]), .type = KEY_TEXT},
    {"if_idle_lanes", offsetof(struct variant, remedies[CAUSE_IDLE_LANES]), .type = KEY_TEXT},
    {"if_imbalance", offsetof(struct variant, remedies[CAUSE_IMBALANCE]), .type = KEY_TEXT},
    {"if_overhead", offsetof(struct variant, remedies[CAUSE_OVERHEAD]), .type = KEY_TEXT},
    {"if_outside", offsetof(struct variant, remedies[CAUSE_OUTSIDE]), .type = KEY_TEXT},
    {FIELD(variant, ladder), .type = KEY_TEXT},
    {FIELD(variant, published), .type = KEY_TEXT},
    {FIELD(variant, role), KEY_CHOICE, .choices = "judged shown"},
    {FIELD(variant, wrong_advice), .type = KEY_TEXT},
    {FIELD(variant, technique_advice), .type = KEY_TEXT},
    {FIELD(variant, speed_advice), .type = KEY_TEXT},
    {0},
};

static const struct key driver_keys[] = {
    {FIELD(driver, api), .type = KEY_TEXT},
    {FIELD(driver, objects), .type = KEY_LIST},
    {FIELD(driver, libs), .type = KEY_TEXT},
    {FIELD(driver, exports), .type = KEY_LIST},
    {FIELD(driver, calls), .type = KEY_LIST},
    {FIELD(driver, probe), .type = KEY_TEXT},
    {FIELD(driver, package), .type = KEY_TEXT},
    {FIELD(driver, deps), .type = KEY_LIST},
    {FIELD(driver, compile), .type = KEY_TEXT},
    {FIELD(driver, translate), .type = KEY_TEXT},
    {FIELD(driver, checker), .type = KEY_TEXT},
    {FIELD(driver, checker_source), .type = KEY_TEXT},
    {FIELD(driver, tracer), .type = KEY_TEXT},
    {FIELD(driver, environment), .type = KEY_TEXT},
    {FIELD(driver, small_environment), .type = KEY_TEXT},
    {FIELD(driver, sanitize), KEY_NUMBER, .most = 1},
    {FIELD(driver, runs_cases), KEY_CHOICE, .choices = "no yes"},
    {FIELD(driver, replaces_call), KEY_CHOICE, .choices = "no yes"},
    {FIELD(driver, uploads), KEY_CHOICE, .choices = "no yes"},
    {0},
};

static const struct key problem_keys[] = {
    {FIELD(problem_text, format), KEY_NUMBER, .least = 1, .most = LESSON_FORMAT},
    {FIELD(problem_text, result), .type = KEY_TEXT},
    {FIELD(problem_text, output), .type = KEY_TEXT},
    {FIELD(problem_text, bounds_advice), .type = KEY_TEXT},
    {FIELD(problem_text, timeout_advice), .type = KEY_TEXT},
    {FIELD(problem_text, work_note), .type = KEY_TEXT},
    {FIELD(problem_text, above_peak_note), .type = KEY_TEXT},
    {FIELD(problem_text, error_unit), .type = KEY_TEXT},
    {FIELD(problem_text, flops_a_step), KEY_NUMBER, .most = 1e6},
    {FIELD(problem_text, extra_seconds), KEY_NUMBER, .most = 100},
    {0},
};

static int setting_index(const fk_problem *problem, const char *name)
{
    for (int i = 0; i < FK_SETTINGS && problem->settings && problem->settings[i].name; i++)
        if (equal(problem->settings[i].name, name))
            return i;
    return -1;
}

static bool is_key(const char *name)
{
    const struct words problems = problem_names();
    for (size_t i = 0; i < problems.count; i++)
        if (setting_index(problem_named(problems.items[i]), name) >= 0)
            return true;
    return key_named(lesson_keys, name) || key_named(variant_keys, name) ||
           key_named(driver_keys, name) || key_named(problem_keys, name);
}

static bool try_keys(void *record, const struct key *table, const struct ini_line *line)
{
    const struct key *key = key_named(table, line->key);
    if (key)
        key_assign(record, key, line);
    return key != NULL;
}

static bool try_settings(const fk_problem *problem, struct variant *variant,
                         const struct ini_line *line)
{
    const int index = setting_index(problem, line->key);
    if (index < 0)
        return false;
    const fk_setting *setting = &problem->settings[index];
    const struct key key = {setting->name,
                            0,
                            setting->choices ? KEY_CHOICE : KEY_NUMBER,
                            setting->choices,
                            setting->least,
                            setting->most};
    int choice = 0;
    key_assign(setting->choices ? (void *)&choice : &variant->settings[index], &key, line);
    if (setting->choices)
        variant->settings[index] = choice;
    return true;
}

/* A variant starts as a copy of what [lesson] has said so far. */
static struct variant *variant_named(struct lesson *lesson, const char *name)
{
    for (int i = 0; i < lesson->variant_count; i++)
        if (equal(lesson->variants[i].name, name))
            return &lesson->variants[i];
    if (lesson->variant_count == MAX_VARIANTS)
        die("%s: [variant %s] is more than the %d that a lesson may have", lesson->ini, name,
            MAX_VARIANTS);
    struct variant *variant = &lesson->variants[lesson->variant_count++];
    *variant = lesson->defaults;
    variant->name = name;
    return variant;
}

static bool try_line(struct lesson *lesson, const struct ini_line *line)
{
    const char *section = lower_case(line->section);
    if (equal(section, "problem"))
        return try_keys(&lesson->text, problem_keys, line);
    if (equal(section, "driver"))
        return try_keys(&lesson->driver, driver_keys, line) ||
               try_settings(lesson->problem, &lesson->defaults, line);
    if (equal(section, "lesson") && try_keys(lesson, lesson_keys, line))
        return true;
    if (!equal(section, "lesson") && !starts_with(section, "variant "))
        die("%s: %s has to be under [lesson], [variant NAME], [driver] or [problem], not [%s]",
            line->place, line->key, line->section);
    struct variant *variant =
        equal(section, "lesson")
            ? &lesson->defaults
            : variant_named(lesson, trimmed(line->section + strlen("variant ")));
    return try_keys(variant, variant_keys, line) || try_settings(lesson->problem, variant, line);
}

static void read_driver(struct lesson *lesson, const struct ini_line *naming, int depth);

static void apply_file(struct lesson *lesson, const struct ini_file *file, int depth)
{
    for (const struct ini_line *line = file->lines; line < file->lines + file->count; line++) {
        if (line == ini_file_find(file, "driver", "like"))
            read_driver(lesson, line, depth + 1);
        else if (!try_line(lesson, line))
            die("%s: [%s] has no key '%s'", line->place, line->section, line->key);
    }
}

static const char *problem_file(const fk_problem *problem, const char *name)
{
    return kit_path(format("share/flopkit/problems/%s/%s.ini", problem->name, name));
}

/* A driver has a part for its API, which any problem can use, a part for the problem, or both. */
static void read_driver(struct lesson *lesson, const struct ini_line *naming, int depth)
{
    const char *const parts[] = {kit_path(format("share/flopkit/drivers/%s.ini", naming->value)),
                                 problem_file(lesson->problem, naming->value)};
    if (!is_file(parts[0]) && !is_file(parts[1]))
        die("%s: %s names '%s', and the problem %s has no such driver", naming->place, naming->key,
            naming->value, lesson->problem->name);
    if (depth > DEEPEST_LIKE)
        die("%s: %s leads round in a circle", naming->place, naming->key);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (is_file(parts[i]))
            apply_file(lesson, ini_file_read(parts[i], is_key), depth);
}

/* The default is the problem that has the driver's name, or else the Mandelbrot set. */
static const fk_problem *choose_problem(const struct ini_file *file)
{
    const struct ini_line *named = ini_file_find(file, "lesson", "problem");
    const struct ini_line *driver = ini_file_find(file, "lesson", "driver");
    const char *name = named                                    ? named->value
                       : driver && problem_named(driver->value) ? driver->value
                                                                : "mandelbrot";
    const fk_problem *problem = problem_named(problem_named(name) ? name : lower_case(name));
    if (!problem)
        die("%s: problem names '%s', but no C file in problems/%s/ has FK_PROBLEM",
            named ? named->place : file->path, name, name);
    return problem;
}

/* Comes before all else, since a newer file may have keys that would be taken for mistakes. */
static void require_format(const struct ini_file *file, const char *section)
{
    const struct ini_line *line = ini_file_find(file, section, "format");
    if (!line)
        die("%s: [%s] needs 'format = %d'", file->path, section, LESSON_FORMAT);
    if (strtod(line->value, NULL) > (double)LESSON_FORMAT)
        die("%s has format %s, from a newer Flopkit", file->path, line->value);
}

static void check_files(const struct lesson *lesson)
{
    const struct words names = words_of(lesson->files);
    size_t in_c = 0;
    for (size_t i = 0; i < names.count; i++)
        in_c += ends_with(names.items[i], ".c");
    if (!*lesson->title || names.count == 0)
        die("%s: [lesson] needs %s", lesson->ini, names.count ? "a title" : "files");
    if (strpbrk(lesson->files, "/\"\\"))
        die("%s: files takes plain names, not paths", lesson->ini);
    if (in_c > 1 || names.count - in_c > 1)
        die("%s: files takes at most one C file, and one in another language", lesson->ini);
    if (in_c == 0 && *lesson->driver.exports && !*lesson->driver.compile)
        die("%s: files needs a C file, to define %s", lesson->ini, lesson->driver.exports);
    if (in_c == 1 && !*lesson->driver.exports)
        die("problems/%s/problem.ini: [driver] needs exports, the functions that %s defines",
            lesson->problem->name, lesson->files);
}

int variant_tiers(const struct variant *variant, double tiers[MAX_TIERS])
{
    const struct words words = words_of(variant->tiers);
    int count = 0;
    for (; count < MAX_TIERS && count < (int)words.count; count++) {
        char *rest;
        tiers[count] = strtod(words.items[count], &rest);
        tiers[count] = *rest ? NAN : tiers[count];
    }
    return count;
}

static void check_values(const struct lesson *lesson)
{
    const struct words earlier = words_of(lesson->builds_on);
    long long number;
    for (size_t i = 0; i < earlier.count; i++)
        if (!parse_whole(earlier.items[i], 1, MAX_LESSON, &number))
            die("%s: builds_on takes lessons' numbers, not '%s'", lesson->ini, earlier.items[i]);
    for (const struct variant *variant = lesson->variants;
         variant < lesson->variants + lesson->variant_count; variant++) {
        double tiers[MAX_TIERS];
        const int count = variant_tiers(variant, tiers);
        for (int i = 0; i < count; i++)
            if (!(tiers[i] > (i ? tiers[i - 1] : variant->threshold)) || isinf(tiers[i]) ||
                words_of(variant->tiers).count > MAX_TIERS)
                die("%s: tiers takes up to %d rising numbers above the threshold, not '%s'",
                    lesson->ini, MAX_TIERS, variant->tiers);
    }
}

static void set_defaults(struct lesson *lesson)
{
    keys_clear(lesson, lesson_keys);
    keys_clear(&lesson->defaults, variant_keys);
    keys_clear(&lesson->driver, driver_keys);
    keys_clear(&lesson->text, problem_keys);
    lesson->checks = "result:4 technique:3 speed:3";
    lesson->defaults.name = "";
    lesson->defaults.instruction_share = 0.75;
    lesson->driver.runs_cases = true;
    lesson->text.result = "result";
    lesson->text.output = "the output";
    const fk_setting *settings = lesson->problem->settings;
    for (int i = 0; i < FK_SETTINGS && settings && settings[i].name; i++)
        lesson->defaults.settings[i] = settings[i].fallback;
}

struct lesson *lesson_read(const char *folder)
{
    const struct ini_file *own = ini_file_read(join_path(folder, "lesson.ini"), is_key);
    require_format(own, "lesson");
    struct lesson *lesson = allocate(1, sizeof *lesson);
    *lesson = (struct lesson){.number = lesson_number(base_name(folder)),
                              .name = base_name(folder),
                              .folder = folder,
                              .ini = own->path,
                              .problem = choose_problem(own)};
    set_defaults(lesson);

    if (!is_file(problem_file(lesson->problem, "problem")))
        die("problems/%s/problem.ini is missing", lesson->problem->name);
    const struct ini_file *shared = ini_file_read(problem_file(lesson->problem, "problem"), is_key);
    require_format(shared, "problem");
    apply_file(lesson, shared, 0);
    const struct ini_line *driver = ini_file_find(own, "lesson", "driver");
    driver = driver ? driver : ini_file_find(shared, "lesson", "driver");
    if (driver)
        read_driver(lesson, driver, 0);
    apply_file(lesson, own, 0);

    if (lesson->variant_count == 0)
        variant_named(lesson, "");
    check_files(lesson);
    check_values(lesson);
    for (int i = 0; i < lesson->variant_count; i++)
        lesson->variants[i].own_threshold = lesson->variants[i].threshold;
    return lesson;
}

struct words lesson_checks(const struct lesson *lesson)
{
    return words_of(replace_all(replace_all(lesson->checks, " :", ":"), ": ", ":"));
}

bool lesson_asks_for_technique(const struct lesson *lesson)
{
    for (int i = 0; i < lesson->variant_count; i++)
        if (*lesson->variants[i].instructions || lesson->variants[i].threads != THREADS_ANY)
            return true;
    return lesson_has_device(lesson);
}

const struct variant *lesson_variant(const struct lesson *lesson, const char *name)
{
    for (int i = 0; i < lesson->variant_count; i++)
        if (strcasecmp(lesson->variants[i].name, name) == 0)
            return &lesson->variants[i];
    return NULL;
}

int lesson_number(const char *name)
{
    const bool numbered = isdigit((unsigned char)name[0]) && isdigit((unsigned char)name[1]);
    return numbered && name[2] == '-' ? 10 * (name[0] - '0') + name[1] - '0' : 0;
}

const char *lesson_text_path(const struct lesson *lesson)
{
    const char *near = format("lessons/%s/README.md", lesson->name);
    return is_file(near) ? near : join_path(full_path(lesson->folder), "README.md");
}
