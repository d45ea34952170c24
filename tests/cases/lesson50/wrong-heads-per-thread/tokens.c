#include <flopkit/lesson/tokens.h>
#include <flopkit/simd.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIM = HEAD_SIZE * MOST_HEADS };

struct matrix {
    int8_t *q;
    float *scale;
    int rows, columns;
};

enum { QUERY, KEY, VALUE, OUTPUT, GATE, UP, DOWN, MATRICES };

struct runner {
    const struct model *model;
    struct matrix embedding, layer[MOST_LAYERS][MATRICES];
    float *keys, *values;
};

static struct matrix shrink(const float *w, int rows, int columns)
{
    struct matrix m = {malloc((size_t)rows * columns * sizeof *m.q), malloc(rows * sizeof(float)),
                       rows, columns};
    for (int i = 0; i < rows; i++, w += columns) {
        float most = 0;
        for (int j = 0; j < columns; j++)
            if (fabsf(w[j]) > most)
                most = fabsf(w[j]);
        m.scale[i] = most / 127;
        for (int j = 0; j < columns; j++)
            m.q[(size_t)i * columns + j] = (int8_t)lrintf(w[j] / m.scale[i]);
    }
    return m;
}

static float dot(const struct matrix *w, int row, const float *x)
{
    const int8_t *q = w->q + (size_t)row * w->columns;
    fk_floats sum[4] = {{0}};
    for (int j = 0; j < w->columns; j += 4 * FK_LANES) {
        FK_UNROLL
        for (int u = 0; u < 4; u++) {
            const int at = j + u * FK_LANES;
            sum[u] = fk_fma(fk_to_floats(fk_load_int8(q + at)), fk_load(x + at), sum[u]);
        }
    }
    return fk_sum_lanes((sum[0] + sum[1]) + (sum[2] + sum[3])) * w->scale[row];
}

static void product(float *y, const struct matrix *w, const float *x)
{
#pragma omp parallel for schedule(static)
    for (int i = 0; i < w->rows; i++)
        y[i] = dot(w, i, x);
}

static void normalise(float *to, const float *x, int dim)
{
    float squares = 0;
    for (int i = 0; i < dim; i++)
        squares += x[i] * x[i];
    const float scale = 1 / sqrtf(squares / (float)dim);
    for (int i = 0; i < dim; i++)
        to[i] = x[i] * scale;
}

static void attend(float *out, const float *query, const float *keys, const float *values,
                   int count, int dim)
{
    float scores[MOST_POSITIONS];
    float most = -INFINITY, total = 0;
    for (int t = 0; t < count; t++) {
        fk_floats sum = {0};
        for (int i = 0; i < HEAD_SIZE; i += FK_LANES)
            sum = fk_fma(fk_load(keys + t * dim + i), fk_load(query + i), sum);
        scores[t] = fk_sum_lanes(sum);
        most = fmaxf(most, scores[t]);
    }
    float mix[HEAD_SIZE] = {0};
    for (int t = 0; t < count; t++) {
        const float weight = expf((scores[t] - most) * 0.125f);
        total += weight;
        for (int i = 0; i < HEAD_SIZE; i++)
            mix[i] += weight * values[t * dim + i];
    }
    for (int i = 0; i < HEAD_SIZE; i++)
        out[i] = mix[i] / total;
}

void next_logits(struct runner *runner, int token, int position, float *logits)
{
    const struct model *model = runner->model;
    const int dim = model->dim, hidden = model->hidden;
    float x[MOST_DIM], h[MOST_DIM], query[MOST_DIM], change[MOST_DIM];
    float gate[3 * MOST_DIM], up[3 * MOST_DIM];
    memcpy(x, model->embedding + token * dim, (size_t)dim * sizeof *x);

    for (int number = 0; number < model->layers; number++) {
        const struct matrix *w = runner->layer[number];
        float *keys = runner->keys + number * model->positions * dim;
        float *values = runner->values + number * model->positions * dim;

        normalise(h, x, dim);
        product(query, &w[QUERY], h);
        product(keys + position * dim, &w[KEY], h);
        product(values + position * dim, &w[VALUE], h);
        const int threads = omp_get_max_threads() < model->heads ? omp_get_max_threads() : model->heads;
        const int share = model->heads / threads * HEAD_SIZE;
#pragma omp parallel for
        for (int part = 0; part < threads; part++)
            for (int first = part * share; first < (part + 1) * share; first += HEAD_SIZE)
                attend(h + first, query + first, keys + first, values + first, position + 1, dim);
        product(change, &w[OUTPUT], h);
        for (int i = 0; i < dim; i++)
            x[i] += change[i];

        normalise(h, x, dim);
        product(gate, &w[GATE], h);
        product(up, &w[UP], h);
#pragma omp parallel for
        for (int i = 0; i < hidden; i++)
            gate[i] *= up[i] / (1 + expf(-gate[i]));
        product(change, &w[DOWN], gate);
        for (int i = 0; i < dim; i++)
            x[i] += change[i];
    }

    normalise(h, x, dim);
    product(logits, &runner->embedding, h);
}

struct runner *prepare_model(const struct model *model)
{
    const int dim = model->dim, hidden = model->hidden;
    const size_t kept = (size_t)model->layers * model->positions * dim;
    struct runner *runner = calloc(1, sizeof *runner);
    runner->model = model;
    runner->keys = malloc(kept * sizeof *runner->keys);
    runner->values = malloc(kept * sizeof *runner->values);
    runner->embedding = shrink(model->embedding, model->vocabulary, dim);
    for (int number = 0; number < model->layers; number++) {
        const struct layer *from = &model->layer[number];
        struct matrix *w = runner->layer[number];
        w[QUERY] = shrink(from->query, dim, dim);
        w[KEY] = shrink(from->key, dim, dim);
        w[VALUE] = shrink(from->value, dim, dim);
        w[OUTPUT] = shrink(from->output, dim, dim);
        w[GATE] = shrink(from->gate, hidden, dim);
        w[UP] = shrink(from->up, hidden, dim);
        w[DOWN] = shrink(from->down, dim, hidden);
    }
    return runner;
}

void release_model(struct runner *runner)
{
    for (int number = 0; number < MOST_LAYERS; number++)
        for (int i = 0; i < MATRICES; i++) {
            free(runner->layer[number][i].q);
            free(runner->layer[number][i].scale);
        }
    free(runner->embedding.q);
    free(runner->embedding.scale);
    free(runner->keys);
    free(runner->values);
    free(runner);
}
