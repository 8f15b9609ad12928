/* libiberty's and LLVM's demanglers, with bounded output, memory, stack and time. */
#define _GNU_SOURCE
#include "internal.h"

#include <libiberty/demangle.h>
#include <pthread.h>
#include <stdlib.h>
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
    /* LLVM prints a pack expansion once for each element, and may erase it, so a nested one counts as so many. */
    REFERENCES_PER_EXPANSION = 8,
    /* For each letter, and each reference through which a demangler can pass the same letters again. */
    STACK_PER_REVISIT = 256,
    MIN_SCRATCH = 16 << 10,
    SCRATCH_PER_LETTER = 64,
    SCRATCH_PER_OUTPUT_BYTE = 8,
    POLL_NANOSECONDS = 50000000,
    MAX_NANOSECONDS = 250000000,
};

/* libc++abi's __cxa_demangle. */
char *llvm_demangle(const char *name, char *buffer, size_t *length, int *status);

typedef struct {
    int demangler;
    const char *name;
    bool is_watched;
    char *text;
    size_t length, capacity;
    scratch memory;
    int status;
} job;

/* Back-references let a short name expand exponentially, and a callback can stop a demangler only by a jump. */
static void collect(const char *piece, size_t length, void *argument) {
    job *out = argument;
    if (length > out->capacity - out->length)
        longjmp(out->memory.full, 1);
    if (length > 0)
        memcpy(out->text + out->length, piece, length);
    out->length += length;
}

/*
 * Whether a Rust name may declare a vast number of lifetimes: "FG" or "DG", a number in base 62, and "_". The demangler
 * counts through them even where it prints nothing.
 */
static bool may_have_vast_binder(const char *name) {
    for (const char *mark = strchr(name + 1, 'G'); mark; mark = strchr(mark + 1, 'G')) {
        size_t digits = mark[-1] == 'F' || mark[-1] == 'D' ? strspn(mark + 1, BASE_62) : 0;
        if (digits > MAX_BINDER_LENGTH && mark[1 + digits] == '_')
            return true;
    }
    return false;
}

/* Upper bounds on what a name can cost a demangler, from its letters alone. */
typedef struct {
    size_t length;
    /* To earlier parts and template parameters: "S" or "T", a number in base 36, and "_". */
    size_t references;
    /* The bytes of stack that it may need beyond its share for each letter. */
    size_t table;
} cost;

static size_t count_of(const char *name, const char *code) {
    size_t count = 0;
    for (const char *at = strstr(name, code); at; at = strstr(at + 1, code))
        count++;
    return count;
}

static cost cost_of(int demangler, const char *name) {
    size_t length = 0, references = 0, parameters = 0, templates = 0, reference_types = 0;
    for (char reference = 0; name[length]; length++) {
        char letter = name[length];
        bool is_digit = (letter >= '0' && letter <= '9') || (letter >= 'A' && letter <= 'Z');
        references += reference && letter == '_';
        parameters += reference == 'T' && letter == '_';
        reference = letter == 'S' || letter == 'T' ? letter : is_digit ? reference : 0;
        templates += letter == 'I' || letter == 'J';
        reference_types += letter == 'R' || letter == 'O';
    }
    if (demangler == DWARFLINE_DEMANGLE_LLVM) {
        size_t expansions = count_of(name, "Dp") + count_of(name, "sp") + count_of(name, "sZ") + count_of(name, "fl") +
                            count_of(name, "fr") + count_of(name, "fL") + count_of(name, "fR");
        /* The type of a conversion operator refers forward to template arguments, which may refer back to it. */
        return (cost){length, references + REFERENCES_PER_EXPANSION * (expansions > 1 ? expansions - 1 : 0),
                      strstr(name, "cv") ? STACK_PER_REVISIT * length * parameters : 0};
    }
    if (demangler == DWARFLINE_DEMANGLE_RUST)
        return (cost){length, name[1] == 'R' && may_have_vast_binder(name) ? SIZE_MAX : 0, 0};
    /* D's demangler also backtracks, so it is always watched. */
    if (demangler == DWARFLINE_DEMANGLE_DLANG)
        return (cost){length, SIZE_MAX, STACK_PER_REVISIT * length * count_of(name, "Q")};
    /* libiberty's table has 16 bytes for each template and reference type, and it may count each twice. */
    return (cost){length, references, 64 * templates * reference_types};
}

static bool collect_string(const char *text, job *out) {
    if (text)
        collect(text, strlen(text), out);
    return text;
}

static bool demangle(job *out) {
    int options = DMGL_PARAMS | DMGL_ANSI;
    switch (out->demangler) {
    case DWARFLINE_DEMANGLE_RUST:
        /* It keeps its recursion limit, for names that loop. */
        return rust_demangle_callback(out->name, options, collect, out);
    case DWARFLINE_DEMANGLE_GNU_V3:
        return cplus_demangle_v3_callback(out->name, options | DMGL_NO_RECURSE_LIMIT, collect, out);
    case DWARFLINE_DEMANGLE_LLVM:
        return collect_string(llvm_demangle(out->name, NULL, NULL, NULL), out);
    case DWARFLINE_DEMANGLE_DLANG:
        return collect_string(dlang_demangle(out->name, options), out);
    case DWARFLINE_DEMANGLE_JAVA:
        return java_demangle_v3_callback(out->name, collect, out);
    default:
        /* It can write past its one allocation, by a few bytes for each letter, for which the scratch has room. */
        return collect_string(ada_demangle(out->name, options), out);
    }
}

static void *run(void *argument) {
    job *out = argument;
    if (setjmp(out->memory.full)) {
        out->status = DWARFLINE_ERROR;
        return NULL;
    }
    use_scratch(&out->memory);
    if (out->is_watched) {
        /* From here on nothing takes a lock. */
        reserve_scratch(&out->memory);
        pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
    }
    out->status = demangle(out) ? (int)out->length : 0;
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

static bool starts_with(const char *name, const char *prefix) {
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

/* This spares a thread for a name of another language. It also keeps LLVM's demangler from reading "i" as "int". */
static bool may_read(int demangler, const char *name) {
    switch (demangler) {
    case DWARFLINE_DEMANGLE_RUST:
        return starts_with(name, "_R") || (starts_with(name, "_ZN") && strstr(name, "17h"));
    case DWARFLINE_DEMANGLE_LLVM:
        return name[0] == '_' && name[strspn(name, "_")] == 'Z';
    case DWARFLINE_DEMANGLE_DLANG:
        return starts_with(name, "_D");
    case DWARFLINE_DEMANGLE_GNAT:
        return true;
    default:
        return starts_with(name, "_Z") || starts_with(name, "_GLOBAL_");
    }
}

static int run_guarded(int demangler, const char *name, char *text, size_t capacity) {
    cost bound = cost_of(demangler, name);
    if (bound.table > MAX_TABLE_SIZE)
        return 0;
    job work = {.demangler = demangler,
                .name = name,
                .is_watched = bound.length > MAX_ON_CALLERS_STACK || bound.table > MAX_TABLE_ON_CALLERS_STACK ||
                              bound.references > MAX_UNWATCHED_REFERENCES,
                .text = text,
                .capacity = capacity,
                .memory.capacity =
                    MIN_SCRATCH + SCRATCH_PER_LETTER * bound.length + SCRATCH_PER_OUTPUT_BYTE * capacity};
    if (work.is_watched)
        run_watched(&work, bound);
    else
        run(&work);
    free(work.memory.block);
    return work.status;
}

int dwarfline_demangle_with(int demanglers, const char *name, char *text, int capacity) {
    int status = 0;
    for (int demangler = 1; demangler <= DWARFLINE_DEMANGLE_GNAT && status == 0; demangler <<= 1) {
        if ((demanglers & demangler) && may_read(demangler, name))
            status = run_guarded(demangler, name, text, capacity > 0 ? (size_t)capacity : 0);
    }
    return status == DWARFLINE_ERROR ? fail("the demangled name does not fit") : status;
}

/* Rust comes first, since its legacy names are valid C++ names too. */
int dwarfline_demangle(const char *name, char *text, int capacity) {
    return dwarfline_demangle_with(DWARFLINE_DEMANGLE_RUST | DWARFLINE_DEMANGLE_GNU_V3 | DWARFLINE_DEMANGLE_LLVM |
                                       DWARFLINE_DEMANGLE_DLANG,
                                   name, text, capacity);
}
