/* Runs call-frame instructions, and reports the rules that they leave at an address. */
#include "internal.h"

#include <stdlib.h>

enum { WORDS_PER_OPERATION = 4 };

static bool append_expression(dwarfline_dwarf *dwarf, const Dwarf_Op *operations, size_t count, bool is_kept) {
    uint64_t *words = append_words(dwarf, 1 + WORDS_PER_OPERATION * count);
    if (!words)
        return false;
    *words++ = is_kept ? DWARFLINE_SAME_VALUE : count;
    for (const Dwarf_Op *operation = operations; count > 0; count--, operation++) {
        *words++ = operation->atom;
        *words++ = operation->number;
        *words++ = operation->number2;
        *words++ = operation->offset;
    }
    return true;
}

static int append_rules(dwarfline_dwarf *dwarf, Dwarf_Frame *frame, uint64_t address, int register_count) {
    Dwarf_Op *operations, space[3];
    size_t count;
    if (dwarf_frame_cfa(frame, &operations, &count) != 0)
        return fail_in_libdw("the frame's address", address);
    if (!append_expression(dwarf, operations, count, false))
        return DWARFLINE_ERROR;
    for (int number = 0; number < register_count; number++) {
        if (dwarf_frame_register(frame, number, space, &operations, &count) != 0)
            return fail_in_libdw("a register's rule", address);
        if (!append_expression(dwarf, operations, count, count == 0 && !operations))
            return DWARFLINE_ERROR;
    }
    return DWARFLINE_OK;
}

int dwarfline_frame_rules(dwarfline_dwarf *dwarf, int machine, uint64_t address, int register_count,
                          dwarfline_words *rules) {
    ENTER(dwarf);
    /* libdw runs no instructions for a machine that it does not know. */
    elf64_getehdr(dwarf->elf)->e_machine = (Elf64_Half)machine;
    Dwarf_CFI *entries = dwarf_getcfi(dwarf->libdw);
    Dwarf_Frame *frame;
    if (!entries || dwarf_cfi_addrframe(entries, address, &frame) != 0)
        return fail_in_libdw("the call-frame instructions", address);
    int status = append_rules(dwarf, frame, address, register_count);
    free(frame);
    return status == DWARFLINE_OK ? publish_words(dwarf, rules) : status;
}
