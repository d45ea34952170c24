#include "mandelbrot/verify.h"

#include "common/text.h"

#include <pthread.h>
#include <stdatomic.h>

/* Several threads may verify rows of one picture, and they hold this to change its findings. */
static pthread_mutex_t changing = PTHREAD_MUTEX_INITIALIZER;

static void mark_wrong(struct findings *findings, size_t pixel)
{
    pthread_mutex_lock(&changing);
    if (!findings->marks)
        findings->marks = allocate(fk_scene_pixels(findings->scene), sizeof *findings->marks);
    if (findings->wrong == 0 || pixel < findings->first)
        findings->first = pixel;
    findings->wrong += !findings->marks[pixel];
    findings->marks[pixel] = true;
    pthread_mutex_unlock(&changing);
}

static void bracket_pixel(struct findings *findings, int col, int row)
{
    const size_t pixel = (size_t)row * (size_t)findings->scene->width + (size_t)col;
    const fk_range range = fk_bracket(findings->scene, col, row, findings->bits);
    if (findings->counts[pixel] < range.lo || findings->counts[pixel] > range.hi)
        mark_wrong(findings, pixel);
}

struct findings verify_whole(const fk_scene *scene, const uint32_t *counts, int bits)
{
    struct findings findings = {scene, counts, bits, .checked = fk_scene_pixels(scene)};
    for (int row = 0; row < scene->height; row++)
        for (int col = 0; col < scene->width; col++)
            bracket_pixel(&findings, col, row);
    return findings;
}

size_t count_late(const uint32_t *counts, size_t pixels, uint32_t max_iter)
{
    size_t late = 0;
    for (size_t i = 0; i < pixels; i++)
        late += counts[i] < max_iter && counts[i] > max_iter - max_iter / 20;
    return late;
}

/* Even if rounding drew every such pixel afresh, a right picture would fall this short less than
 * once in a million. */
bool stops_early(size_t late, size_t expected_late)
{
    return expected_late >= 40 && 8 * late < expected_late;
}

/* A count that equals the vector yardstick's is right, and that is far quicker to find out than
 * its bracket. */
static void verify_row(struct findings *findings, int row)
{
    fk_scene line = *findings->scene;
    line.y0 += row * line.step;
    line.height = 1;
    uint32_t expected[FK_MAX_SIDE];
    fk_rate rate;
    fk_yardstick_run((fk_yardstick){fk_cpu_isa(), true, 1}, &line, expected, &rate, NULL);
    const uint32_t *counts = findings->counts + (size_t)row * (size_t)line.width;
    for (int col = 0; col < line.width; col++)
        if (counts[col] != expected[col])
            bracket_pixel(findings, col, row);
    pthread_mutex_lock(&changing);
    findings->checked += (size_t)line.width;
    findings->late += count_late(counts, (size_t)line.width, line.max_iter);
    findings->expected_late += count_late(expected, (size_t)line.width, line.max_iter);
    pthread_mutex_unlock(&changing);
}

struct sample {
    struct findings *findings;
    int rows[FK_MAX_SIDE], count;
    atomic_int next;
};

static double verify_rows(void *shared)
{
    struct sample *sample = shared;
    for (int i; (i = sample->next++) < sample->count;)
        verify_row(sample->findings, sample->rows[i]);
    return 0;
}

struct findings verify_sample(const fk_scene *scene, const uint32_t *counts, double iterations,
                              int threads, fk_random *random)
{
    struct findings findings = {scene, counts, .bits = FK_FLOAT_BITS};
    const size_t pixels = fk_scene_pixels(scene);
    for (size_t pixel = 0; pixel < pixels; pixel++)
        if (counts[pixel] - 1 >= scene->max_iter)
            mark_wrong(&findings, pixel);
    if (findings.wrong) {
        findings.checked = pixels;
        return findings;
    }

    bool done[FK_MAX_SIDE] = {false};
    const int fixed[] = {0, scene->height - 1};
    /* A stream of its own, since how many rows fit depends on the student's counts. */
    fk_random order = {fk_random_bits(random)};
    struct sample sample = {&findings, .count = 0};
    const size_t width = (size_t)scene->width;
    for (size_t i = 0; sample.count < scene->height && (i < 2 * COUNT_OF(fixed) || iterations > 0);
         i++) {
        const int row =
            i < COUNT_OF(fixed) ? fixed[i] : fk_random_int(&order, 0, scene->height - 1);
        if (done[row])
            continue;
        done[row] = true;
        sample.rows[sample.count++] = row;
        iterations -= (double)fk_iterations(counts + (size_t)row * width, width);
    }
    fk_rate rate;
    fk_error error;
    if (!fk_team_run(threads, verify_rows, &sample, &rate, &error))
        die("can't verify a picture: %s", error.text);
    return findings;
}
