/* main() for every lesson. Under the judge it answers requests; run by hand it does one case. */
#include "drivers/driver.h"

#include <errno.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#pragma weak fk_driver_open
#pragma weak fk_driver_upload
#pragma weak fk_call
#pragma weak fk_prepare
#pragma weak fk_release
#pragma weak fk_by_hand
#pragma weak fk_summary_by_hand
#pragma weak fk_driver_probe
#pragma weak fk_driver_call
#pragma weak fk_driver_observe
#pragma weak fk_driver_close

bool fk_driver_fail(struct reply *reply, enum outcome outcome, const char *format, ...)
{
    if (reply->outcome == OUTCOME_OK) {
        reply->outcome = outcome;
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(reply->message, sizeof reply->message, format, arguments);
        va_end(arguments);
    }
    return false;
}

static struct reply reply;
enum filling fk_driver_filling;
struct liberties fk_driver_liberties;

struct reply *fk_driver_reply(void)
{
    return &reply;
}

/* It is NULL in a program without AddressSanitizer. */
void forbid_memory(const volatile void *, size_t) __asm__("__asan_poison_memory_region")
    __attribute__((weak));

enum { LINE_BYTES = 64, FORBIDDEN_BYTES = 8 };

/* How far a case's heap blocks start past a cache line. The sanitizer forbids only whole runs of
 * eight bytes before a block. So half of the cases have just that, and the others one value more.
 */
static size_t misalignment(const fk_case *c, bool is_output)
{
    const char *value_bytes = getenv("FLOPKIT_MISALIGN");
    if (!value_bytes)
        return 0;
    const size_t value = strtoul(value_bytes, NULL, 10) % FORBIDDEN_BYTES;
    const size_t more = is_output && value > 0 ? sizeof(float) : value;
    return FORBIDDEN_BYTES + (c->dims[0] % 2 ? more : 0);
}

static void *heap_block(size_t bytes, size_t offset)
{
    void *block;
    if (posix_memalign(&block, LINE_BYTES, offset + bytes) != 0)
        abort();
    if (forbid_memory && offset > 0)
        forbid_memory(block, FORBIDDEN_BYTES);
    return (char *)block + offset;
}

static void free_heap_block(void *block)
{
    if (block)
        free((char *)block - (uintptr_t)block % LINE_BYTES);
}

static void copy_buffers(const fk_case *to, const fk_case *from)
{
    memcpy(to->output, from->output, from->output_bytes);
    for (int i = 0; i < FK_INPUTS; i++)
        memcpy(to->input[i], from->input[i], from->input_bytes[i]);
}

/* Under a sanitizer a case works in heap blocks, which last until fk_release or the next case. */
static fk_case own;

static void free_own_buffers(void)
{
    free_heap_block(own.output);
    for (int i = 0; i < FK_INPUTS; i++)
        free_heap_block(own.input[i]);
    own = (fk_case){0};
}

static void release(void)
{
    free_own_buffers();
    if (fk_release)
        fk_release();
}

/* Local arrays that are not set then hold the same as new blocks of the heap. */
__attribute__((noinline)) static void fill_stack(void)
{
    const char *rubbish = getenv("FLOPKIT_RUBBISH");
    char stack[1 << 18];
    memset(stack, rubbish ? (int)strtol(rubbish, NULL, 10) : 0, sizeof stack);
    __asm__ volatile("" : : "r"(stack) : "memory");
}

/* The inputs are copied back too, so that the judge sees whether they were written to. */
static void take_step(void (*step)(const fk_case *), const struct request *request,
                      const fk_case *shared)
{
    if (!request->own_buffers) {
        step(shared);
        return;
    }
    if (step == fk_prepare || !fk_prepare) {
        free_own_buffers();
        own = *shared;
        own.output = heap_block(own.output_bytes, misalignment(&own, true));
        for (int i = 0; i < FK_INPUTS; i++)
            own.input[i] = heap_block(own.input_bytes[i], misalignment(&own, false));
    }
    copy_buffers(&own, shared);
    fill_stack();
    step(&own);
    copy_buffers(shared, &own);
}

static void observe(void)
{
    if (fk_driver_observe)
        fk_driver_observe(&reply);
        /* Debian 11 has no mallinfo2, and only differences of these counts are used. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    const struct mallinfo heap = mallinfo();
#pragma GCC diagnostic pop
    reply.heap_bytes = (uint32_t)heap.uordblks + (uint32_t)heap.hblkhd;
}

static void answer(const struct request *request, void *payload)
{
    const fk_case c = task_case(&request->task, payload);
    fk_driver_filling = (enum filling)request->filling;
    fk_driver_liberties = request->liberties;
    if (request->operation == OP_OPEN && fk_driver_open)
        fk_driver_open(request->text, &reply);
    else if (request->operation == OP_UPLOAD && fk_driver_upload)
        fk_driver_upload(&c, &reply);
    else if (request->operation == OP_PREPARE && fk_prepare)
        take_step(fk_prepare, request, &c);
    else if (request->operation == OP_RUN && fk_call)
        take_step(fk_call, request, &c);
    else if (request->operation == OP_RELEASE)
        release();
    else if (request->operation == OP_CALL && fk_driver_call)
        fk_driver_call(request, payload, &reply);
    else if (request->operation == OP_PROBE && fk_driver_probe)
        fk_driver_probe(request, payload, &reply);
    else if (request->operation == OP_OBSERVE)
        observe();
    else if (request->operation == OP_CLOSE && fk_driver_close)
        fk_driver_close();
}

static int serve(void)
{
    struct stat facts;
    if (fstat(MEMORY_FD, &facts) != 0)
        return 2;
    char *memory =
        mmap(NULL, (size_t)facts.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, MEMORY_FD, 0);
    if (memory == MAP_FAILED)
        return 2;
    setvbuf(stdout, NULL, _IOLBF, 0); /* so that a crash keeps what was printed before it */
    struct request request;
    while (TEMP_FAILURE_RETRY(recv(CHANNEL_FD, &request, sizeof request, 0)) == sizeof request) {
        reply = (struct reply){.magic = REPLY_MAGIC};
        answer(&request, memory + GUARD_BYTES);
        fflush(stdout);
        TEMP_FAILURE_RETRY(send(CHANNEL_FD, &reply, sizeof reply, 0));
    }
    return 0;
}

/* A case's file holds its task, and then its payload. `flopkit debug` writes it. */
static bool read_case(int argc, char **argv, fk_case *c)
{
    static void *payload;
    struct task task;
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    const bool read = file && fread(&task, sizeof task, 1, file) == 1 &&
                      posix_memalign(&payload, 64, task_bytes(&task)) == 0 &&
                      fread(payload, task_bytes(&task), 1, file) == 1;
    if (file)
        fclose(file);
    if (read)
        *c = task_case(&task, payload);
    else
        fprintf(stderr, "Usage: %s FILE, with the case that `flopkit debug` kept\n", argv[0]);
    return read;
}

/* For a debugger to watch. */
void *fk_output_by_hand;

static int run_by_hand(const fk_case *c)
{
    fk_output_by_hand = c->output;
    fill_with_poison(c->output, c->output_bytes);
    if (fk_driver_open)
        fk_driver_open(getenv("FLOPKIT_DEVICE"), &reply);
    if (reply.outcome == OUTCOME_OK && fk_driver_upload)
        fk_driver_upload(c, &reply);
    if (reply.outcome == OUTCOME_OK && fk_prepare)
        fk_prepare(c);
    const double start = fk_seconds();
    if (reply.outcome == OUTCOME_OK && fk_call)
        fk_call(c);
    const double seconds = fk_seconds() - start;
    if (reply.outcome != OUTCOME_OK) {
        fprintf(stderr, "%s\n%s", reply.message, reply.log);
        return 1;
    }
    printf("%.3f ms", 1e3 * seconds);
    if (fk_summary_by_hand)
        fk_summary_by_hand(c);
    printf("\n");
    if (fk_release)
        fk_release();
    if (fk_driver_close)
        fk_driver_close();
    return 0;
}

int main(int argc, char **argv)
{
    static fk_case c;
    if (argc == 2 && strcmp(argv[1], "--serve") == 0)
        return serve();
    return (fk_by_hand ? fk_by_hand : read_case)(argc, argv, &c) ? run_by_hand(&c) : 2;
}
