/* Steps of a simulation in which every body pulls on every other. case.h makes the bodies, and
 * exact.h says what is right. */
#include "nbody/causes.h"

static void make_case(fk_case *c, int count, int steps, int spread)
{
    set_size(c, count, steps, spread, fk_random_int(c->random, 1, INT32_MAX));
    c->label =
        fk_text("%d bod%s%s", count, count == 1 ? "y" : "ies", spread > 1 ? " far apart" : "");
}

/* The first case fills whole vectors, so that a mistake in the formula shows apart from one in the
 * tail. Among few bodies the error of one pull shows. Among distant ones, a cut-off does. */
static bool small_case(fk_case *c)
{
    static const struct {
        int count, steps, spread;
    } cases[] = {{16, 2, 1}, {67, 2, 1},  {1, 2, 1},  {2, 24, 1},    {3, 8, 1},  {15, 8, 1},
                 {17, 8, 1}, {33, 2, 30}, {64, 1, 1}, {35, 2, 1000}, {129, 1, 1}};
    if (c->index == (c->for_races ? 2 : (int)(sizeof cases / sizeof *cases)))
        return false;
    make_case(c, cases[c->index].count, cases[c->index].steps, cases[c->index].spread);
    return true;
}

/* This gives each core about two million pulls. It can't grow for ever, since code on one
 * thread has to get through it too. The work grows with the square of the count. */
static void timed_case(fk_case *c)
{
    make_case(c, (int)(fmin(1411 + 256 * c->units, 10240) * sqrt(c->scale)), 1, 1);
}

static void plain_step(struct body *bodies, int count, float dt)
{
    for (struct body *a = bodies; a < bodies + count; a++) {
        float x = 0, y = 0, z = 0;
        for (const struct body *b = bodies; b < bodies + count; b++) {
            const float dx = b->position[0] - a->position[0], dy = b->position[1] - a->position[1],
                        dz = b->position[2] - a->position[2];
            const float square = dx * dx + dy * dy + dz * dz + (float)SOFTENING;
            const float strength = b->mass / (square * sqrtf(square));
            x += strength * dx;
            y += strength * dy;
            z += strength * dz;
        }
        a->velocity[0] += dt * x;
        a->velocity[1] += dt * y;
        a->velocity[2] += dt * z;
    }
    for (struct body *a = bodies; a < bodies + count; a++)
        for (int k = 0; k < 3; k++)
            a->position[k] += dt * a->velocity[k];
}

static void plain(const fk_case *c)
{
    make_steps(c, plain_step);
}

static void shorten(fk_case *c)
{
    enum { BODIES = 1200 };
    if (c->dims[DIM_COUNT] > BODIES)
        make_case(c, BODIES, 1, 1);
}

/* The body's error as a multiple of what is allowed, which for the mass is none. */
static double body_excess(const struct step *step)
{
    const struct body *before = &step->before[step->body], *after = &step->after[step->body];
    const struct expected velocity = exact_velocity(step, (struct mistake){0});
    if (after->mass != before->mass)
        return INFINITY;
    return fmax(excess(after->velocity, velocity),
                excess(after->position, exact_position(before, velocity)));
}

static bool refuse(fk_case *c, const struct step *step)
{
    const struct body *before = &step->before[step->body], *after = &step->after[step->body];
    if (after->mass != before->mass)
        return fk_wrong(c, "On %s, the mass of bodies[%d] has changed.", c->label, step->body);
    const struct expected velocity = exact_velocity(step, (struct mistake){0});
    const bool in_velocity = excess(after->velocity, velocity) > 1;
    c->cause = in_velocity ? velocity_cause(step, step->before == c->input[0])
                           : "The velocity is right. Each position has to gain dt times the new "
                             "velocity, not the old one, and only once.";
    c->cause_is_sure = c->cause != NULL;
    if (!c->cause && c->kind == FK_SMALL && c->index == 1)
        c->cause = "It was right on 16 bodies, which fill whole vectors. So look at the last "
                   "vector: its spare lanes need a position that is set, and a mass of 0.";
    const float *got = in_velocity ? after->velocity : after->position;
    const struct expected right = in_velocity ? velocity : exact_position(before, velocity);
    int k = 0;
    while (k < 2 && fabs(got[k] - right.value[k]) <= right.bound[k])
        k++;
    return fk_wrong(c, "On %s, bodies[%d].%s[%d] is %.7g, and should be within %.2g of %.7g.",
                    c->label, step->body, in_velocity ? "velocity" : "position", k, got[k],
                    right.bound[k], right.value[k]);
}

/* Checking a body costs as much as moving it. So beyond 3000 bodies only a share is checked, which
 * is drawn after the student's code has run: about 900 bodies a round in the largest case. */
static bool verify(fk_case *c)
{
    const int count = c->dims[DIM_COUNT];
    const double share = 3000.0 * 3000.0 / count / count;
    for (int done = 0; done < c->dims[DIM_STEPS]; done++) {
        struct step step = {bodies_after(c, done), bodies_after(c, done + 1), count, 0},
                    worst = step;
        double most = 0;
        for (; step.body < count; step.body++) {
            const double error = fk_random_real(c->random, 0, 1) < share ? body_excess(&step) : 0;
            if (error > most) {
                most = error;
                worst = step;
            }
        }
        if (most > 1)
            return refuse(c, &worst);
    }
    return true;
}

/* With these, `make debug` and `make asm` repeat a case through fk_by_hand in call.c. */
static const char *arguments(const fk_case *c)
{
    return fk_text("%d %d %d %d", c->dims[DIM_COUNT], c->dims[DIM_STEPS], c->dims[DIM_SPREAD],
                   c->dims[DIM_SEED]);
}

FK_PROBLEM(.small_case = small_case, .timed_case = timed_case, .fill = fill, .verify = verify,
           .plain = plain, .shorten = shorten, .arguments = arguments);
