/* The class: every student who has had a row in a gradebook, and whoever else has sent work. */
#include "grade/settle/parts.h"

#include "common/files.h"
#include "grade/base/store.h"

#include <string.h>
#include <strings.h>

struct list *filed(struct term *term, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    const char *key = format_list(pattern, arguments);
    va_end(arguments);
    return index_at(&term->index, key);
}

static void file_under(struct term *term, const char *kind, const char *fact,
                       const struct student *student)
{
    enum { COMMON = 16 }; /* a cell that so many share, like their status, tells nobody apart */
    struct list *students = *fact ? filed(term, "%s %s", kind, lower_case(fact)) : NULL;
    if (students && students->count < COMMON)
        list_add_once(students, student);
}

static const char *best_name(const struct person *person)
{
    return *real_name(person) ? real_name(person) : person->name.text;
}

static bool has_private_id(const struct person *person)
{
    return person->lms->ids >= IDS_NUMBERS && !(person->is_row && person->lms->rows_have_other_ids);
}

/* "" if there is none, or only a stand-in like 0 or N/A. */
static const char *school_id(const struct person *person)
{
    const char *id = person->lms->has_school_id ? list_last(&person->logins) : NULL;
    return id && strpbrk(id, DIGITS) && id[strspn(id, "0-. ")] ? id : "";
}

/* A newer record of one id and name replaces the older. A former name stays known. */
static void replace_in(struct list *persons, const struct person *person)
{
    size_t count = 0;
    struct person *known;
    EACH(known, *persons)
        if (known->lms != person->lms || known->is_row != person->is_row ||
            !equal(known->id.text, person->id.text) || !equal(known->name.text, person->name.text))
            persons->items[count++] = known;
    persons->count = count;
    list_add(persons, person);
}

void learn(struct term *term, struct student *student, const struct person *person, bool for_good)
{
    const struct block *mark = pool_mark();
    replace_in(&student->known_as, person);
    if (for_good)
        replace_in(&student->stored, person);
    student->person = person->is_row || !student->person ? person : student->person;
    term->has_rows |= person->is_row;
    list_add_once(filed(term, "key %s", person_key(person)), student);
    file_under(term, has_private_id(person) ? "number" : "login", person->id.text, student);
    file_under(term, "login", person->email.text, student);
    file_under(term, "name", name_key(best_name(person)), student);
    file_under(term, "school", school_id(person), student);
    const char *login;
    EACH(login, person->logins)
        file_under(term, "login", login, student);
    pool_release(mark);
}

struct student *enrol(struct term *term, const struct person *person)
{
    struct student *student = lasting(sizeof *student);
    list_add(&term->students, student);
    learn(term, student, person, person->is_row);
    return student;
}

bool could_be_called(const struct student *student, const char *name, bool exactly)
{
    const struct person *known;
    bool any_known = false;
    EACH(known, student->known_as) {
        any_known |= *real_name(known) != '\0';
        if (exactly ? same_name(best_name(known), name)
                    : *real_name(known) && names_agree(real_name(known), name))
            return true;
    }
    return !exactly && !any_known;
}

/* Two ids from one source are two people. Where ids are for one assignment, two addresses are. */
static bool is_someone_else(const struct student *student, const struct person *person)
{
    const struct person *known;
    EACH(known, student->known_as) {
        if (known->lms != person->lms || equal(known->id.text, person->id.text) ||
            (person->lms->rows_have_other_ids && known->is_row != person->is_row))
            continue;
        if (person->lms->ids != IDS_PER_ASSIGNMENT ||
            (*known->email.text && *person->email.text &&
             strcasecmp(known->email.text, person->email.text) != 0))
            return true;
    }
    return false;
}

/* The ways to know a person, from the surest. */
enum { KEY, ADDRESS, LOGIN, NUMBER, NAME, WAYS };

static struct list candidates_from(struct term *term, const struct person *person, int first_way,
                                   bool *by_name)
{
    const bool renumbered = person->lms->ids == IDS_PER_ASSIGNMENT;
    const char *id = lower_case(person->id.text);
    struct list found = {allocate(2, sizeof(void *)), 0, 0};
    for (int way = first_way; way < WAYS && found.count == 0 && person->lms != &STRAY; way++) {
        if ((way == LOGIN && has_private_id(person)) || (way == NUMBER && person->lms != &FOLDERS))
            continue;
        const struct list *students =
            way == KEY    ? filed(term, "key %s", person_key(person))
            : way == NAME ? filed(term, "name %s", name_key(best_name(person)))
                          : filed(term, "%s %s", way == NUMBER ? "number" : "login",
                                  way == ADDRESS ? lower_case(person->email.text) : id);
        found.items = allocate(students->count + 1, sizeof(void *));
        *by_name = way == NAME;
        /* A login from another system may be anyone's, and a team's number a participant's. */
        const bool needs_name = way == LOGIN || (way == KEY && renumbered && !person->is_row);
        struct student *student;
        EACH(student, *students)
            if ((way == KEY || (!is_someone_else(student, person) &&
                                (student->stored.count || !term->has_rows))) &&
                (!needs_name || could_be_called(student, real_name(person), false)) &&
                (way != NAME || could_be_called(student, best_name(person), true)))
                found.items[found.count++] = student;
    }
    return found;
}

struct list candidates_for(struct term *term, const struct person *person, bool *by_name)
{
    return candidates_from(term, person, KEY, by_name);
}

struct list candidates_by_name(struct term *term, const struct person *person)
{
    return candidates_from(term, person, NAME, &(bool){false});
}

/* Rows that came together are different students. Only a name or a school's id that none of them
 * shares can link one to an earlier row. */
static void add_rows(struct term *term, const struct list *persons, const struct list *book_rows)
{
    struct index names = {0}, school_ids = {0}, taken = {0};
    const struct person *person;
    const struct block *mark = pool_mark();
    EACH(person, *persons) {
        list_add_text(index_at(&names, name_key(best_name(person))), person->id.text);
        list_add_text(index_at(&school_ids, school_id(person)),
                      *school_id(person) ? person->id.text : "");
        pool_release(mark);
    }
    EACH(person, *persons) {
        bool by_name = false;
        struct list found = candidates_for(term, person, &by_name);
        if (found.count == 0 && index_at(&school_ids, school_id(person))->count == 1) {
            found = *filed(term, "school %s", lower_case(school_id(person)));
            by_name = false;
        }
        struct student *student = list_only(&found);
        struct list *ids = student ? index_at(&taken, format("%p", (void *)student)) : NULL;
        if (student && ((by_name && index_at(&names, name_key(best_name(person)))->count > 1) ||
                        (ids->count && !equal(ids->items[0], person->id.text))))
            student = NULL;
        if (student)
            learn(term, student, person, true);
        else
            student = enrol(term, person);
        list_add_text(index_at(&taken, format("%p", (void *)student)), person->id.text);
        if (book_rows && student->row)
            die("%s has two rows for %s", term->book->table.path, person->name.text);
        student->row = book_rows ? book_rows->items[person_at] : student->row;
        pool_release(mark);
    }
}

/* The stored class is left out if it is from another LMS than this run's gradebook. */
void enrol_class(struct term *term)
{
    json_t *class = store_load(join_path(term->scheme->out, "class.json")), *persons, *item;
    size_t i, k;
    const struct block *mark = pool_mark();
    json_array_foreach(json_object_get(class, "students"), i, persons) {
        struct student *student = NULL;
        json_array_foreach(persons, k, item) {
            const struct person *person = person_from_json(item);
            if (student)
                learn(term, student, person, true);
            else if (person->is_row && (!term->book || person->lms == term->book->lms))
                student = enrol(term, person);
        }
        pool_release(mark);
    }
    json_decref(term->bases);
    term->bases = json_object();
    json_object_update(term->bases, json_object_get(class, "bases"));
    json_decref(term->cells);
    term->cells = json_object();
    json_object_update(term->cells, json_object_get(class, "cells"));
    json_decref(term->shown);
    term->shown = json_object();
    json_object_update(term->shown, json_object_get(class, "shown"));
    json_decref(class);
    const struct download *download;
    EACH(download, term->downloads) {
        struct list unknown = {0};
        const struct attempt *attempt;
        const struct person *member;
        EACH(attempt, download->attempts)
            EACH(member, attempt->members)
                if (member->is_row && !student_with_key(term, person_key(member)))
                    list_add(&unknown, member);
        add_rows(term, &unknown, NULL);
        pool_release(mark);
    }
    struct list rows = {0};
    for (i = 0; term->book && i < term->book->rows.count; i++)
        list_add(&rows, ((const struct book_row *)term->book->rows.items[i])->person);
    add_rows(term, &rows, term->book ? &term->book->rows : NULL);
}

struct student *student_with_key(struct term *term, const char *key)
{
    const struct list *known = filed(term, "key %s", key);
    if (known->count)
        return known->items[0];
    /* Without a gradebook, the map's name is all that is known of a student. */
    const char *who = starts_with(key, "folders ") ? key + strlen("folders ") : NULL;
    struct student *student = who ? student_find(term, who, &(struct list){0}) : NULL;
    return student || !who || term->has_rows ? student
                                             : enrol(term, person_new(&FOLDERS, who, "", ""));
}

struct student *student_find(struct term *term, const char *text, struct list *fitting)
{
    /* Brightspace exports each id with a # before it. */
    const char *const keys[][2] = {{"row", text},
                                   {"login", lower_case(text)},
                                   {"login", lower_case(text + (*text == '#'))},
                                   {"number", lower_case(text)},
                                   {"name", name_key(text)}};
    for (size_t i = 0; i < COUNT_OF(keys) && fitting->count == 0; i++) {
        const struct list *students = filed(term, "%s %s", keys[i][0], keys[i][1]);
        *fitting = (struct list){allocate(students->count + 1, sizeof(void *)), 0, 0};
        struct student *student;
        EACH(student, *students)
            if (!equal(keys[i][0], "name") || could_be_called(student, text, true))
                fitting->items[fitting->count++] = student;
    }
    return list_only(fitting);
}

const char *student_handle(struct term *term, const struct student *student)
{
    const struct person *person = student->person;
    const bool has_namesake = filed(term, "name %s", name_key(best_name(person)))->count > 1;
    const char *const handles[] = {has_namesake ? "" : best_name(person), person->email.text,
                                   person->id.text};
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        if (*handles[i] && student_find(term, handles[i], &(struct list){0}) == student)
            return handles[i];
    return student->name.text ? student->name.text : person->id.text;
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(const struct student *const *)a)->name.text,
                  (*(const struct student *const *)b)->name.text);
}

/* Namesakes get their id as well. */
void name_students(struct term *term)
{
    struct student *student;
    const struct block *mark = pool_mark();
    EACH(student, term->students) {
        list_add(filed(term, "wanted %s", folder_name(student->person->name.text)), student);
        pool_release(mark);
    }
    EACH(student, term->students) {
        const char *name = folder_name(student->person->name.text);
        const bool is_shared = filed(term, "wanted %s", name)->count > 1;
        if (is_shared)
            name = format("%s (%s)", name, folder_name(student->person->id.text));
        student->name = keep(name);
        for (int number = 2; filed(term, "given %s", student->name.text)->count; number++)
            student->name = keep(format("%s %d", name, number));
        list_add(filed(term, "given %s", student->name.text), student);
        /* Such a name must not hide a namesake whose name is only spelt in another way. */
        if (is_shared || filed(term, "name %s", name_key(name))->count == 0)
            list_add(filed(term, "row %s", student->name.text), student);
        pool_release(mark);
    }
    list_sort(&term->students, by_name);
}
