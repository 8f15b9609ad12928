#include "internal.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static _Thread_local char message[256];

const char *dwarfline_last_error(void) {
    return message;
}

int fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return DWARFLINE_ERROR;
}

int fail_in_libdw(const char *what, uint64_t id) {
    const char *cause = dwarf_errmsg(0);
    dwarf_errno(); /* Clears it, so that a later failure cannot report this one's cause. */
    return fail("cannot read %s at 0x%" PRIx64 ": %s", what, id, cause ? cause : "invalid DWARF");
}
