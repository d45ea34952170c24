/* Who sent each attempt. The map's word comes first, then what was stored, then an id, and last a
 * name that fits one student alone. Attempts of groups are left to groups.c. */
#include "grade/settle/parts.h"

#include <string.h>

void credit(struct term *term, struct student *student, struct attempt *attempt, bool for_good)
{
    const size_t before = attempt->students.count;
    list_add_once(&attempt->students, student);
    if (attempt->students.count > before)
        list_add(&student->attempts, attempt);
    const char *key;
    EACH(key, attempt->owners)
        for_good = for_good && student_with_key(term, key) != student;
    if (for_good)
        list_add_text(&attempt->owners, person_key(student->person));
}

/* Nobody gets 0 for sending nothing while this question is open. */
static void ask_of_class(struct term *term, const bool *assignments, const char *question)
{
    ask(&term->questions, question);
    EACH_ASSIGNMENT(i, term, assignments)
    if (filed(term, "stray %d", i)->count == 0) {
        list_add(filed(term, "stray %d", i), NULL);
        add_doubt(term, NULL, i, DOUBT_ABSENCE, question);
    }
}

struct student *student_in_map(struct term *term, const struct map_row *row,
                               const bool *assignments)
{
    struct list fitting = {0};
    struct student *student = student_find(term, row->who, &fitting);
    if (!student && !fitting.count && !term->has_rows)
        return enrol(term, person_new(&FOLDERS, row->who, "", ""));
    if (student)
        return student;
    const char *question = format(
        "%s: '%s' is %s. Write one student's id or address there, or remove the row.", row->where,
        row->who, fitting.count ? "the name of several students" : "in no gradebook");
    ask_of_class(term, assignments, question);
    list_add_text(filed(term, "question %s", row->where), question);
    EACH_ASSIGNMENT(i, term, assignments)
    list_add_once(filed(term, "unknown %d", i), row);
    return NULL;
}

/* A folder like lab1-ada is also `ada`, if every folder of its download starts with lab1-. Returns
 * the next such name, or NULL. */
static const char *shorter_name(const struct attempt *attempt, const char *name)
{
    const char *dash = strchr(name, '-'), *whole = attempt->sender->name.text;
    return dash && attempt->sender->lms == &FOLDERS &&
                   (size_t)(dash - whole) < strlen(attempt->download->prefix.text)
               ? dash + 1
               : NULL;
}

/* Adds those of the rows that hold for an attempt's assignment. */
static void add_holding(struct list *found, const struct list *rows, const struct attempt *attempt)
{
    const struct map_row *row;
    EACH(row, *rows)
        if (row->assignment < 0 || attempt->download->collects[row->assignment])
            list_add_once(found, row);
}

/* The rows that say whom a person stands for. A sender that the map has as a group gets that name.
 */
static struct list rows_in_map(struct term *term, struct attempt *attempt,
                               const struct person *person, bool has_namesake)
{
    struct list aliases = {0}, group = {0};
    add_holding(&aliases, index_at(&term->map.aliases, alias_key(person->id.text)), attempt);
    for (const char *name = person->name.text; name && aliases.count + group.count == 0;
         name = person == attempt->sender ? shorter_name(attempt, name) : NULL) {
        if (!has_namesake)
            add_holding(&aliases, index_at(&term->map.aliases, alias_key(name)), attempt);
        if (attempt->members.count == 0)
            add_holding(&group, index_at(&term->map.groups, squeezed(name)), attempt);
    }
    if (group.count && !aliases.count && !*attempt->group.text)
        attempt->group = keep(((const struct map_row *)group.items[0])->group);
    return aliases;
}

static struct list persons_of(const struct attempt *attempt)
{
    return attempt->members.count && !*attempt->group.text
               ? attempt->members
               : (struct list){(void **)&attempt->sender, 1, 1};
}

/* Up to two of the ids that go by a person's name in one download. */
static struct list *namesakes(struct term *term, const struct attempt *attempt,
                              const struct person *person)
{
    return filed(term, "namesakes %p %s", (void *)attempt->download,
                 name_key(*real_name(person) ? real_name(person) : person->name.text));
}

static void ask_who(struct term *term, struct attempt *attempt, const struct person *person,
                    const struct list *candidates)
{
    const struct download *download = attempt->download;
    const struct sheet *map = &term->map.sheet;
    const char *id = person->id.text, *lines = "";
    const char *scope = person->lms->ids == IDS_LOGINS || person->lms->ids == IDS_NUMBERS ||
                                download->assignment < 0
                            ? ""
                            : download->name.text;
    struct student *student;
    /* A name would not show that the lines for two namesakes are about the same row. */
    EACH(student, *candidates) {
        const char *row_id = student->person->id.text;
        const bool by_id = person->lms->rows_have_other_ids &&
                           student_find(term, row_id, &(struct list){0}) == student;
        lines =
            format("%s%s", lines,
                   SHEET_LINE(map, by_id ? row_id : student_handle(term, student), id, "", scope));
    }
    const bool lacks_rows = candidates->count == 1 && namesakes(term, attempt, person)->count > 1;
    const bool needs_worksheet = person->lms->ids == IDS_PER_ASSIGNMENT;
    const char *question = format(
        "%s: '%s'%s %s.%s Add one of these to %s:%s%s", download->path.text, person->name.text,
        equal(id, person->name.text) ? "" : format(" (%s)", id),
        person->lms == &STRAY ? "is a file that nothing assigns to anyone"
        : lacks_rows ? "can't be told from a namesake, and only one of them can have the row below"
        : candidates->count ? "can't be told from a namesake"
                            : "has no row in the gradebook",
        needs_worksheet ? " Give the download again with its own worksheet, if you have not." : "",
        map->path, *lines ? lines : SHEET_LINE(map, "STUDENT", id, "", scope),
        SHEET_LINE(map, NOBODY, id, "", scope));
    ask_of_class(term, download->collects, question);
    list_add_text(filed(term, "unowned %d %s", download->assignment, person_key(person)), question);
    if (candidates->count == 0 && person == attempt->sender)
        list_add_once(filed(term, "strangers"), attempt);
    EACH(student, *candidates)
        EACH_ASSIGNMENT(i, term, download->collects)
    add_doubt(term, student, i, DOUBT_WORK, question);
}

/* With ids that are for one assignment, nothing else keeps two namesakes from becoming one student.
 */
static void check_one_id(struct term *term, struct student *student, const struct attempt *attempt,
                         const struct person *person)
{
    EACH_ASSIGNMENT(i, term, attempt->download->collects)
    {
        struct list *ids = filed(term, "ids %d %p", i, (void *)student);
        list_add_text(ids, person->id.text);
        if (ids->count > 1)
            add_doubt(term, student, i, DOUBT_WORK,
                      format("%s: participants %s and %s are both called %s. Say in %s who each of "
                             "them is:%s",
                             scheme_title(term->scheme, i), (const char *)ids->items[0],
                             person->id.text, person->name.text, term->map.sheet.path,
                             SHEET_LINE(&term->map.sheet, "STUDENT", person->id.text, "",
                                        term->scheme->assignments[i].name)));
    }
}

/* It is not empty if some sender from that LMS has the login or the address of a row. Then a sender
 * who has a row's name, and not its login, may be someone else. */
static struct list *with_login_of_a_row(struct term *term, const struct lms *lms)
{
    return filed(term, "logins fit %s", lms->name);
}

static bool has_a_login(const struct person *row)
{
    bool has = *row->email.text;
    const char *login;
    EACH(login, row->logins)
        has |= *login != '\0';
    return has;
}

static bool has_login_of_a_row(const struct student *student, const struct person *person)
{
    const struct person *row = student->person;
    const char *login, *id = lower_case(person->id.text), *email = lower_case(person->email.text);
    bool has = *email && equal(lower_case(row->email.text), email);
    EACH(login, row->logins)
        has |= *login && (equal(lower_case(login), id) || equal(lower_case(login), email));
    return has && row->is_row;
}

/* `fits` says that this run's gradebook is that of the download's class. */
static void match_person(struct term *term, struct attempt *attempt, const struct person *person,
                         bool fits)
{
    bool by_name = false;
    const struct list candidates = candidates_for(term, person, &by_name);
    struct student *student = list_only(&candidates);
    if (student && by_name &&
        (namesakes(term, attempt, person)->count > 1 || (student->row && !fits) ||
         (with_login_of_a_row(term, person->lms)->count && has_a_login(student->person))))
        student = NULL;
    if (!student) {
        if (term->has_rows || person->lms == &STRAY)
            ask_who(term, attempt, person, &candidates);
        if (person->lms != &STRAY)
            credit(term, enrol(term, person), attempt, false);
        return;
    }
    const bool is_listed = student->stored.count > 0;
    if (!is_listed && term->has_rows)
        ask_who(term, attempt, person, &(struct list){0});
    const bool may_be_group = is_listed && person->lms->names_groups_by_uploader &&
                              !could_be_called(student, real_name(person), false);
    const bool for_good = is_listed && !may_be_group && (fits || !by_name);
    if (may_be_group)
        ask_of_class(
            term, attempt->download->collects,
            format(
                "%s: '%s' has the id of %s, but another name. If it is a group, add the first line "
                "to %s for each member. If it is that student, add the second:%s%s",
                attempt->download->path.text, person->name.text, student->person->name.text,
                term->map.sheet.path,
                SHEET_LINE(&term->map.sheet, "STUDENT", "", person->name.text,
                           attempt->download->assignment < 0 ? "" : attempt->download->name.text),
                SHEET_LINE(&term->map.sheet, student_handle(term, student), person->name.text)));
    /* A folder's name may be someone else's in the next download. */
    else if (!person->is_row && (!is_listed || person->lms->ids != IDS_NONE))
        learn(term, student, person, for_good);
    if (person->lms->ids == IDS_PER_ASSIGNMENT)
        check_one_id(term, student, attempt, person);
    credit(term, student, attempt, for_good);
}

/* A link that rests on a name is in doubt again once a gradebook, such as another section's, shows
 * a namesake who could be the sender too. */
static void doubt_link_by_name(struct term *term, struct attempt *attempt)
{
    const struct person *sender = attempt->sender;
    const struct student *student = list_only(&attempt->students);
    if (!student || !student->stored.count || attempt->members.count ||
        has_login_of_a_row(student, sender) ||
        equal(person_key(student->person), person_key(sender)))
        return;
    const struct list candidates = candidates_by_name(term, sender);
    if (candidates.count > 1 && list_has(&candidates, student))
        ask_who(term, attempt, sender, &candidates);
}

/* Only a row that names the assignment moves a student into or out of a team that has been graded.
 * Returns true, with a question, if they have none. */
static bool doubt_new_team(struct term *term, struct student *student,
                           const struct attempt *attempt)
{
    const struct download *download = attempt->download;
    const struct map_row *row;
    EACH(row, term->map.rows)
        if (row->assignment == download->assignment &&
            student_find(term, row->who, &(struct list){0}) == student)
            return false;
    const char *handle = student_handle(term, student), *name = download->name.text;
    add_doubt(
        term, student, download->assignment, DOUBT_WORK,
        format("%s: since the upload of %s was graded, %s has changed whether %s has a part in "
               "it. Add one of these there:%s%s",
               name, attempt->sender->name.text, term->map.sheet.path, handle,
               SHEET_LINE(&term->map.sheet, handle, attempt->sender->id.text, "", name),
               SHEET_LINE(&term->map.sheet, handle, "", NO_GROUP, name)));
    return true;
}

/* `former` has the keys of those who had the credit until now. */
static void credit_by_map(struct term *term, struct attempt *attempt, const struct list *rows,
                          struct list former)
{
    struct list team = {0};
    struct student *student;
    const char *key;
    EACH(key, former)
        if (former.count > 1 && attempt->download->assignment >= 0 &&
            (student = student_with_key(term, key)))
            list_add(&team, student);
    const struct map_row *row;
    EACH(row, *rows) {
        if (equal(lower_case(row->who), NOBODY))
            team.count = 0;
        else if (!(student = student_in_map(term, row, attempt->download->collects)))
            continue;
        else if (team.count && row->assignment < 0 && !list_has(&team, student))
            doubt_new_team(term, student, attempt);
        else
            credit(term, student, attempt, true);
    }
    EACH(student, team)
        if (!list_has(&attempt->students, student) && doubt_new_team(term, student, attempt))
            credit(term, student, attempt, true);
}

/* The map comes in a second pass, so that it can name those whom only another upload has made
 * known. */
static void settle_attempt(struct term *term, struct attempt *attempt, bool fits, bool second_pass)
{
    const struct list persons = persons_of(attempt);
    const struct person *person;
    EACH(person, persons) {
        const struct list rows =
            rows_in_map(term, attempt, person, namesakes(term, attempt, person)->count > 1);
        if (rows.count && second_pass && !(attempt->members.count && *attempt->group.text)) {
            const struct list none = {0}, former = persons.count == 1 ? attempt->owners : none;
            attempt->owners = persons.count == 1 ? none : attempt->owners;
            attempt->group = keep("");
            credit_by_map(term, attempt, &rows, former);
            const struct list own = candidates_for(term, person, &(bool){false});
            struct student *uploader = list_only(&own);
            /* The map may have left out the uploader, have given their login to another, or have
             * set them aside before they had a row. */
            EACH_ASSIGNMENT(i, term, attempt->download->collects)
            {
                list_add(filed(term, "uploader %d %p", i, (void *)uploader), attempt);
                if (uploader && uploader->person->is_row &&
                    (has_login_of_a_row(uploader, person) ||
                     equal(person_key(uploader->person), person_key(person))))
                    list_add(filed(term, "own login %d %p", i, (void *)uploader), attempt);
            }
        }
        if (rows.count || second_pass || *attempt->group.text)
            continue;
        const char *key;
        struct student *student;
        EACH(key, attempt->owners)
            if (attempt->members.count == 0 && (student = student_with_key(term, key)))
                credit(term, student, attempt, false);
        if (attempt->members.count || attempt->students.count == 0)
            match_person(term, attempt, person, fits);
        doubt_link_by_name(term, attempt);
    }
}

static bool may_have_row(struct term *term, struct attempt *attempt, const struct person *person)
{
    const struct list rows = rows_in_map(term, attempt, person, false);
    struct list students = candidates_for(term, person, &(bool){false});
    const struct student *student;
    EACH(student, students) {
        if (person->lms->ids == IDS_LOGINS && has_login_of_a_row(student, person))
            list_add(with_login_of_a_row(term, person->lms), student);
        if (student->row)
            return true;
    }
    return rows.count || *attempt->group.text;
}

/* A gradebook is that of a download's class if it has a good part of the senders, or they are a
 * good part of it. */
static bool check_download(struct term *term, const struct download *download)
{
    size_t count = 0, known = 0;
    struct attempt *attempt;
    EACH(attempt, download->attempts) {
        const struct block *mark = pool_mark();
        const struct list persons = persons_of(attempt);
        const struct person *person;
        EACH(person, persons) {
            if (person->lms == &STRAY)
                continue;
            if (namesakes(term, attempt, person)->count < 2)
                list_add_text(namesakes(term, attempt, person), person->id.text);
            const char *refusal = person->lms->refusal ? person->lms->refusal(person) : NULL;
            if (refusal && term->book && download->is_given)
                die("%s can't go into the gradebook, since %s", download->path.text, refusal);
            count++;
            known += term->book && may_have_row(term, attempt, person);
        }
        pool_release(mark);
    }
    const bool fits = known > 0 && (4 * known >= count || 2 * known >= term->book->rows.count);
    if (term->book && !fits && download->is_given)
        die("only %zu of the %zu senders in %s are in %s, so nothing was changed. Give the "
            "download "
            "as it came, and its own class's gradebook; list user names and groups in %s",
            known, count, download->path.text, term->book->table.path, term->map.sheet.path);
    return fits;
}

void settle_senders(struct term *term)
{
    for (int pass = 0; pass < 2; pass++) {
        const struct download *download;
        EACH(download, term->downloads) {
            const bool fits = pass == 0 && check_download(term, download);
            struct attempt *attempt;
            EACH(attempt, download->attempts) {
                const struct block *mark = pool_mark();
                settle_attempt(term, attempt, fits, pass == 1);
                pool_release(mark);
            }
        }
    }
}

/* Whether a name has one of a student's names, or their login, as a word of its own or as its
 * start. */
static bool mentions(const char *name, const struct student *student)
{
    const struct words words = name_words(name);
    const struct person *known;
    EACH(known, student->known_as) {
        const struct words own =
            name_words(format("%s %s %s", known->name.text, known->full_name.text, known->id.text));
        const char *login;
        for (size_t k = 0; k < words.count; k++) {
            for (size_t n = 0; n < own.count; n++)
                if (strlen(own.items[n]) > 1 && starts_with(words.items[k], own.items[n]))
                    return true;
            EACH(login, known->logins)
                if (equal(words.items[k], lower_case(split(login, '@').items[0])))
                    return true;
        }
    }
    return false;
}

static bool is_like_name(const char *name, const struct student *student)
{
    enum { SHORTEST_TELLING_NAME = 5 };
    return strlen(name) < SHORTEST_TELLING_NAME ? same_name(name, real_name(student->person))
                                                : is_near_name(name, real_name(student->person));
}

/* A loose file or a folder with an answer may be anyone's, and one without may be that of a student
 * whom it names. An LMS's account may be the second one of a student with a like name. */
void doubt_strangers(struct term *term)
{
    const struct attempt *attempt;
    EACH(attempt, *filed(term, "strangers")) {
        const struct block *mark = pool_mark();
        const struct person *sender = attempt->sender;
        const char *question = list_last(
            filed(term, "unowned %d %s", attempt->download->assignment, person_key(sender)));
        bool has_answer = false;
        const struct answer *answer;
        EACH(answer, attempt->answers)
            has_answer |= answer->state >= (sender->lms == &STRAY ? ANSWER_UNCLEAR : ANSWER_MAYBE);
        const struct block *inner = pool_mark();
        struct student *student;
        EACH(student, term->students) {
            if (attempt->left_out || (term->has_rows && !student->stored.count))
                continue;
            if (sender->lms->ids == IDS_NONE ? has_answer || mentions(sender->name.text, student)
                                             : is_like_name(real_name(sender), student))
                EACH_ASSIGNMENT(i, term, attempt->download->collects)
            add_doubt(term, student, i, DOUBT_WORK, question);
            pool_release(inner);
        }
        pool_release(mark);
    }
}
