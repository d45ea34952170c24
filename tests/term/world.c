/* Draws a term from a seed, and works out its true grades from the rules in
 * docs/grading-reference.md. */
#include "world.h"

#include <math.h>

static uint64_t state;

int draw(int count)
{
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (int)((state >> 33) % (uint64_t)count);
}

bool chance(int percent)
{
    return draw(100) < percent;
}

/* 23 October 2020 at 23:59, and then each week. The clocks go back on 25 October in Berlin, and on
 * 1 November in New York. */
long due_of(int lab)
{
    return 1603497540 + lab * 7L * DAY;
}

long round_time(int lab, int round)
{
    return due_of(lab) + (long[]){-30 * HOUR, 20 * HOUR, 5 * DAY}[round];
}

const char *lab_name(const struct world *world, int lab)
{
    return lab == 1 && world->is_renamed ? "Project" : format("Lab %d", lab + 1);
}

bool in_teams(const struct world *world, int lab)
{
    return world->has_teams && lab > 0;
}

static struct upload draw_upload(int lab, int round)
{
    static int versions;
    /* Some come within an hour of the end of a day, where an hour of daylight saving would show. */
    const long late = round == 0   ? -2 * DAY - draw(HOUR)
                      : round == 1 ? (chance(95) ? -draw(5 * HOUR) : 60 + draw(9 * HOUR))
                                   : (1 + draw(3)) * DAY + (draw(120) - 60) * 60;
    struct upload upload = {(due_of(lab) + late) / 60 * 60, .version = ++versions};
    for (enum file file = SSE; file < FILES; file++) {
        const bool belongs = lab == 0   ? file <= OPENMP || file == PDF
                             : lab == 1 ? file == HOST || file == KERNEL
                                        : file == ILP;
        upload.ratios[file] = !belongs ? ABSENT : chance(20) ? 0 : lab != 1 && chance(30) ? 2 : 4;
    }
    return upload;
}

static void draw_uploads(const struct world *world, struct pupil *pupil, int lab)
{
    struct upload *uploads = pupil->uploads[lab];
    if (!world->untidy) {
        uploads[1] = draw_upload(lab, 1);
        uploads[1].time = in_teams(world, lab) || chance(95) ? uploads[1].time : 0;
        return;
    }
    const bool has_first = world->has_round[lab][0] && chance(40),
               returns = has_first && world->has_round[lab][2] && chance(25);
    for (int round = 0; round < ROUNDS; round++)
        if (round == 0 ? has_first
                       : world->has_round[lab][round] && (returns || chance(round == 1 ? 96 : 12)))
            uploads[round] = draw_upload(lab, round);
    if (returns) {
        const long time = uploads[2].time;
        uploads[2] = uploads[0];
        uploads[2].time = time;
    } else if (has_first && uploads[1].time && lab < 2 &&
               chance(50)) { /* only one file is sent again */
        const enum file only = lab == 1 ? KERNEL : chance(50) ? PDF : SSE;
        for (enum file file = SSE; file < FILES; file++)
            uploads[1].ratios[file] = file == only ? uploads[1].ratios[file] : ABSENT;
    }
    if (lab == 0 && uploads[1].time && chance(5)) /* an early start */
        uploads[1].ratios[ILP] = 0;
}

static void draw_class(struct world *world)
{
    const struct words firsts =
        words_of("Mira Odo Inés Tova Sami Wei Jörg Nora Ivo Amara Kenji Lucia");
    const struct words lasts = words_of(
        "Voss Brandt Kade Lindqvist Okoro Zhang Núñez Haddad Petrov Tanaka Moreau Walsh Ferrari");
    for (int who = 0; who < STUDENTS; who++) {
        struct pupil *pupil = &world->pupils[who];
        *pupil = (struct pupil){
            firsts.items[(size_t)who % firsts.count], lasts.items[(size_t)who % lasts.count],
            .section = world->two_sections && who >= STUDENTS / 2, .written = draw(21)};
        pupil->former = pupil->last;
        for (int lab = 0; lab < LABS; lab++) {
            pupil->team[lab] = who / TEAM_SIZE;
            pupil->leader[lab] = in_teams(world, lab) ? who - who % TEAM_SIZE : who;
            pupil->entered[lab] = NAN;
            pupil->extra_days[lab] = chance(6) ? 1 + draw(3) : 0;
            pupil->lms_days[lab] =
                world->untidy && world->platform <= MOODLE && !in_teams(world, lab) && chance(8)
                    ? 2
                    : 0;
            if (!world->untidy &&
                world->platform == CANVAS) { /* as the guide says, it is given there */
                pupil->lms_days[lab] = in_teams(world, lab) ? 0 : pupil->extra_days[lab];
                pupil->extra_days[lab] = 0;
            }
        }
    }
    if (!world->untidy)
        return;
    if (chance(50)) {
        struct pupil *twin = &world->pupils[chance(50) ? 10 : 19];
        twin->first = world->pupils[4].first;
        twin->last = twin->former = world->pupils[4].last;
    }
    if (chance(50))
        world->pupils[12 + draw(6)].last = "Quintero";
    world->pupils[STUDENTS - 1].joins = chance(40);
    if (world->has_teams && chance(60)) { /* two students change places for Lab 3 */
        world->pupils[2].team[2] = 1, world->pupils[2].leader[2] = 3;
        world->pupils[5].team[2] = 0, world->pupils[5].leader[2] = 0;
    }
}

void world_make(struct world *world, unsigned seed, bool untidy)
{
    state = hash_bytes(HASH_START, &seed, sizeof seed);
    *world = (struct world){(enum platform)(seed % PLATFORMS),
                            untidy,
                            .settings = "",
                            .overrides = "",
                            .map = "",
                            .typo_for = -1};
    world->has_teams = chance(50);
    world->moves = untidy && chance(25);
    world->missing_is_zero = world->moves || chance(60);
    world->keep_best = chance(20);
    world->zone = chance(50) ? "Europe/Berlin" : "America/New_York";
    world->canvas_late = untidy && chance(10) ? LATE_UNSAID
                         : chance(50)         ? LATE_DEDUCTS
                                              : LATE_TWO_DAYS;
    world->two_sections = untidy && chance(20);
    world->has_stray = untidy && chance(15);
    world->missing_policy =
        untidy && world->platform == CANVAS && world->missing_is_zero && chance(40);
    world->renames = untidy && chance(40);
    world->general_map = untidy && chance(50);
    for (int lab = 0; lab < LABS; lab++)
        for (int round = 0; round < ROUNDS; round++)
            world->has_round[lab][round] = untidy ? round == 1 || chance(35) : round == 2;
    draw_class(world);
    for (int who = 0; who < STUDENTS; who++)
        for (int lab = world->pupils[who].joins; lab < LABS; lab++)
            if (world->pupils[who].leader[lab] == who)
                draw_uploads(world, &world->pupils[who], lab);
}

const struct upload *last_upload(const struct world *world, int who, int lab, long by)
{
    const struct upload *uploads = world->pupils[world->pupils[who].leader[lab]].uploads[lab],
                        *last = NULL;
    for (int round = 0; round < ROUNDS; round++)
        last = uploads[round].time && uploads[round].time <= by ? &uploads[round] : last;
    return last;
}

int days_after(long time, long deadline)
{
    return time > deadline ? (int)((time - deadline + DAY - 1) / DAY) : 0;
}

bool canvas_says_late(const struct world *world, int who, int lab, const struct upload *upload)
{
    return upload->time > due_of(lab) + world->pupils[who].lms_days[lab] * DAY;
}

/* How long after the due date an upload counts as having come. */
static int days_counted(const struct world *world, int who, int lab, const struct upload *upload)
{
    const struct pupil *pupil = &world->pupils[who];
    int days = days_after(upload->time, due_of(lab));
    bool is_extended = false; /* LATE does not say whether work came within an extension */
    for (int mate = 0; mate < STUDENTS; mate++)
        is_extended |= world->pupils[mate].leader[lab] == pupil->leader[lab] &&
                       world->pupils[mate].extra_days[lab];
    if (world->platform == CANVAS)
        days = !canvas_says_late(world, who, lab, upload) || world->canvas_late == LATE_DEDUCTS ? 0
               : world->canvas_late == LATE_TWO_DAYS && !is_extended                            ? 2
                                                                     : days;
    return days;
}

/* The share that is left of an upload to `lab` which counts for `counts_in`. */
static double share_kept(const struct world *world, int who, int lab, int counts_in,
                         const struct upload *upload)
{
    const struct pupil *pupil = &world->pupils[who];
    const int days = days_counted(world, who, lab, upload);
    int extension = pupil->extra_days[lab];
    if (world->platform == MOODLE && pupil->lms_days[lab] > extension)
        extension = pupil->lms_days[lab];
    return world->platform == FOLDERS || lab != counts_in ? 1 : 1 - 0.1 * fmax(days - extension, 0);
}

/* A lesson has the files from `first` to `last`. Each is from the last upload that has it. */
static double lesson_worth(const struct world *world, int who, int lab, int counts_in,
                           enum file first, enum file last, bool penalised)
{
    const struct upload *uploads = world->pupils[world->pupils[who].leader[lab]].uploads[lab];
    int ratios[2] = {0, 0};
    double worth = 0;
    for (const struct upload *upload = uploads; upload < uploads + ROUNDS; upload++) {
        if (!upload->time || (upload->ratios[first] == ABSENT && upload->ratios[last] == ABSENT))
            continue;
        ratios[0] = upload->ratios[first] == ABSENT ? ratios[0] : upload->ratios[first];
        ratios[1] = upload->ratios[last] == ABSENT ? ratios[1] : upload->ratios[last];
        const int ratio = ratios[0] < ratios[1] ? ratios[0] : ratios[1];
        const double own = (ratio == 4   ? 10
                            : ratio == 2 ? 7
                                         : 0) *
                           (penalised ? share_kept(world, who, lab, counts_in, upload) : 1);
        worth = world->keep_best ? fmax(worth, own) : own;
    }
    return worth;
}

static int lab_of(int lesson)
{
    return lesson == 11 ? 1 : lesson == 6 ? 2 : 0;
}

static enum file first_file_of(int lesson)
{
    return lesson == 4 ? SSE : lesson == 7 ? OPENMP : lesson == 6 ? ILP : HOST;
}

double true_points(const struct world *world, int who, int lesson)
{
    const int lab = lab_of(lesson);
    const enum file file = first_file_of(lesson);
    return lesson_worth(world, who, lab, lab, file, file == HOST ? KERNEL : file, false);
}

int true_days_late(const struct world *world, int who, int lesson)
{
    const int lab = lab_of(lesson);
    const enum file file = first_file_of(lesson);
    const struct upload *uploads = world->pupils[world->pupils[who].leader[lab]].uploads[lab];
    int days = 0, best = ABSENT;
    for (const struct upload *upload = uploads; upload < uploads + ROUNDS; upload++) {
        if (!upload->time || upload->ratios[file] == ABSENT ||
            (world->keep_best && best != ABSENT && upload->ratios[file] <= best))
            continue;
        best = upload->ratios[file];
        days = days_counted(world, who, lab, upload);
    }
    return days;
}

static double written_worth(const struct world *world, int who)
{
    const struct upload *found = NULL;
    for (const struct upload *upload = world->pupils[who].uploads[0];
         upload < world->pupils[who].uploads[0] + ROUNDS; upload++)
        found = upload->time && upload->ratios[PDF] != ABSENT ? upload : found;
    return found ? world->pupils[who].written * share_kept(world, who, 0, 0, found) : 0;
}

double true_grade(const struct world *world, int who, int lab)
{
    if (!last_upload(world, who, lab, round_time(lab, ROUNDS - 1)) && !world->missing_is_zero)
        return NAN;
    const double openmp = lesson_worth(world, who, 0, world->has_moved, OPENMP, OPENMP, true);
    const double own = lesson_worth(world, who, lab, lab,
                                    lab == 0   ? SSE
                                    : lab == 1 ? HOST
                                               : ILP,
                                    lab == 0   ? SSE
                                    : lab == 1 ? KERNEL
                                               : ILP,
                                    true);
    const double share = (lab == world->has_moved ? (own + openmp) / 2 : own) / 10;
    return lab == 0 ? 80 * share + written_worth(world, who) : 100 * share;
}
