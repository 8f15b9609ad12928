/* libiberty's C++ and Rust demanglers, with bounded output, stack and time. */
#define _GNU_SOURCE
#include "internal.h"

#include <libiberty/demangle.h>
#include <pthread.h>
#include <string.h>
#include <time.h>

#define BASE_62 "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
enum {
    MAX_BINDER_LENGTH = 3,
    /* The demanglers recurse, and a stack overflow kills the process. */
    MAX_ON_CALLERS_STACK = 512,
    STACK_PER_LETTER = 1024,
    MAX_TABLE_ON_CALLERS_STACK = 32 << 10,
    MAX_TABLE_SIZE = 256 << 20,
    /* Each can double the work that a name takes, and some of that work prints nothing. */
    MAX_UNWATCHED_REFERENCES = 20,
    POLL_NANOSECONDS = 50000000,
    MAX_NANOSECONDS = 250000000,
};

typedef struct {
    const char *name;
    bool is_watched;
    char *text;
    size_t length, capacity;
    jmp_buf full;
    int status;
} job;

/* Back-references let a short name expand exponentially, and a callback can stop a demangler only by a jump. */
static void collect(const char *piece, size_t length, void *argument) {
    job *out = argument;
    if (length > out->capacity - out->length)
        longjmp(out->full, 1);
    if (length > 0)
        memcpy(out->text + out->length, piece, length);
    out->length += length;
}

/*
 * Whether a Rust name may declare a vast number of lifetimes: "FG" or "DG", a number in base 62, and "_". The demangler
 * counts through them even where it prints nothing, and then cannot be stopped.
 */
static bool may_have_vast_binder(const char *name) {
    for (const char *mark = strchr(name + 1, 'G'); mark; mark = strchr(mark + 1, 'G')) {
        size_t digits = mark[-1] == 'F' || mark[-1] == 'D' ? strspn(mark + 1, BASE_62) : 0;
        if (digits > MAX_BINDER_LENGTH && mark[1 + digits] == '_')
            return true;
    }
    return false;
}

/* Upper bounds on what a name can cost the C++ demangler, from its letters alone. */
typedef struct {
    size_t length;
    /* To earlier parts and template parameters: "S" or "T", a number in base 36, and "_". */
    size_t references;
    /* The bytes of a table on the stack: 16 for each template and reference type, and it may count each twice. */
    size_t table;
} cost;

static cost cost_of(const char *name) {
    size_t length = 0, references = 0, templates = 0, reference_types = 0;
    for (bool is_in_reference = false; name[length]; length++) {
        char letter = name[length];
        bool is_digit = (letter >= '0' && letter <= '9') || (letter >= 'A' && letter <= 'Z');
        references += is_in_reference && letter == '_';
        is_in_reference = letter == 'S' || letter == 'T' || (is_in_reference && is_digit);
        templates += letter == 'I' || letter == 'J';
        reference_types += letter == 'R' || letter == 'O';
    }
    return (cost){length, references, 64 * templates * reference_types};
}

static void *run(void *argument) {
    job *out = argument;
    if (setjmp(out->full)) {
        out->status = DWARFLINE_ERROR;
        return NULL;
    }
    /* Rust first: its legacy names are valid C++ names too. It keeps its recursion limit, for names that loop. */
    if (!rust_demangle_callback(out->name, DMGL_PARAMS | DMGL_ANSI, collect, out)) {
        out->length = 0;
        /* This one allocates nothing and takes no lock, so it can be cancelled anywhere. */
        if (out->is_watched)
            pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
        if (!cplus_demangle_v3_callback(out->name, DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT, collect, out))
            out->length = 0;
    }
    out->status = (int)out->length;
    return NULL;
}

static bool ends_soon(pthread_t thread) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + POLL_NANOSECONDS) / 1000000000;
    until.tv_nsec = (until.tv_nsec + POLL_NANOSECONDS) % 1000000000;
    return pthread_timedjoin_np(thread, NULL, &until) == 0;
}

/* By the processor's time, so that a busy machine changes no answer. */
static bool has_run_too_long(pthread_t thread) {
    clockid_t clock;
    struct timespec used;
    return pthread_getcpuclockid(thread, &clock) == 0 && clock_gettime(clock, &used) == 0 &&
           (used.tv_sec > 0 || used.tv_nsec > MAX_NANOSECONDS);
}

/* The status stays 0 if no thread can be had, or it has to be stopped. */
static void run_watched(job *work, cost bound) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    /* Whole mebibytes let the C library reuse one name's stack for the next. */
    pthread_attr_setstacksize(&attributes, (2 + ((STACK_PER_LETTER * bound.length + bound.table) >> 20)) << 20);
    bool is_running = pthread_create(&thread, &attributes, run, work) == 0;
    pthread_attr_destroy(&attributes);
    while (is_running && !ends_soon(thread)) {
        if (has_run_too_long(thread)) {
            pthread_cancel(thread);
            pthread_join(thread, NULL);
            return;
        }
    }
}

int dwarfline_demangle(const char *name, char *text, int capacity) {
    cost bound = cost_of(name);
    if (bound.table > MAX_TABLE_SIZE || (strncmp(name, "_R", 2) == 0 && may_have_vast_binder(name)))
        return 0;
    job work = {.name = name,
                .is_watched = bound.length > MAX_ON_CALLERS_STACK || bound.table > MAX_TABLE_ON_CALLERS_STACK ||
                              bound.references > MAX_UNWATCHED_REFERENCES,
                .text = text,
                .capacity = capacity > 0 ? (size_t)capacity : 0};
    if (work.is_watched)
        run_watched(&work, bound);
    else
        run(&work);
    return work.status == DWARFLINE_ERROR ? fail("the demangled name does not fit") : work.status;
}
