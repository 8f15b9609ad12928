/* libFuzzer's target. An input is sections, each after its 16-bit length; the same bytes are also a name to demangle.
 */
#include "dwarfline.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_UNITS = 8, MAX_ENTRIES = 64, MAX_NAME_LENGTH = 512 };

static const char *const names[] = {".debug_info",     ".debug_abbrev",   ".debug_str",    ".debug_line",
                                    ".debug_line_str", ".debug_rnglists", ".debug_ranges", ".debug_str_offsets",
                                    ".debug_addr",     ".debug_types"};
#define SECTION_COUNT (sizeof names / sizeof *names)

static const dwarfline_query query = {
    .attributes = {DW_AT_name, DW_AT_linkage_name, DW_AT_abstract_origin, DW_AT_call_file, DW_AT_location},
    .keep = {DW_TAG_subprogram, DW_TAG_inlined_subroutine, DW_TAG_variable},
    .skip = {DW_TAG_structure_type},
    .with_ranges = 1,
};

/* A block of its own, so that ASan sees where it ends, with the zero byte that the contract asks for. */
static void *terminated_copy(const uint8_t *data, size_t size) {
    return memcpy(calloc(size + 1, 1), data, size);
}

static void read_unit(dwarfline_dwarf *dwarf, uint64_t root) {
    dwarfline_words words;
    dwarfline_entry entry;
    uint64_t size;
    dwarfline_flatten(dwarf, root, &query, &words);
    dwarfline_unit_lines(dwarf, root, &words);
    int status = dwarfline_entry_at(dwarf, root, &entry);
    for (int i = 0; i < MAX_ENTRIES && status == DWARFLINE_OK; i++) {
        dwarfline_entry_attributes(dwarf, entry.id, &words);
        dwarfline_entry_ranges(dwarf, entry.id, &words);
        dwarfline_entry_size(dwarf, entry.id, &size);
        dwarfline_describe(dwarf, (uint64_t[]){entry.id, entry.id + 1}, 2, &query, &words);
        status = i == 0 ? dwarfline_entry_child(dwarf, &entry) : dwarfline_entry_sibling(dwarf, &entry);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static char readable[1 << 16];
    char *name = terminated_copy(data, size < MAX_NAME_LENGTH ? size : MAX_NAME_LENGTH);
    for (int demangler = 1; demangler <= DWARFLINE_DEMANGLE_GNAT; demangler <<= 1)
        dwarfline_demangle_with(demangler, name, readable, sizeof readable);
    free(name);

    dwarfline_section sections[SECTION_COUNT];
    size_t count = 0;
    for (size_t kind = 0, at = 0; kind < SECTION_COUNT && at + 2 <= size; kind++) {
        size_t length = data[at] | (size_t)data[at + 1] << 8;
        at += 2;
        length = length < size - at ? length : size - at;
        if (length > 0)
            sections[count++] = (dwarfline_section){names[kind], terminated_copy(data + at, length), length};
        at += length;
    }
    dwarfline_dwarf *dwarf;
    if (dwarfline_open(sections, count, 0, &dwarf) == DWARFLINE_OK) {
        if (size % 8 == 0)
            dwarfline_set_skeleton(dwarf, 0x1000, 2);
        dwarfline_unit unit = {0};
        for (int i = 0; i < MAX_UNITS && dwarfline_unit_next(dwarf, &unit) == DWARFLINE_OK; i++)
            read_unit(dwarf, unit.root);
        dwarfline_close(dwarf);
    }
    for (size_t i = 0; i < count; i++)
        free((void *)sections[i].data);
    return 0;
}
