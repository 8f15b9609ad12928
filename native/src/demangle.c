/* libiberty's C++ and Rust demanglers, with bounded output. */
#include "internal.h"

#include <libiberty/demangle.h>
#include <string.h>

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
    memcpy(out->text + out->length, piece, length);
    out->length += length;
}

int dwarfline_demangle(const char *name, char *text, int capacity) {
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
