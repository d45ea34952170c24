# shellcheck shell=bash
# Typical mistakes in lessons 1 to 9. tests/cases/ has more for lessons 1, 4 and 7.

lesson 1
answer new-x wrong 'from the new x' 's/y = 2.0f \* x \* y/y = 2.0f * next_x * y/'
answer row-from-a-float wrong 'pixels checked are wrong' 's/counts\[row \* scene->width \+ col\] = .*/const int i = row * scene->width + col, r = (int)((float)i \/ (float)scene->width);\ncounts[i] = escape_time((float)(scene->x0 + (i - r * scene->width) * scene->step), (float)(scene->y0 + r * scene->step), scene->max_iter);/'
answer radius-2 wrong 'use 4' 's/<= 4.0f/<= 2.0f/'
answer strict wrong 'not when it equals' 's/<= 4.0f/< 4.0f/'
answer narrow-counter wrong 'too narrow|max_iter' 's/n\+\+;/n++;\nif (n == 65535) break;/'
answer orbit-not-reset wrong 'not set back to 0' 's/^    float x = 0, y = 0;/    static float x, y;/'
answer counter-not-reset wrong 'counter is not set back' 's/^    uint32_t n = 0;/    static uint32_t n;/'
answer static-render build_error 'not static' 's/^void render/static void render/'

lesson 2
answer no-warm-up wrong 'called work' 's/i < warmups/i < 0/'
answer qsort-difference wrong 'qsort comparison' 's/return \(a > b\) - \(a < b\)/return a - b/'
answer upper-middle wrong 'middle two' 's/\(runs - 1\) \/ 2/runs \/ 2/'
answer narrow-sum wrong '32 bits' 's/uint64_t iterations/uint32_t iterations/'
answer float-sum wrong '24 bits' 's/uint64_t iterations/float iterations/'
answer warm-ups-in-the-array crash 'too short' 's/^        work\(\);/{ volatile double all[MOST_RUNS]; all[i] = now(); work(); }/'
answer deleted technique 'optimiser' '/FK_KEEP/d'

lesson 3
answer promotion technique '2.0 is a double' 's/y = 2 \* x/y = 2.0 * x/'
[ "$(uname -m)" != x86_64 ] || answer long-constant technique 'what ran most: .* x87' 's/y = 2 \* x/y = 2.0L * x/'
answer float-temporary wrong 'narrower type' 's/const real next_x/const float next_x/'
answer c-in-double wrong 'narrower type' 's/cy = y0 \+ \(real\)row \* step/cy = scene->y0 + row * scene->step/'

lesson 4
answer tail-overrun crash 'outside a buffer' 's/ && col \+ lane < scene->width//'
answer first-lane-ends-all wrong 'as soon as one lane' 's/_mm_movemask_ps\(inside\) == 0/_mm_movemask_ps(inside) != 15/; s/vmaxvq/vminvq/'
answer lesson-1 technique 'packed float' '' 1
answer never-leaves-twice slow 'leaving the loop' 's/^( *)(escape_times\(cx.*)/\1for (int k = 0; k < 3; k++) { \2 FK_OPAQUE(cx); FK_KEEP(n); }/'

lesson 5
formula='1i double peak_gflops(int c, int l, int f, double g) { return g * c * l * f; }'
answer lesson-4 technique 'fma' "$formula" 4
answer formula wrong 'peaks at' 's/ \* flops_per_cycle//'
answer four-columns wrong 'unwritten' 's/lane < LANES && col/lane < LANES \/ 2 \&\& col/'
[ "$(uname -m)" != x86_64 ] ||
    answer never-asks technique 'has no AVX, and your code used it' 's/const bool fma = .*/const bool fma = true;/'
[ "$(uname -m)" != x86_64 ] ||
    answer spare-avx-512-function pass '' 's/^void render\(/__attribute__((target("avx512f"))) void wide(float *p) { _mm512_storeu_ps(p, _mm512_setzero_ps()); }\n&/'

lesson 6
answer lesson-5 slow 'waits for results.*two to four' '' 5
answer last-vector-decides wrong 'last of your vectors' 's/inside \|= /inside = /'
answer rows-overrun crash 'outside a buffer' 's/ && row \+ k < scene->height//'
[ "$(nproc)" = 1 ] || answer scalar technique 'packed float' '' 1

lesson 7
answer lesson-6 technique '1 thread' '' 6
answer shared-variable wrong 'data race at openmp.c' 's/^    float x = 0, y = 0;/    static volatile float x, y;\n    x = y = 0;/'
answer single technique 'thread' 's/omp parallel for/omp parallel for num_threads(1)/'
answer critical slow 'take no lock' 's/^( *counts\[row)/#pragma omp critical\n\1/'

lesson 8
answer lesson-7 slow 'Hand out rows' '' 7
answer one-piece technique 'thread' 's/parallel for schedule\(dynamic\)/parallel for schedule(static, 100000)/'
answer one-piece-in-turns technique '1 thread' 's/parallel for schedule\(dynamic\)/parallel for schedule(dynamic, 100000)/'
answer skips-periods technique 'steps were skipped' 's/^( *)n\+\+;/&\nstatic _Thread_local float old_x, old_y; if (x == old_x \&\& y == old_y \&\& n > 1) return max_iter; if ((n \& (n - 1)) == 0) old_x = x, old_y = y;/'
answer last-row wrong 'unwritten' 's/row < scene->height/row < scene->height - 1/'

lesson 9
answer lesson-8 technique 'packed float' '' 8
answer lesson-6 technique '1 thread' '' 6
answer no-replay wrong '' 's/n\[k\] -= inside;//'
answer long-block wrong 'BLOCK is even' 's/k < BLOCK; k/k <= BLOCK; k/' slow
answer past-the-limit wrong 'past max_iter' 's/ - \(\(n\[k\] - max_iter\) & \(n\[k\] > max_iter\)\)//'
answer off-by-one wrong 'off by one, too low' 's/get\(batch \+ N, k\) \+ 1;/get(batch + N, k);/'
answer four-lanes slow 'Use fk_floats|Step more independent' 's/^(    for \(int row)/#pragma omp parallel for schedule(dynamic)\n\1/' 4
