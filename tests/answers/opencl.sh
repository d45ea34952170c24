# shellcheck shell=bash
# Typical mistakes in lessons 10 to 17.

lesson 10
answer stops-at-empty wrong 'empty first platform' 's/continue;/break;/'
answer type-equals wrong 'set of bits' 's/type & CL_DEVICE_TYPE_GPU/type == CL_DEVICE_TYPE_GPU/'
answer silent wrong 'FALLBACK_NO_FP64' 's/any_gpu \? FALLBACK_NO_FP64 : //'
answer no-choice-blames-fp64 wrong 'a CPU without fp64.*FALLBACK_NO_GPU' 's/any_gpu \? FALLBACK_NO_FP64/any_gpu || (count \&\& best < 0) ? FALLBACK_NO_FP64/'
answer set-only-if-true wrong 'set for every device' 's/devices\[count\+\+\] = describe\(ids\[d\]\);/{ struct device one = describe(ids[d]); one.fp64 |= devices[count].fp64; devices[count++] = one; }/'
answer preferred-width wrong 'NATIVE_VECTOR_WIDTH' 's/NATIVE_VECTOR/PREFERRED_VECTOR/'
answer no-room crash 'room' 's/ && count < room//'

lesson 11
answer kernel-typo build_error 'opencl.cl:12:' 's/uint n = 0;/uint n = 0/'
answer host-block-too-small crash 'the one that you allocate at opencl.c' 's/calloc\(1, sizeof \*r\)/calloc(1, sizeof *r - 4)/'
# Any compiler reports this one as NVIDIA's reports the one above.
answer nameless-log build_error 'opencl.cl:12:' 's/^( *uint n = 0);/#line 13 "<kernel>"\n\1/'
answer not-a-multiple crash 'CL_INVALID_WORK_GROUP_SIZE' 's/return \(\(size_t\)size \+ unit - 1\).*/return (size_t)size + 0 * unit;/'
answer no-bounds 'wrong|crash' 'bounds check' 's/if \(col >= width \|\| row >= height\)/if (0)/'
answer no-wait wrong 'without waiting' 's/CL_TRUE/CL_FALSE/'
answer never-mapped wrong 'neither read nor mapped' 's/CL_MEM_WRITE_ONLY, bytes, NULL/CL_MEM_USE_HOST_PTR, bytes, malloc(bytes)/; s/clEnqueueReadBuffer\(/clFinish(r->queue) + 0 * sizeof &/'
answer double-argument crash 'argument 4' 's/\{sizeof x0, &x0\}/{sizeof(double), \&scene->x0}/'
answer endless timeout 'never ends' 's/n < max_iter && //'
answer drawn-on-host technique 'on the host' 's/^cl_int render_frame.*/cl_int render_frame(struct renderer *r, const fk_scene *s, uint32_t *counts) { (void)r; for (int i = 0; i < s->width * s->height; i++) { float cx = s->x0 + i % s->width * s->step, cy = s->y0 + i \/ s->width * s->step, x = 0, y = 0, t; uint32_t n = 0; for (; n < s->max_iter \&\& x * x + y * y <= 4; n++) t = x * x - y * y + cx, y = 2 * x * y + cy, x = t; counts[i] = n; } return 0; }\ncl_int unused(struct renderer *r, const fk_scene *scene, uint32_t *counts)/'
# A GPU needs much more padding than a CPU to miss its threshold.
answer idle-kernel slow 'one kernel for the whole picture' 's/^    counts\[row \* width \+ col\] = n;/#ifdef __x86_64__\n#define PADDING 10\n#else\n#define PADDING 200\n#endif\n    for (int k = 0; k < PADDING * (int)n; k++) x = x * 0.5f + y;\n    counts[row * width + col] = x == 12345.0f ? 0 : n;/'

lesson 12
answer lesson-11 slow 'test.*escape|escape test' '' 11
answer nan-is-inside wrong 'overflow to NaN' 's/(const ints inside = )(ahead_x.*) <= 4.0f;/\1!(\2 > 4.0f);/'
answer no-replay wrong '' 's/int i = 1; i < BLOCK/int i = 1; i < 1/'
answer tail wrong 'last column is unwritten' 's/col \+ lane < width/col + lane < width - 1/'

lesson 13
answer first-barrier wrong 'barrier' '0,/barrier\(CLK/{/barrier\(CLK/d}'
answer not-atomic wrong 'atomic' 's/atomic_inc\(&(own_bins\[counts\[i\]\])\)/\1++/'
answer global-atomics technique 'no kernel used local' 's/__local uint own_bins.*/__global uint *own_bins = bins;/; /own_bins\[bin\] = 0/s/.*/;/; /atomic_add/s/.*/;/; s/if \(own_bins\[bin\] > 0\)//'
answer local-bins-for-show technique 'an atomic of its own in global' 's/atomic_inc\(&own_bins/atomic_inc(\&bins/'
answer group-of-one technique 'groups of one' 's/GROUP = 256/GROUP = 1/'
answer local-bins-not-cleared wrong 'local memory that it has not set' 's/own_bins\[bin\] = 0//'
answer not-cleared 'wrong|crash' 'if bins starts as zeros' 's/clEnqueueWriteBuffer\(.*/CL_SUCCESS;/'

lesson 14
answer one-queue technique 'one queue' 's/r->copies = clCreateCommandQueue.*/clRetainCommandQueue(r->copies = r->job.queue);/'
answer same-scene wrong 'previous scene' 's/&scenes\[next\]/scenes/'
answer copy-does-not-wait wrong 'A wait is missing.*its kernel.s event' 's/slot->on_host, 1,/slot->on_host, 0,/; s/&drawn, &slot/NULL, \&slot/'
answer last-frames-lost wrong '' 's/next < frames \+ SLOTS/next < frames + SLOTS - 1/'

lesson 15
answer no-split wrong 'and split, on the host' 's/\(float\)\(value - high\)/0/'
answer no-product-error wrong 'and multiply loses' 's/lost = fma\(a.x, b.x, -product\)/lost = 0/'
answer no-sum-error wrong 'and add loses' 's/tidy\(sum, lost \+ /tidy(sum, /'
answer nameless-log build_error 'precision.cl:100:' 's/^( *const )float product/#line 104 "<kernel>"\n\1flaot product/'
answer uses-double build_error 'precision.cl' 's/const float product/const double product/'

lesson 16
answer ball wrong 'rays hit' 's/return 0.25f \* sqrt.*/return length(point) - 1.0f;/'
answer depth wrong 'depth is not' 's/return depth;/return depth - 0.01f;/'
answer normal wrong 'normal' 's/point \+ nudge, c\) - distance_to_set\(point - nudge/point - nudge, c) - distance_to_set(point + nudge/'

lesson 17
[ "$(nproc)" = 1 ] || answer first-device technique 'Every device' 's/num_threads\(r->count\)/num_threads(1)/'
answer room-for-two crash 'With 7 devices.*hybrid.c' 's/^    double together = 0;/&\nvolatile double speeds[2]; for (int i = 0; i < r->count; i++) speeds[i] = 0;/'
answer band-origin wrong '' '/band.y0 \+=/d'
answer band-place wrong 'unwritten|differs between runs' 's/counts \+ \(size_t\)first \* \(size_t\)band.width/counts/'
