# shellcheck shell=bash
# Typical mistakes in lessons 39 to 42, and right answers that order their threads in other ways.

lesson 39
answer no-atomic wrong 'data race at share.c.*pixels. If several threads add' '/omp atomic/d'
answer shared-bins wrong 'data race at share.c' 's/own\[counts/bins[counts/'
answer static-bins wrong 'data race at share.c' 's/uint32_t own.*/static uint32_t own[BINS];/'
answer cleared-by-all wrong 'data race at share.c' 's/^    memset.*//; s/^        uint32_t own.*/&\nfor (int bin = 0; bin < BINS; bin++) bins[bin] = own[bin];/'
answer no-for wrong 'Every pixel is counted 3 times' '/omp for/d'
answer not-cleared wrong 'clear it first' '/^    memset/d'
answer no-tail wrong 'last 2 of the pixels are not counted' 's/i < pixels;/i < pixels \/ 3 * 3;/'
answer short-counters wrong 'lacks a multiple of 65536' 's/uint32_t own/uint16_t own/'
answer room-for-two 'crash|wrong' 'outside a local array at share.c' 's/^    memset.*/&\nuint32_t all[2][BINS] = {{0}};/; s/uint32_t own.*/uint32_t *own = all[omp_get_thread_num()];/; 1i #include <omp.h>'
answer room-for-63 crash 'That run had 64 threads' 's/^    memset.*/&\nstatic uint32_t all[63][BINS]; memset(all, 0, sizeof all);/; s/uint32_t own.*/uint32_t *own = \&all[omp_get_thread_num()][0];/; 1i #include <omp.h>'
answer needs-a-second-thread wrong 'right with the usual number.*That run had 1 thread,' 's/^    memset.*/&\nif (omp_get_max_threads() < 2) return;/; 1i #include <omp.h>'
answer lock-never-released timeout 'not running any more.*That run had 61 threads' 's/^        uint32_t own.*/&\nstatic pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; if (omp_get_thread_num() > 31) pthread_mutex_lock(\&lock);/; 1i #include <omp.h>\n#include <pthread.h>'
answer one-thread technique 'only 1 thread' 's/omp parallel/& num_threads(1)/; s/own\[counts\[i\]\]\+\+/own[counts[i]] += 1/; s/^    memset.*/&\nstatic volatile int calls; calls++;/'
answer relaxed-spin-lock wrong 'data race at share.c' 's/memory_order_(acquire|release)/memory_order_relaxed/' threads/share
answer lock-at-each-pixel slow 'cache lines of their own' 's/^ +own\[counts\[i\]\]/#pragma omp critical\nbins[counts[i]]/; s/bins\[bin\] \+= own/if (own[bin]) &/; /omp atomic/d'
answer atomic-at-each-pixel slow 'cache lines of their own' '1i #define C11_AT_EACH_PIXEL' threads/share
answer critical pass '' 's/omp atomic/omp critical/'
answer spin-lock pass '' '' threads/share
for style in REDUCTION SHARED_LINES OMP_LOCK MUTEX; do
    answer "${style,,}" pass '' "1i #define $style" threads/share
done

lesson 40
answer lost-carry wrong 'carry is lost: the sums start again from 0 at out.2048' 's/carry \+= totals\[earlier\]/carry += 0 * totals[earlier]/'
answer tiny-carry-dropped wrong '' 's/carry \+= totals\[earlier\]/carry += fabsf(totals[earlier]) < 1e-12f ? 0 : totals[earlier]/; 1i #include <math.h>'
answer lost-between-vectors wrong 'carry is lost' '/carries \+= sums/d; s/sums \+ carries/sums/'
answer lost-in-the-tail wrong 'carry is lost' 's/carry = carries\[0\]/carry = 0/'
answer only-the-block-before wrong 'total of only the block' 's/carry \+= totals\[earlier\]/carry = totals[earlier]/'
answer exclusive wrong 'one value short' 's/sums \+ carries/& - fk_load(in + i)/; s/out\[i\] = carry/& - in[i]/'
answer no-barrier wrong 'data race at scan.c' '/omp barrier/d'
answer shared-carry wrong 'data race at scan.c' 's/^        float carry = 0;/carry = 0;/; s/^    float totals.*/&\nfloat carry;/'
answer no-remainder wrong 'last 1 of the sums is never written' 's/count \* thread \/ threads/count \/ threads * thread/; s/count \* \(thread \+ 1\) \/ threads/count \/ threads * (thread + 1)/'
answer whole-carry wrong 'wrong on a few fractions' 's/^    float totals/    int totals/'
answer past-the-end 'crash|wrong' 'scan.c|past the end' 's/; i \+ FK_LANES <= count/; i < count/'
answer relaxed-flag wrong 'data race at scan.c' 's/memory_order_(acquire|release)/memory_order_relaxed/' ../solutions/40-scan/record
answer taskloop-with-no-group wrong 'is not waited for' 's/taskloop shared/taskloop nogroup shared/' threads/scan
answer inscan-of-nothing crash 'reduction.inscan' '/if \(length < 2\)/,+1d; 1i #define INSCAN' threads/scan
answer taskloop pass '' '' threads/scan
for style in INSCAN ORDERED; do answer "${style,,}" pass '' "1i #define $style" threads/scan; done

lesson 41
answer no-taskwait wrong 'a task is not waited for' '/^static void merge_sort/,$ {/omp taskwait/d}'
answer no-taskwait-in-merge wrong 'a task is not waited for' '1,/^static void merge_sort/ {/omp taskwait/d}'
answer one-scratch wrong 'data race at sort.c.*share a variable or a buffer' 's/scratch \+ half/scratch/' threads/sort
answer no-single wrong 'data race at sort.c.*for lack of .single' '/omp single/d'
answer counter-in-tasks wrong 'data race at sort.c' 's/^    float \*to = .*/&\nstatic int calls; calls++;/'
answer no-dependence wrong 'is not waited for' 's/ depend\(inout.*//; 1i #define DEPEND' threads/sort
answer left-in-scratch wrong 'as they were before' 's/^    merge_sort\(values, scratch, count, false/    memcpy(scratch, values, count * sizeof *values), merge_sort(scratch, calloc(count, 4), count, false/'
answer descending wrong 'descend, and should ascend' 's/values\[i\] <= values\[j\]/values[i] >= values[j]/' threads/sort
answer as-integers wrong 'order of their bits' 's/values\[i\] <= values\[j\]/memcmp(\&(int){__builtin_bswap32(((int *)values)[i])}, \&(int){__builtin_bswap32(((int *)values)[j])}, 4) <= 0/' threads/sort
answer ties-lose-a-value wrong 'some are lost' 's/b.first \+= 1 - a_is_first/b.first += b_low <= a_low/; s/^    const struct run rest.*/if (a.first > a.end || b.first > b.end || out + length(a) + length(b) != out_end) return;\n&/; s/while \(length\(a\) > 0 && length\(b\) > 0\)/while (a.first < a.end \&\& b.first < b.end)/'
answer infinity-as-the-end wrong 'wrong on values with infinities' 's/j == count \|\| \(i < half && values\[i\] <= values\[j\]\)/(i < half ? values[i] : __builtin_inff()) <= (j < count ? values[j] : __builtin_inff())/' threads/sort
answer last-as-pivot timeout 'square of the count' '' threads/quicksort
answer taskgroup pass '' '' threads/sort
for style in QUICKSORT TASKLOOP DEPEND; do answer "${style,,}" pass '' "1i #define $style" threads/sort; done

lesson 42
answer lost-piece wrong 'Part of a row is lost.*only the last' 's/y\[row\] = part->sum \+ .*/y[row] = part->sum;/'
answer no-tail wrong 'Part of a row is lost.*only the first' 's/k < end;/k < end - (end - first) % 4;/; 1i #define TASKLOOP' threads/sparse
answer taken-for-a-band wrong 'out of order' 's/x\[a.columns\[k\]\]/x[a.columns[a.starts[row + 1] - 1] - a.columns[a.starts[row]] == a.starts[row + 1] - 1 - a.starts[row] \&\& a.starts[row + 1] - a.starts[row] > 10 \&\& a.rows > 500 ? a.columns[a.starts[row]] + k - a.starts[row] : a.columns[k]]/' ../lessons/42-sparse
answer empty-rows wrong 'empty row.s y is never written' 's/^        y\[row\] = sum;/if (a.starts[row] < a.starts[row + 1]) y[row] = sum;/'
answer strip-not-cleared wrong 'rubbish before the call' '/memset\(own_y/d'
answer sums-kept wrong 'after product number' 's/part->sum = multiply_piece/part->sum += multiply_piece/'
answer rows-beyond-16-bits wrong '65,536 rows later' 's/STRIP_ROWS 65536/STRIP_ROWS 70000/; s/PARTS_EACH 4 /PARTS_EACH 1 /'
answer whole-values wrong 'wrong on fractions' 's/sum \+= a.values\[k\]/sum += (int)a.values[k]/'
answer no-atomic wrong 'data race at sparse.c' '/omp atomic/d' threads/sparse
answer cleared-too-late wrong 'data race at sparse.c' 's/omp for$/& nowait/' threads/sparse
answer shares-of-entries pass '' '' threads/sparse
answer taskloop pass '' '1i #define TASKLOOP' threads/sparse
