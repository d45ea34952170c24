/* An instructor who knows the truth. They use only the lines that the questions offer. */
#include "world.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* A namesake is never meant by name. */
static int student_called(const struct world *world, const char *text)
{
    for (int who = 0; who < STUDENTS; who++) {
        const struct pupil *pupil = &world->pupils[who];
        if (equal(text, name_in_gradebook(world, who, pupil->last)) ||
            equal(text, name_in_gradebook(world, who, pupil->former)) ||
            equal(text, format("user%d", who)) || equal(text, format("user%d@example.edu", who)) ||
            equal(text, format("%d", 1000 + who)))
            return who;
    }
    return -1;
}

static int lab_in(const struct world *world, const char *text)
{
    for (int lab = 0; lab < LABS; lab++)
        if (strstr(text, format("lab%d-", lab + 1)))
            return lab;
    for (int lab = 0; lab < LABS; lab++)
        if (strstr(text, lab_name(world, lab)) || starts_with(text, format("Lab %d", lab + 1)))
            return lab;
    return -1;
}

static void paste(const char **file, const char *line)
{
    if (!strstr(format("\n%s", *file), format("\n%s\n", line)))
        *file = format("%s%s\n", *file, line);
}

/* The line of a team's upload has the name of its sender. */
static int uploader_called(const struct world *world, const char *text, int lab)
{
    for (int who = 0; who < STUDENTS && in_teams(world, lab); who++)
        if (equal(lower_case(replace_all(text, " ", "_")), lower_case(team_name(world, who, lab))))
            return who;
    return student_called(world, text);
}

static void answer_in_overrides(struct world *world, const char *question, const char *line,
                                bool is_first)
{
    const struct words cells = csv_cells(line);
    const int lab = lab_in(world, question);
    const char *item = cells.items[1], *score = cells.items[2];
    int who = lab < 0 ? -1 : uploader_called(world, cells.items[0], lab);
    if (score && starts_with(score, "confirmed ")) /* every row is the truth of the last upload */
        paste(&world->overrides, line);
    /* The first of two lines is for the download that is named first. The later round is the last.
     */
    if (score && starts_with(score, "after ")) {
        const char *first = strstr(question, "the one in lab"),
                   *second = strstr(first + 1, "the one in lab");
        if ((strcmp(first, second) > 0) == is_first)
            paste(&world->overrides, line);
    }
    if (who < 0)
        return;
    if (equal(score, "DAYS days late") && starts_with(item, "lesson")) {
        const int lesson = (int)strtol(item + strlen("lesson"), NULL, 10);
        paste(&world->overrides,
              replace_all(line, "DAYS", format("%d", true_days_late(world, who, lesson))));
    } else if (equal(score, "DAYS days late")) {
        const char *download =
            strstr(question, format("lab%d-", lab + 1)); /* labL-ROUND-SECTION.zip */
        if (download[7] == '1' && !world->pupils[who].section)
            who += STUDENTS / 2;
        const struct upload *upload =
            last_upload(world, who, lab,
                        download[5] < '0' + ROUNDS ? round_time(lab, download[5] - '0') : LONG_MAX);
        paste(&world->overrides,
              replace_all(line, "DAYS", format("%d", days_after(upload->time, due_of(lab)))));
    } else if (equal(score, "POINTS") && starts_with(item, "lesson")) {
        paste(
            &world->overrides,
            replace_all(line, "POINTS",
                        format("%g", true_points(world, who,
                                                 (int)strtol(item + strlen("lesson"), NULL, 10)))));
    } else if (starts_with(score, "replace ") ||
               (equal(score, "0") && strstr(question, "sent nothing") &&
                !last_upload(world, who, lab, LONG_MAX))) {
        paste(&world->overrides, line);
    }
}

static void answer_in_map(struct world *world, const char *question, const char *line)
{
    const struct words cells = csv_cells(line);
    const int lab = lab_in(world, question), who = student_called(world, cells.items[0]);
    const char *sender = cells.items[1], *group = cells.items[2];
    if (equal(cells.items[0], "nobody") && equal(sender, "notes.txt"))
        paste(&world->map, line);
    if (who < 0 || lab < 0)
        return;
    const bool has_sent = last_upload(world, who, lab, LONG_MAX);
    const int leader = world->pupils[who].leader[lab];
    if (*group ? equal(group, has_sent ? team_name(world, who, lab) : "none")
               : equal(sender, sender_id(world, leader, lab)))
        paste(&world->map, line);
    else if (has_sent && equal(group, "GROUP"))
        paste(&world->map, replace_all(line, "GROUP", team_name(world, who, lab)));
    else if (has_sent && equal(sender, "UPLOADER"))
        paste(&world->map, replace_all(line, "UPLOADER", sender_id(world, leader, lab)));
}

static void mend_typo(struct world *world, const char *question, const char *line)
{
    if (student_called(world, csv_cells(line).items[0]) != world->typo_for)
        return;
    const struct words rows = split(world->overrides, '\n');
    rows.items[strtol(question + strlen("overrides.csv:"), NULL, 10) - 2] = line;
    world->overrides = "";
    for (size_t i = 0; i + 1 < rows.count; i++)
        world->overrides = format("%s%s\n", world->overrides, rows.items[i]);
}

void answer_questions(struct world *world, const char *text, bool *anew)
{
    const struct words lines = split(text, '\n');
    const char *question = "";
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = trimmed(lines.items[i]);
        if (!starts_with(lines.items[i], "    ")) {
            question = line;
            if (lab_in(world, line) >= 0 &&
                (strstr(line, " anew") || strstr(line, "Grade a newer")))
                anew[lab_in(world, line)] = true;
        } else if (strstr(line, " = ")) {
            paste(&world->settings, line);
        } else if (starts_with(question, "overrides.csv:")) {
            mend_typo(world, question, line);
        } else if (strstr(question, "overrides.csv")) {
            answer_in_overrides(world, question, line, !starts_with(lines.items[i - 1], "    "));
        } else {
            answer_in_map(world, question, line);
        }
    }
}
