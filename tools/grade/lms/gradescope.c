/* Gradescope. An export has a folder for each submission, and a file that says who sent it, and
 * when. It has no gradebook of its own. */
#include "grade/lms/lms.h"

#include "common/files.h"

#include <yaml.h>

static bool read_path(const char *path, struct origin *origin)
{
    static struct pattern folder = {.text = "(^|/)(submission_[0-9]+)(/|$)"},
                          export = {.text = "assignment_([0-9]+)_export"};
    struct match match;
    if (!pattern_find(&folder, path, &match))
        return false;
    origin->id = match.groups[2];
    origin->inner = match.after;
    origin->title = pattern_find(&export, match.before, &match) ? match.groups[1] : "";
    return true;
}

static bool is_metadata(const char *path)
{
    return equal(base_name(path), GRADESCOPE.own_file) && !read_path(path, &NO_ORIGIN);
}

/* The file is large, since it holds every earlier result, so it is read as a stream. Depth 1 has
 * the submissions, 2 their :submitters, :created_at and :history, and 4 what is known of each
 * submitter and of each other upload. */
struct metadata_reader {
    json_t *authors, *team;
    int depth, scalars[5];
    char keys[5][64];
};

static void read_scalar(struct metadata_reader *reader, const char *text)
{
    const int depth = reader->depth;
    if (depth > 4 || depth == 3)
        return;
    if (reader->scalars[depth]++ % 2 == 0) {
        snprintf(reader->keys[depth], sizeof reader->keys[depth], "%s", text + (*text == ':'));
        if (depth == 1)
            json_object_set_new(reader->authors, printable(text), json_pack("{s[]}", "submitters"));
        reader->team =
            depth == 1 ? json_object_get(reader->authors, printable(text)) : reader->team;
        if (depth == 2 && equal(reader->keys[2], "history"))
            json_object_set_new(reader->team, "history", json_array());
        return;
    }
    json_t *members = json_object_get(reader->team, "submitters");
    if (depth == 2 && equal(reader->keys[2], "created_at"))
        json_object_set_new(reader->team, "submitted", text_or_null(text));
    else if (depth == 4 && equal(reader->keys[2], "history") &&
             equal(reader->keys[4], "created_at"))
        json_array_append_new(json_object_get(reader->team, "history"), text_or_null(text));
    else if (depth == 4 && equal(reader->keys[2], "submitters"))
        json_object_set_new(json_array_get(members, json_array_size(members) - 1), reader->keys[4],
                            text_or_null(text));
}

static void read_event(struct metadata_reader *reader, const yaml_event_t *event)
{
    const bool starts =
        event->type == YAML_MAPPING_START_EVENT || event->type == YAML_SEQUENCE_START_EVENT;
    if (event->type == YAML_SCALAR_EVENT)
        read_scalar(reader, (const char *)event->data.scalar.value);
    if ((starts || event->type == YAML_ALIAS_EVENT) && reader->depth <= 4)
        reader->scalars[reader->depth]++; /* it stands in a value's place */
    if (starts && ++reader->depth <= 4)
        reader->scalars[reader->depth] = 0;
    if (starts && reader->depth == 4 && equal(reader->keys[2], "submitters"))
        json_array_append_new(json_object_get(reader->team, "submitters"), json_object());
    reader->depth -=
        event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT;
}

/* A group goes by the ids and names of all its members. */
static struct authors *team_authors(const json_t *team)
{
    struct authors *authors = lasting(sizeof *authors);
    const char *ids = "", *names = "";
    size_t i;
    json_t *member;
    json_array_foreach(json_object_get(team, "submitters"), i, member) {
        const char *sid = text_at(member, "sid"), *email = text_at(member, "email");
        const char *name = text_at(member, "name"), *id = *sid ? sid : *email ? email : name;
        list_add(&authors->members, person_new(&GRADESCOPE, id, name, email));
        ids = format("%s%s%s", ids, i ? "+" : "", id);
        names = format("%s%s%s", names, i ? " and " : "", name);
    }
    authors->submitted = parse_time(text_at(team, "submitted"));
    const char *history = json_object_get(team, "history") ? "" : NULL;
    json_t *time;
    json_array_foreach(json_object_get(team, "history"), i, time) {
        const char *own =
            time_text(parse_time(json_is_string(time) ? json_string_value(time) : ""));
        history = format("%s%s%s", history, i ? "\n" : "", *own ? own : "?");
    }
    authors->history = keep(history);
    authors->sender = list_only(&authors->members);
    if (authors->sender)
        authors->members.count = 0;
    else
        authors->sender = person_new(&GRADESCOPE, ids, names, "");
    return authors;
}

static void read_metadata(const char *path, const char *copy, struct index *authors,
                          struct list *listed)
{
    FILE *file = fopen(copy, "rbe");
    yaml_parser_t parser;
    if (!file || !yaml_parser_initialize(&parser))
        die("can't read %s", path);
    yaml_parser_set_input_file(&parser, file);
    struct metadata_reader reader = {.authors = json_object()};
    for (bool ended = false; !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event))
            die("%s:%zu: %s", path, parser.problem_mark.line + 1, parser.problem);
        const struct block *mark = pool_mark();
        read_event(&reader, &event);
        pool_release(mark);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    fclose(file);
    const char *submission;
    json_t *team;
    json_object_foreach(reader.authors, submission, team) {
        if (json_array_size(json_object_get(team, "submitters")) == 0)
            continue;
        list_add(index_at(authors, submission), team_authors(team));
        list_add(listed, keep(submission).text);
    }
    json_decref(reader.authors);
}

const struct lms GRADESCOPE = {
    "Gradescope",
    read_path,
    "submission_metadata.yml",
    .needs_own_file = true,
    .is_record = is_metadata,
    .read_record = read_metadata,
    .ids = IDS_LOGINS,
    .times = TIMES_GIVEN,
};
