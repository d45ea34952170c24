#include "grade/course/course.h"

#include "grade/base/table.h"
#include "judge/baseline.h"
#include "judge/score.h"
#include "lesson/ini_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct setting {
    const char *name;
    double *number; /* NULL for a key that is read elsewhere, and only listed here */
    enum { AMOUNT, WHOLE, PERCENT, YES_OR_NO } kind;
};

static const char *assign(const struct setting *setting, const char *value)
{
    static const char *const kinds[] = {"a number, 0 or more", "a whole number",
                                        "a percentage up to 100", "yes or no"};
    const int word = word_index("no yes false true 0 1", lower_case(value));
    const double number = setting->kind == YES_OR_NO ? word % 2 : typed_number(value, true);
    *setting->number = number;
    if (setting->kind == PERCENT && number > 0 && number < 1 && !strchr(value, '%'))
        return format("%s = %s could mean %g%% or %g%%: write it with the sign", setting->name,
                      value, number, 100 * number);
    if (number >= 0 && (setting->kind != WHOLE || number == floor(number)) &&
        (setting->kind != PERCENT || number <= 100))
        return NULL;
    return format("%s takes %s, not '%s'", setting->name, kinds[setting->kind], value);
}

static const char *assign_one_of(const struct setting *settings, const char *name,
                                 const char *value)
{
    const char *names = "";
    for (; settings->name; settings++) {
        if (settings->number && strcasecmp(settings->name, name) == 0)
            return assign(settings, value);
        names = format("%s %s", names, settings->name);
    }
    return format("'%s' is no key of this section; it has%s", name, names);
}

static const char *read_assignment(struct course *course, const char *title, const char *name,
                                   const char *value)
{
    struct assignment *assignment = course->assignments;
    while (assignment < course->assignments + course->assignment_count &&
           strcasecmp(assignment->name, title) != 0)
        assignment++;
    if (assignment == course->assignments + MAX_ASSIGNMENTS)
        return format("there are more than %d assignments", MAX_ASSIGNMENTS);
    if (!assignment->name) {
        *assignment =
            (struct assignment){title, title, .weight = NAN, .points = NAN, .due = NO_MOMENT};
        course->assignment_count++;
    }
    if (strcasecmp(name, "lessons") == 0)
        return lessons_parse(value, assignment->lessons);
    if (strcasecmp(name, "column") == 0) {
        assignment->column = value;
        return NULL;
    }
    if (strcasecmp(name, "due") == 0)
        return isnan((assignment->due = parse_time(value)).wall)
                   ? format("due takes a time that can be read in one way only, like 2026-10-01 "
                            "23:59, not '%s'",
                            value)
                   : NULL;
    const struct setting settings[] = {{"weight", &assignment->weight, AMOUNT},
                                       {"points", &assignment->points, AMOUNT},
                                       {"drop_lowest", &assignment->drop_lowest, WHOLE},
                                       {"due", NULL, AMOUNT},
                                       {"lessons", NULL, AMOUNT},
                                       {"column", NULL, AMOUNT},
                                       {"written", &assignment->written, AMOUNT},
                                       {0}};
    return assign_one_of(settings, name, value);
}

static const char *read_lesson(struct course *course, const char *title, const char *name,
                               const char *value)
{
    long long number;
    if (!parse_whole(title, 1, MAX_LESSON, &number) ||
        lessons_parse(title, (bool[MAX_LESSON + 1]){false}))
        return format("there is no lesson '%s'", title);
    struct policy *policy = &course->lessons[number].policy;
    const struct lesson *lesson = lesson_load((int)number);
    course->lessons[number].has_section = true;
    if (policy_key_is(name, "tiers"))
        return policy_set_tiers(policy, lesson, name, value);
    double amount = 0;
    const struct setting settings[] = {{"weight", &course->lessons[number].weight, AMOUNT},
                                       {"points", &amount, AMOUNT},
                                       {"threshold", &amount, AMOUNT},
                                       {"threshold_factor", &amount, AMOUNT},
                                       {"tiers", NULL, AMOUNT},
                                       {0}};
    const bool is_points = policy_key_is(name, "points");
    const char *word = is_points ? "points" : policy_key_is(name, "threshold") ? "threshold" : name;
    const char *problem = assign_one_of(settings, word, value);
    if (problem || equal(name, "weight"))
        return problem;
    if (is_points && (strchr(value, '%') || amount > 1e6))
        return format("points takes a number of points, not '%s'", value);
    if (amount == 0 && (!is_points || equal(name, "points")))
        return format("%s takes a number above 0. %s", name,
                      is_points ? "To give a lesson no points, leave it out of its assignment"
                                : "To leave speed out, grade with --correctness-only");
    return is_points ? policy_set_points(policy, lesson, name, amount)
                     : policy_set_threshold(policy, lesson, name,
                                            strchr(value, '%') ? amount / 100 : amount);
}

static const char *unquoted(const char *text)
{
    text = trimmed(text);
    const size_t length = strlen(text);
    const bool quoted = length > 1 && strchr("\"'", *text) && text[length - 1] == *text;
    return quoted ? format("%.*s", (int)length - 2, text + 1) : text;
}

static const char *read_setting(struct course *course, const char *section, const char *name,
                                const char *value)
{
    const struct setting settings[] = {
        {"format", &course->format, WHOLE},
        {"drop_lowest", &course->drop_lowest, WHOLE},
        {"late_per_day", &course->late_per_day, PERCENT},
        {"late_most", &course->late_most, PERCENT},
        {"slip_days", &course->slip_days, WHOLE},
        {"keep_best", &course->keep_best, YES_OR_NO},
        {"missing_is_zero", &course->missing_is_zero, YES_OR_NO},
        {"unjudged_speed", &course->unjudged_speed, PERCENT},
        {"canvas_late", &course->late_mark_days, WHOLE},
        {"canvas_grades_individually", &course->grades_individually, YES_OR_NO},
        {"timezone", NULL, AMOUNT},
        {"leave_columns", NULL, AMOUNT},
        {0}};
    if (strcasecmp(section, "course") == 0 && has_word("timezone leave_columns", name)) {
        *(equal(name, "timezone") ? &course->timezone : &course->left_columns) = value;
        return NULL;
    }
    if (equal(name, "canvas_late") && strcasecmp(value, "deducts") == 0)
        value = "0";
    if (has_word("canvas_late slip_days", name)) /* "2 days" or "2" */
        value = replace_all(replace_all(lower_case(value), "days", ""), "day", "");
    if (strcasecmp(section, "course") == 0)
        return assign_one_of(settings, name, value);
    if (strncasecmp(section, "assignment ", strlen("assignment ")) == 0)
        return read_assignment(course, unquoted(section + strlen("assignment")), name, value);
    if (strncasecmp(section, "lesson", strlen("lesson")) == 0)
        return read_lesson(course, trimmed(section + strlen("lesson")), name, value);
    return format("the sections are [course], [assignment NAME] and [lesson N], not [%s]", section);
}

/* This waits until the whole file is read, since a threshold may follow its tiers. */
static void check_tiers(const struct lesson *lesson, const struct variant *variant,
                        const char *path)
{
    enum { FAR_ABOVE_A_LIMIT = 5 };
    double tiers[MAX_TIERS];
    const int count = variant->has_course_tiers ? variant_tiers(variant, tiers) : 0;
    if (count == 0)
        return;
    const char *threshold = trimmed(format("threshold %s", variant->name));
    if (tiers[0] <= variant->threshold)
        die("%s: [lesson %d] has a tier at %g, and its %s is %g. The tiers are the steps above "
            "the threshold: leave that one out, or write '%s = %g' in its place",
            path, lesson->number, tiers[0], threshold, variant->threshold, threshold, tiers[0]);
    const struct baseline *baseline = baseline_of(lesson, variant);
    if (baseline && baseline_is_a_limit(baseline) && tiers[count - 1] >= (double)FAR_ABOVE_A_LIMIT)
        die("%s: [lesson %d] has a tier at %g times %s. If that is a percentage, write it with "
            "the sign",
            path, lesson->number, tiers[count - 1], baseline->title);
}

static void check_lesson(const struct course *course, int number, const char *path)
{
    struct lesson *lesson = lesson_load(number);
    policy_apply(&course->lessons[number].policy, lesson);
    for (int i = 0; i < lesson->variant_count; i++)
        check_tiers(lesson, &lesson->variants[i], path);
    if (judged_points(lesson, false) == 0)
        die("%s: [lesson %d] leaves no check any points. To give a lesson none, leave it out of "
            "its assignment",
            path, number);
}

static void check_course(const struct course *course, const char *path)
{
    int weighted = 0;
    for (int i = 0; i < course->assignment_count; i++) {
        const struct assignment *assignment = &course->assignments[i];
        int lessons = 0;
        for (int n = 0; n <= MAX_LESSON; n++)
            lessons += assignment->lessons[n];
        if (lessons <= assignment->drop_lowest)
            die("%s: [assignment %s] %s", path, assignment->name,
                lessons ? "drops all its lessons" : "needs a line like: lessons = 1-4");
        if (assignment->written > assignment->points)
            die("%s: [assignment %s] has more written points than points", path, assignment->name);
        for (const struct assignment *other = course->assignments; other < assignment; other++)
            if (strcasecmp(other->column, assignment->column) == 0)
                die("%s: %s and %s both go to the column '%s'", path, other->name, assignment->name,
                    other->column);
        weighted += !isnan(assignment->weight);
    }
    if (weighted > 0 && weighted < course->assignment_count)
        die("%s: give a weight to every assignment, or to none", path);
    if (course->drop_lowest > 0 && course->drop_lowest >= course->assignment_count)
        die("%s: drop_lowest in [course] leaves no assignment", path);
    if (course->slip_days > 0 && course->late_per_day == 0)
        die("%s: slip_days needs late_per_day, which says what a day costs once they are spent. "
            "With 100%%, later work earns nothing",
            path);
    if (course->slip_days > 0 && course->late_mark_days == 0)
        die("%s: slip days can't give back what Canvas deducts. Turn its late policy off, and say "
            "what LATE stands for, like `canvas_late = 1 day`",
            path);
    for (int n = 1; n <= MAX_LESSON; n++)
        if (course->lessons[n].has_section)
            check_lesson(course, n, path);
}

struct course *course_read(const char *path)
{
    struct course *course = allocate(1, sizeof *course);
    *course = (struct course){.path = path ? path : "course.ini",
                              .format = COURSE_FORMAT,
                              .late_most = 100,
                              .unjudged_speed = NAN,
                              .late_mark_days = NAN};
    for (int n = 0; n <= MAX_LESSON; n++)
        course->lessons[n].weight = 1;
    if (!path)
        return course;
    read_typed_file(path, &(bool){false});
    const struct ini_file *file = ini_file_read(path, NULL);
    const struct ini_line *version = ini_file_find(file, "course", "format");
    if (version && strtod(unquoted(version->value), NULL) > (double)COURSE_FORMAT)
        die("%s has format %s, from a newer Flopkit", path, version->value);
    for (const struct ini_line *line = file->lines; line < file->lines + file->count; line++) {
        const char *problem = read_setting(course, line->section, line->key, unquoted(line->value));
        if (problem)
            die("%s: %s", line->place, problem);
    }
    check_course(course, path);
    return course;
}

bool course_leaves_column(const struct course *course, const char *title)
{
    return course->left_columns &&
           strcasestr(format(", %s,", course->left_columns), format(", %s,", title));
}

const char *leave_column_line(const struct course *course, const char *title)
{
    const char *others = course->left_columns;
    return format("\nleave_columns = %s%s%s", others ? others : "", others ? ", " : "", title);
}

int course_assignment(const struct course *course, const char *name)
{
    for (int i = 0; i < course->assignment_count; i++)
        if (strcasecmp(course->assignments[i].name, name) == 0)
            return i;
    return -1;
}

int course_assignment_argument(const struct course *course, const char *name)
{
    const int place = name ? course_assignment(course, name) : -1;
    if (place >= 0 || !name || strcasecmp(name, "all") == 0)
        return place;
    const char *names = "";
    for (int i = 0; i < course->assignment_count; i++)
        names = format("%s '%s'", names, course->assignments[i].name);
    die("there is no assignment '%s': %s", name,
        *names ? format("course.ini has%s", names)
               : "give course.ini a section like [assignment Lab 1]");
}

struct scheme *scheme_new(const char *out, const struct course *course, const bool *chosen)
{
    struct scheme *scheme = allocate(1, sizeof *scheme);
    *scheme = (struct scheme){out, course, .count = course->assignment_count};
    memcpy(scheme->chosen, chosen, sizeof scheme->chosen);
    memcpy(scheme->assignments, course->assignments, sizeof course->assignments);
    struct assignment *rest = &scheme->assignments[course->assignment_count];
    *rest = (struct assignment){"", "", .weight = NAN, .points = NAN, .due = NO_MOMENT};
    for (int n = 1; n <= MAX_LESSON; n++) {
        bool assigned = false;
        for (int i = 0; i < course->assignment_count; i++)
            assigned |= course->assignments[i].lessons[n];
        if (!assigned && !chosen[n])
            continue;
        struct lesson *lesson = lesson_load(n);
        policy_apply(&course->lessons[n].policy, lesson);
        lesson->unjudged_speed = fmax(course->unjudged_speed, 0);
        scheme->lessons[n] = lesson;
        rest->lessons[n] = !assigned;
        if (!assigned)
            scheme->count = course->assignment_count + 1;
    }
    return scheme;
}

const char *scheme_title(const struct scheme *scheme, int assignment)
{
    const char *name = scheme->assignments[assignment].name;
    return *name ? one_line(name) : "The lessons";
}
