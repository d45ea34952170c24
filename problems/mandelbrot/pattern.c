#include "mandelbrot/pattern.h"

#include <math.h>

static bool is_like_its_neighbours(const struct findings *findings, int col, int row)
{
    const fk_scene *scene = findings->scene;
    if (col == 0 || row == 0 || col == scene->width - 1 || row == scene->height - 1)
        return false;
    const uint32_t *count = findings->counts + (size_t)row * (size_t)scene->width + col;
    return count[-1] == *count && count[1] == *count && count[-scene->width] == *count &&
           count[scene->width] == *count;
}

/* Whether the pixel's orbit, followed in float, has overflowed after that many steps. */
static bool has_overflowed(const fk_scene *scene, int col, int row, uint32_t steps)
{
    const float cx = (float)(scene->x0 + col * scene->step),
                cy = (float)(scene->y0 + row * scene->step);
    float x = 0, y = 0;
    for (uint32_t n = 0; n < steps && !isnan(x + y); n++) {
        const float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    return !isfinite(x + y);
}

struct pattern find_pattern(const struct findings *findings)
{
    enum { MOST_BRACKETS = 20000, MOST_BLOCK = 64, OVERFLOW_STEPS = 16 };
    const fk_scene *scene = findings->scene;
    struct pattern pattern = {.first_col = scene->width,
                              .first_row = scene->height,
                              .least_true = scene->max_iter,
                              .rising = scene->width > 16,
                              .uniform = fk_scene_pixels(scene) > 1};
    size_t brackets = 0;
    for (size_t pixel = 0; pixel < fk_scene_pixels(scene); pixel++) {
        const uint32_t count = findings->counts[pixel];
        pattern.highest = count > pattern.highest ? count : pattern.highest;
        pattern.rising &= pixel % (size_t)scene->width == 0 || count >= findings->counts[pixel - 1];
        pattern.uniform &= count == findings->counts[0];
        pattern.past_written = count != FK_POISON ? pixel + 1 : pattern.past_written;
        if (!findings->marks[pixel])
            continue;
        const int col = (int)(pixel % (size_t)scene->width),
                  row = (int)(pixel / (size_t)scene->width);
        pattern.first_col = col < pattern.first_col ? col : pattern.first_col;
        pattern.first_row = row < pattern.first_row ? row : pattern.first_row;
        pattern.last_col = col > pattern.last_col ? col : pattern.last_col;
        pattern.last_row = row;
        pattern.unwritten += count == FK_POISON;
        pattern.near_poison += count - FK_POISON - 1 < scene->max_iter;
        pattern.zero += count == 0;
        pattern.partly_written +=
            count >> 24 == FK_POISON >> 24 && count - FK_POISON > scene->max_iter;
        pattern.far_past_limit += count > scene->max_iter + MOST_BLOCK;
        pattern.not_a_count += count == 0 || count == 1u << 31;
        pattern.like_neighbours += is_like_its_neighbours(findings, col, row);
        pattern.like_corner += count == findings->counts[0];
        pattern.past_limit += count > scene->max_iter;
        pattern.at_limit += count == scene->max_iter;
        if (count > scene->max_iter + MOST_BLOCK || brackets++ >= MOST_BRACKETS)
            continue;
        const fk_range range = fk_bracket(scene, col, row, findings->bits);
        pattern.least_true = range.hi < pattern.least_true ? range.hi : pattern.least_true;
        if (count > range.hi) {
            pattern.too_high++;
            pattern.most_excess = (uint32_t)fmax(pattern.most_excess, count - range.hi);
            pattern.overflowed += has_overflowed(
                scene, col, row,
                (uint32_t)fmin(scene->max_iter + MOST_BLOCK, range.hi + OVERFLOW_STEPS));
        } else {
            pattern.most_lack = (uint32_t)fmax(pattern.most_lack, range.lo - count);
        }
    }
    return pattern;
}
