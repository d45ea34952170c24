#include "mandelbrot/model.h"

#include <math.h>
#include <string.h>

enum { STEPS_PAST_LIMIT = 2 }; /* code that counts too low follows an orbit that much further */

struct point {
    double x, y;
};

static struct point point_of(const struct model *model, const fk_scene *scene, int col, int row)
{
    const struct flaw *place = &model->flaws[PLACE], *lanes = &model->flaws[LANES],
                      *point = &model->flaws[POINT];
    const int lane = lanes->way ? col % (int)lanes->amount : 0;
    const double columns[] = {
        col, [REVERSED] = col - 2 * lane + lanes->amount - 1, [ALL_THE_FIRST] = col - lane,
        [NOT_SCALED] = col - lane + lane / scene->step, [NOT_ADVANCED] = lane};
    double across = place->way == SWAPPED ? row : columns[lanes->way];
    double up = place->way == SWAPPED ? col : place->way == FLIPPED ? scene->height - 1 - row : row;
    across += point->way == SHIFT_X || point->way == SHIFT_BOTH ? point->amount : 0;
    up += point->way == SHIFT_Y || point->way == SHIFT_BOTH ? point->amount : 0;
    const struct point along = {across * scene->step,
                                (place->way == DESCENDING ? -up : up) * scene->step};
    const struct point c = {scene->x0 + along.x, scene->y0 + along.y};
    switch (point->way) {
    case WHOLE_NUMBERS:
        return (struct point){trunc(c.x), trunc(c.y)};
    case NO_X0:
        return along;
    case NO_Y0:
        return (struct point){c.x, along.y};
    case X0_FOR_Y0:
        return (struct point){c.x, scene->x0 + along.y};
    case SPAN:
        return (struct point){scene->x0 + along.x * scene->width / fmax(1, scene->width - 1),
                              scene->y0 + along.y * scene->height / fmax(1, scene->height - 1)};
    default:
        return c;
    }
}

static struct point step(int way, struct point z, struct point c)
{
    const double xx = z.x * z.x, yy = z.y * z.y, xy = z.x * z.y;
    const struct point right = {xx - yy + c.x, 2 * xy + c.y};
    switch (way) {
    case NEW_X:
        return (struct point){right.x, 2 * right.x * z.y + c.y};
    case NEW_Y:
        return (struct point){xx - right.y * right.y + c.x, right.y};
    case NO_TWO:
        return (struct point){right.x, xy + c.y};
    case TWO_TIMES_CY:
        return (struct point){right.x, 2 * (xy + c.y)};
    case PLUS_YY:
        return (struct point){xx + yy + c.x, right.y};
    case FMSUB:
        return (struct point){xx + yy - c.x, right.y};
    case FMSUB_INNER:
        return (struct point){yy - xx - c.x, right.y};
    case NEGATED:
        return (struct point){yy - xx + c.x, right.y};
    case MINUS_CX:
        return (struct point){xx - yy - c.x, right.y};
    case MINUS_XY:
        return (struct point){right.x, c.y - 2 * xy};
    case NO_CY:
        return (struct point){right.x, 2 * xy};
    case CX_FOR_CY:
        return (struct point){right.x, 2 * xy + c.x};
    case CS_SWAPPED:
        return (struct point){xx - yy + c.y, 2 * xy + c.x};
    case X_PLUS_Y:
        return (struct point){right.x, 2 * (z.x + z.y) + c.y};
    default:
        return right;
    }
}

static bool is_inside(const struct flaw *test, struct point z)
{
    const double norm = z.x * z.x + z.y * z.y;
    switch (test->way) {
    case STRICT:
        return norm < 4;
    case RADIUS:
        return norm <= test->amount;
    case SQUARE:
        return fabs(z.x) <= 2 && fabs(z.y) <= 2;
    case DIFFERENCE:
        return z.x * z.x - z.y * z.y <= 4 && norm < 3e38;
    case REAL_ONLY:
        return z.x * z.x <= 4 && norm < 3e38;
    default:
        return norm <= 4;
    }
}

int64_t model_escape_time(const struct model *model, const fk_scene *scene, int col, int row)
{
    uint32_t *known =
        model->known ? model->known + (size_t)row * (size_t)scene->width + col : &(uint32_t){0};
    if (*known)
        return *known - 1;
    const struct point c = point_of(model, scene, col, row);
    struct point z = {0, 0};
    int64_t n = 0;
    for (; n < (int64_t)scene->max_iter + STEPS_PAST_LIMIT && is_inside(&model->flaws[TEST], z);
         n++)
        z = step(model->flaws[STEP].way, z, c);
    *known = (uint32_t)n + 1;
    return n;
}

/* The steps that the pixel's group takes. Returns -1 if the group reaches past the picture. */
static int64_t group_steps(const struct model *model, const fk_scene *scene, int col, int row)
{
    const struct flaw *group = &model->flaws[GROUP];
    const int lanes = (int)group->amount, width = group->stacked ? lanes : lanes * group->vectors;
    const int height = group->stacked ? group->vectors : 1;
    const int left = col - col % width, top = row - row % height;
    if (left + width > scene->width || top + height > scene->height)
        return -1;
    int64_t steps = group->way == UNMASKED ? 0 : INT64_MAX;
    for (int k = 0; k < group->vectors; k++) {
        if ((group->way == FIRST_VECTOR_ENDS && k > 0) ||
            (group->way == LAST_VECTOR_ENDS && k < group->vectors - 1))
            continue;
        int64_t shortest = INT64_MAX, longest = 0;
        for (int lane = 0; lane < lanes; lane++) {
            const int64_t n =
                model_escape_time(model, scene, left + lane + (group->stacked ? 0 : k * lanes),
                                  top + (group->stacked ? k : 0));
            shortest = n < shortest ? n : shortest;
            longest = n > longest ? n : longest;
        }
        const int64_t own = group->way == ANY_LANE_ENDS ? shortest : longest;
        steps = (group->way == UNMASKED ? own > steps : own < steps) ? own : steps;
    }
    return steps;
}

/* The count that was meant, from what was stored. */
static int64_t unstored(int way, uint32_t count)
{
    float real;
    memcpy(&real, &count, sizeof real);
    if (way == FLOAT_BITS)
        return real >= 0 && real < 2e9f && real == floorf(real) ? (int64_t)real : -1;
    return way == NEGATIVE ? -(int64_t)(int32_t)count : (int32_t)count;
}

static bool count_fits(const struct model *model, int64_t n, int64_t limit, int64_t count)
{
    const struct flaw *rounding = &model->flaws[ROUNDING];
    const int64_t offset = (int64_t)model->flaws[OFFSET].amount, block = (int64_t)rounding->amount;
    const int64_t inside[] = {
        limit, [ZERO_INSIDE] = 0, [BELOW_LIMIT] = limit - 1, [ABOVE_LIMIT] = limit + 1};
    const int way = model->flaws[INSIDE].way;
    /* Whether an offset also moves the limit depends on how the loop is written. */
    if (n >= limit && (count == inside[way] || (!way && offset && count == limit + offset)))
        return true;
    if (n >= limit + STEPS_PAST_LIMIT)
        return rounding->way &&
               (count == limit / block * block || count == (limit + block - 1) / block * block);
    if (rounding->way == LAST_STEP_LOST)
        n -= n % block == 0;
    else if (rounding->way)
        n = (n - 1) / block * block + (rounding->way == UP ? block : 0);
    n += offset;
    return count == n || (n < 0 && count == 0) || (n >= limit && count == inside[way]);
}

enum fit model_fit(const struct model *model, const fk_scene *scene, size_t pixel, uint32_t count)
{
    const bool transposed = model->flaws[PLACE].way == TRANSPOSED;
    const size_t width = (size_t)scene->width, height = (size_t)scene->height;
    const int col = (int)(transposed ? pixel / height : pixel % width);
    const int row = (int)(transposed ? pixel % height : pixel / width);
    int64_t n = model_escape_time(model, scene, col, row);
    if (model->flaws[GROUP].way) {
        const int64_t steps = group_steps(model, scene, col, row);
        if (steps < 0)
            return UNKNOWN;
        /* Lanes that are still inside may count the turn in which the loop ends. */
        if (model->flaws[GROUP].way != UNMASKED && steps < n &&
            count_fits(model, steps + 1, scene->max_iter, unstored(model->flaws[STORE].way, count)))
            return FITS;
        n = steps < n || model->flaws[GROUP].way == UNMASKED ? steps : n;
    }
    return count_fits(model, n, scene->max_iter, unstored(model->flaws[STORE].way, count))
               ? FITS
               : DIFFERS;
}
