/* libiberty's C++ and Rust demanglers, with bounded output. */
#include "internal.h"

#include <libiberty/demangle.h>
#include <string.h>

#define BASE_62 "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
enum { LONGEST_BINDER = 3 };

typedef struct {
    char *text;
    size_t length, capacity;
    jmp_buf full;
} output;

/* Back-references let a short name expand exponentially, and a jump is the only way to stop a demangler. */
static void collect(const char *piece, size_t length, void *argument) {
    output *out = argument;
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

int dwarfline_demangle(const char *name, char *text, int capacity) {
    if (strncmp(name, "_R", 2) == 0 && may_have_vast_binder(name))
        return 0;
    output out = {.text = text, .capacity = capacity > 0 ? (size_t)capacity : 0};
    if (setjmp(out.full))
        return fail("the demangled name does not fit");
    /* Rust first: its legacy names are valid C++ names too. It keeps its recursion limit, for names that loop. */
    if (rust_demangle_callback(name, DMGL_PARAMS | DMGL_ANSI, collect, &out))
        return (int)out.length;
    out.length = 0;
    if (cplus_demangle_v3_callback(name, DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT, collect, &out))
        return (int)out.length;
    return 0;
}
