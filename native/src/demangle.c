/* libiberty's C++ and Rust demanglers, with bounded output, stack and time. */
#define _GNU_SOURCE
#include "internal.h"

#include <libiberty/demangle.h>
#include <pthread.h>
#include <string.h>
#include <time.h>

#define BASE_62 "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
enum {
    LONGEST_BINDER = 3,
    /* The demanglers recurse, and a stack overflow kills the process. */
    LONGEST_ON_CALLERS_STACK = 512,
    /* Each three at most triple what a name expands to. */
    MOST_UNWATCHED_REFERENCES = 36,
    POLL_NANOSECONDS = 50000000,
    LONGEST_NANOSECONDS = 250000000,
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
        if (digits > LONGEST_BINDER && mark[1 + digits] == '_')
            return true;
    }
    return false;
}

/* The C++ demangler searches a pack's whole pattern, however often its parts repeat, before it prints any of it. */
static bool may_stall_silently(const char *name) {
    int references = 0;
    for (const char *mark = strchr(name, '_'); mark; mark = strchr(mark + 1, '_'))
        references++;
    return references > MOST_UNWATCHED_REFERENCES &&
           (strstr(name, "Dp") || strstr(name, "sp") || strstr(name, "sZ") || strstr(name, "sP"));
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
           (used.tv_sec > 0 || used.tv_nsec > LONGEST_NANOSECONDS);
}

/* The status stays 0 if no thread can be had, or it has to be stopped. */
static void run_watched(job *work, size_t length) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    /* Besides its frames, the C++ demangler keeps a table of templates by scopes on the stack. Few sizes reuse stacks.
     */
    pthread_attr_setstacksize(&attributes, (2 + ((1024 + length) * length >> 20)) << 20);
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
    if (strncmp(name, "_R", 2) == 0 && may_have_vast_binder(name))
        return 0;
    size_t length = strlen(name);
    job work = {.name = name,
                .is_watched = length > LONGEST_ON_CALLERS_STACK || may_stall_silently(name),
                .text = text,
                .capacity = capacity > 0 ? (size_t)capacity : 0};
    if (work.is_watched)
        run_watched(&work, length);
    else
        run(&work);
    return work.status == DWARFLINE_ERROR ? fail("the demangled name does not fit") : work.status;
}
