/* The record for lesson 9. Read ../peak.c first: this is the same algorithm, with its waste
 * removed.
 *
 * There, a group of pixels stays together until its slowest one is done, so the other lanes idle.
 * Here each thread keeps two queues of pixels, and packs them into full vectors again and again:
 *
 *     picture --admit--> live --sprint--> done --replay--> counts
 *                         ^________|
 *
 * A sprint takes a group from `live` through blocks of steps with no escape test, and keeps each
 * pixel's last point inside the circle. Once idle lanes have cost more than repacking would, it
 * ends. Pixels that need more steps go back to `live`, and the others go to `done`. A replay takes
 * a batch from there through its last block, step by step. No step of any orbit is skipped.
 *
 * Read it from the bottom: render, admit, sweep, sprint, replay. */
#include <flopkit/flopkit.h>
#include <flopkit/simd.h>

enum {
    WIDE = FK_LANES == 16,          /* AVX-512 also has 32 registers, where AVX2 has 16 */
    SPRINTERS = WIDE ? 8 : 7,       /* vectors in flight; with AVX2, their x and y just fit */
    REPLAYERS = WIDE ? 4 : 3,       /* the same for a replay, whose steps need more registers */
    ABREAST = WIDE ? SPRINTERS : 1, /* vectors for which there is a spare register each */
    SHORT_BLOCK = WIDE ? 12 : 16,   /* the steps before a new group's first test */
    LONG_BLOCK = 128,               /* the same where the last new group had no escape at all */
    GROWTH = WIDE ? 12 : 8,         /* a block grows by one step for this many steps of age */
    TILE = 32,      /* the side of a thread's task: a square's pixels are more alike than a row's */
    REPACKING = 12, /* costs about as much as this many steps of a group */
    GROUP = SPRINTERS * FK_LANES,
    BATCH = REPLAYERS * FK_LANES,
    CAPACITY = (WIDE ? 4 : 9) * GROUP, /* so that both queues stay in the first-level cache */
    ROOM = CAPACITY + GROUP + BATCH,
};

/* Pixels under way, roughly oldest first, as six arrays end to end. After N steps a pixel was at
 * (X, Y), inside the circle. PIXEL is its index in the picture. */
enum { X, Y = ROOM, CX = 2 * ROOM, CY = 3 * ROOM, N = 4 * ROOM, PIXEL = 5 * ROOM, END = 6 * ROOM };
typedef union {
    float real;
    int32_t whole;
} cell;
struct queue {
    _Alignas(64) cell data[END];
    int length;
    bool calm; /* no pixel of the last new group escaped, so the next is likely to last too */
};

#define EACH(k, count)                                                                             \
    FK_UNROLL                                                                                      \
    for (int(k) = 0; (k) < (count); (k)++)

static inline fk_floats get(const cell *array, int vector)
{
    return fk_load(array + vector * FK_LANES);
}

static inline void put(cell *array, int vector, fk_floats value)
{
    fk_store(array + vector * FK_LANES, value);
}

static inline int least(int a, int b)
{
    return a < b ? a : b;
}

static inline fk_floats norm(fk_floats x, fk_floats y)
{
    return fk_fma(x, x, y * y);
}

/* AVX-512 keeps the result of a comparison in a mask register, which can switch off the lanes of
 * the next instruction at no cost. The compiler does not find that in the portable forms. */
static inline fk_ints add_where_at_most(fk_ints n, int more, fk_floats values, fk_floats limit)
{
#ifdef __AVX512F__
    const __mmask16 chosen = _mm512_cmp_ps_mask(values, limit, _CMP_LE_OQ);
    return (fk_ints)_mm512_mask_add_epi32((__m512i)n, chosen, (__m512i)n, _mm512_set1_epi32(more));
#else
    return n - more * (values <= limit);
#endif
}

/* The lanes that are within the limit, and have had fewer than max_iter steps. */
static inline unsigned lanes_going(fk_floats values, fk_floats limit, fk_ints n, int max_iter)
{
#ifdef __AVX512F__
    return _mm512_mask_cmplt_epi32_mask(_mm512_cmp_ps_mask(values, limit, _CMP_LE_OQ), (__m512i)n,
                                        _mm512_set1_epi32(max_iter));
#else
    return fk_lanes_of((values <= limit) & (n < max_iter));
#endif
}

static inline bool all_inside(const fk_floats *x, const fk_floats *y)
{
#ifdef __AVX512F__
    __mmask16 inside = FK_ALL_LANES;
    EACH(k, SPRINTERS)
        inside = _mm512_mask_cmp_ps_mask(inside, norm(x[k], y[k]), fk_splat(4), _CMP_LE_OQ);
    return inside == FK_ALL_LANES;
#else
    fk_ints inside = ~(fk_ints){0};
    EACH(k, SPRINTERS) {
        inside &= norm(x[k], y[k]) <= 4;
        FK_PIN(inside);
    }
    return fk_lanes_of(inside) == FK_ALL_LANES;
#endif
}

/* A step for cores that have adders beside their FMA units. x^2 - y^2 is (x + y)(x - y), which
 * trades one multiply-add for two additions. With y doubled first, each result can take the
 * register of an input, and nothing is ever copied. */
static inline void step(fk_floats *x, fk_floats *y, const cell *group, int k, bool factored)
{
    fk_floats twice_y = *y + *y;
    FK_PIN(twice_y);
    const fk_floats next_x = factored ? fk_fma(*x + *y, *x - *y, get(group + CX, k))
                                      : fk_fma(*x, *x, fk_fma(-*y, *y, get(group + CX, k)));
    *y = fk_fma(twice_y, *x, get(group + CY, k));
    *x = next_x;
}

/* Gives each of the ABREAST vectors of `result` its `value`, before anything that follows. */
#define STAGE(result, value)                                                                       \
    EACH(k, ABREAST) {                                                                             \
        (result)[k] = (value);                                                                     \
        FK_PIN((result)[k]);                                                                       \
    }

/* The two steps in seven instructions of ../peak.c, for cores that have no adders. Each instruction
 * is issued for all the vectors in turn, so its inputs are ready when the core meets it. Each
 * result takes the register of an input that is no longer needed, which is why x holds y/2 for a
 * while. */
static inline void two_steps(fk_floats *x, fk_floats *y, const cell *group,
                             const fk_floats *half_cy)
{
    fk_floats middle_x[ABREAST]; /* after the first step */
    EACH(k, ABREAST) {
        middle_x[k] = get(group + CX, k);
        FK_PIN(middle_x[k]); /* so that the FMA overwrites this load, and not a copy of y */
        middle_x[k] = fk_fma(-y[k], y[k], middle_x[k]);
        FK_PIN(middle_x[k]);
    }
    STAGE(middle_x, fk_fma(x[k], x[k], middle_x[k]))
    STAGE(x, fk_fma(x[k], y[k], half_cy[k])) /* y/2 */
    FK_RELOAD();
    STAGE(y, 4 * x[k])                                /* 2y */
    STAGE(x, fk_fma(-y[k], x[k], get(group + CX, k))) /* cx - y^2 */
    STAGE(y, fk_fma(y[k], middle_x[k], get(group + CY, k)))
    STAGE(x, fk_fma(middle_x[k], middle_x[k], x[k]))
}

/* Saves the points that are still inside after a block, and leaves in `going` the lanes that need
 * more steps. N grows by `earlier` in every lane, and by `block` in those. Returns the idle lanes.
 */
static inline int save_survivors(cell *group, const fk_floats *x, fk_floats *y, int earlier,
                                 int block, int max_iter, unsigned going[SPRINTERS])
{
    int idle = GROUP;
    EACH(k, SPRINTERS) {
        FK_PIN(y[k]); /* there are no registers to keep the norms of all_inside */
        const fk_floats reach = norm(x[k], y[k]), four = fk_splat(4);
        const fk_ints n =
            add_where_at_most((fk_ints)get(group + N, k) + earlier, block, reach, four);
        fk_store_at_most(group + X + k * FK_LANES, x[k], reach, 4);
        fk_store_at_most(group + Y + k * FK_LANES, y[k], reach, 4);
        put(group + N, k, (fk_floats)n);
        going[k] = lanes_going(reach, four, n, max_iter);
        idle -= __builtin_popcount(going[k]);
    }
    return idle;
}

/* Advances a group until enough pixels have escaped, or the first has had max_iter steps. An old
 * pixel is likely to last, so blocks grow with age. Where there are adders, two vectors in three
 * feed those, which balances the units; elsewhere the fewest instructions win. Returns whether
 * no lane was ever idle before the end. */
__attribute__((always_inline)) static inline bool sprint(cell *group, int max_iter, int first_block,
                                                         unsigned going[SPRINTERS], bool adders)
{
    fk_floats x[SPRINTERS], y[SPRINTERS], half_cy[SPRINTERS];
    EACH(k, SPRINTERS)
        x[k] = get(group + X, k), y[k] = get(group + Y, k), half_cy[k] = get(group + CY, k) / 2;
    const int age = group[N + GROUP - 1].whole, most = max_iter - group[N].whole;
    int taken = 0, counted = 0; /* steps so far, and those of them that N holds */
    int wasted = 0;             /* steps of idle lanes */
    bool calm = true;
    while (taken < most && wasted < REPACKING * GROUP) {
        const int block = least(first_block + (age + taken) / GROWTH, most - taken + 1) & ~1;
        for (int i = 0; i < block; i += 2) {
            if (adders) {
                EACH(turn, 2) {
                    EACH(k, SPRINTERS)
                        step(&x[k], &y[k], group, k, k < 2 * SPRINTERS / 3);
                    FK_RELOAD(); /* c stays in memory, and leaves the registers to x and y */
                }
                continue;
            }
            EACH(k, SPRINTERS / ABREAST) {
                const int first = k * ABREAST;
                two_steps(x + first, y + first, group + first * FK_LANES, half_cy + first);
            }
            FK_RELOAD();
        }
        taken += block;
        if (wasted == 0 && taken < most && all_inside(x, y)) {
            EACH(k, SPRINTERS)
                put(group + X, k, x[k]), put(group + Y, k, y[k]);
        } else {
            const int earlier = taken - block - counted;
            wasted += block * save_survivors(group, x, y, earlier, block, max_iter, going);
            counted = taken;
            calm = calm && taken >= most;
        }
    }
    return calm;
}

/* Writes one vector of counts: in one piece if its pixels are still side by side. */
static inline void write_counts(const cell *vector, uint32_t *counts)
{
    const fk_ints run = __builtin_convertvector(fk_lane_numbers(), fk_ints) + vector[PIXEL].whole;
    if (fk_lanes_of((fk_ints)fk_load(vector + PIXEL) != run) == 0)
        fk_store(counts + vector[PIXEL].whole, fk_load(vector + N));
    else
        EACH(i, FK_LANES)
            counts[vector[PIXEL + i].whole] = (uint32_t)vector[N + i].whole;
}

/* Finds the counts of pixels that are about to escape, or have had max_iter steps. The test shares
 * cx - y^2 with the step: x^2 + y^2 <= 4 is x^2 - (cx - y^2) <= 4 - cx. */
static void replay(cell *batch, int max_iter, uint32_t *counts)
{
    fk_floats x[REPLAYERS], y[REPLAYERS], limit[REPLAYERS];
    fk_ints n[REPLAYERS];
    EACH(k, REPLAYERS) {
        x[k] = get(batch + X, k), y[k] = get(batch + Y, k), n[k] = (fk_ints)get(batch + N, k);
        limit[k] = 4 - get(batch + CX, k);
    }
    for (unsigned going = FK_ALL_LANES; going;) {
        EACH(i, 2) {
            going = 0;
            EACH(k, REPLAYERS) {
                const fk_floats part = fk_fma(-y[k], y[k], get(batch + CX, k));
                const fk_floats reach = fk_fma(x[k], x[k], -part);
                n[k] = add_where_at_most(n[k], 1, reach, limit[k]);
                FK_PIN(n[k]);
                going |= lanes_going(reach, limit[k], n[k], max_iter);
                y[k] = fk_fma(y[k] + y[k], x[k], get(batch + CY, k));
                x[k] = fk_fma(x[k], x[k], part);
            }
            FK_RELOAD();
        }
    }
    EACH(k, REPLAYERS) /* no count is above max_iter */
        put(batch + N, k, (fk_floats)(n[k] - ((n[k] - max_iter) & (n[k] > max_iter))));
    FK_RELOAD(); /* single lanes come faster from memory than from a register */
    for (int k = 0; k < REPLAYERS; k++)
        write_counts(batch + k * FK_LANES, counts);
}

/* Copies some lanes of one vector of pixels, side by side. Returns how many. Neighbours mostly
 * share their fate, so it is mostly all or none. */
static inline int move(cell *to, const cell *from, unsigned lanes)
{
    if (lanes == FK_ALL_LANES) {
        EACH(i, END / ROOM)
            fk_store(to + i * ROOM, fk_load(from + i * ROOM));
    } else if (lanes != 0) {
        EACH(i, END / ROOM)
            fk_pack(to + i * ROOM, fk_load(from + i * ROOM), lanes);
    }
    return __builtin_popcount(lanes);
}

/* Fills a queue to a multiple of `unit` with copies of its last pixel, which only find its count
 * again. */
static void pad(struct queue *queue, int unit)
{
    while (queue->length % unit != 0)
        queue->length += move(queue->data + queue->length, queue->data + queue->length - 1, 1);
}

/* Gives every pixel in `live` one sprint, and finishes those that need no more. */
static void sweep(struct queue *live, struct queue *done, int max_iter, uint32_t *counts)
{
    pad(live, GROUP);
    int kept = 0, finished = done->length;
    for (cell *group = live->data; group < live->data + live->length; group += GROUP) {
        unsigned going[SPRINTERS] = {0}, any = 0;
        const bool is_new = group[N].whole == 0;
        const int block = is_new && live->calm ? LONG_BLOCK : SHORT_BLOCK;
        const bool calm = fk_cpu_has_adders() ? sprint(group, max_iter, block, going, true)
                                              : sprint(group, max_iter, block, going, false);
        live->calm = is_new ? calm : live->calm;
        EACH(k, SPRINTERS)
            any |= going[k];
        int k = 0;
        for (; !any && k + REPLAYERS <= SPRINTERS; k += REPLAYERS) /* these need no queue */
            replay(group + k * FK_LANES, max_iter, counts);
        for (; k < SPRINTERS; k++) {
            finished += move(done->data + finished, group + k * FK_LANES, FK_ALL_LANES & ~going[k]);
            kept += move(live->data + kept, group + k * FK_LANES, going[k]);
        }
    }
    live->length = kept;
    done->length = finished;
    if (kept == 0)
        pad(done, BATCH);
    while (done->length >= BATCH)
        replay(done->data + (done->length -= BATCH), max_iter, counts);
}

/* Starts the pixels of a row from `col` up to `right`, while there is room. Returns how many. */
static int admit(struct queue *live, fk_scene scene, int row, int col, int right,
                 const uint32_t *counts)
{
    const fk_floats zero = {0}, lanes = fk_lane_numbers();
    const fk_floats cy = fk_splat((float)(scene.y0 + row * scene.step));
    const int taken = least(right - col, CAPACITY - live->length);
    cell *end = live->data + live->length;
    for (int at = col; at < col + taken; at += FK_LANES, end += FK_LANES) {
        const int pixel = row * scene.width + at;
        __builtin_prefetch(&counts[pixel], 1); /* the CPU can't foresee the order of the counts */
        fk_store(end + X, zero), fk_store(end + Y, zero), fk_store(end + N, zero);
        fk_store(end + CX, (float)scene.x0 + (lanes + (float)at) * (float)scene.step);
        fk_store(end + CY, cy);
        fk_store(end + PIXEL, (fk_floats)(__builtin_convertvector(lanes, fk_ints) + pixel));
    }
    live->length += taken;
    return taken;
}

void render(const fk_scene *scene, uint32_t *counts)
{
    const int across = (scene->width + TILE - 1) / TILE, down = (scene->height + TILE - 1) / TILE;
#pragma omp parallel
    {
        const fk_scene view = *scene;
        struct queue live = {0}, done = {0};
#pragma omp for schedule(dynamic) nowait
        for (int tile = 0; tile < across * down; tile++) {
            const int left = tile % across * TILE, right = least(left + TILE, view.width);
            const int top = tile / across * TILE, bottom = least(top + TILE, view.height);
            for (int row = top; row < bottom; row++) {
                for (int col = left; col < right;) {
                    col += admit(&live, view, row, col, right, counts);
                    if (live.length == CAPACITY)
                        sweep(&live, &done, (int)view.max_iter, counts);
                }
            }
        }
        while (live.length > 0)
            sweep(&live, &done, (int)view.max_iter, counts);
    }
}
