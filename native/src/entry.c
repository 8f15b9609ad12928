/* The entry cursor, and an entry's address ranges. */
#include "internal.h"

int find_entry(dwarfline_dwarf *dwarf, uint64_t id, Dwarf_Die *die) {
    if (id & DWARFLINE_IN_SUPPLEMENT && dwarf->supplement)
        return find_entry(dwarf->supplement, id - DWARFLINE_IN_SUPPLEMENT, die);
    Dwarf_Die *found = id & DWARFLINE_IN_TYPES ? dwarf_offdie_types(dwarf->libdw, id - DWARFLINE_IN_TYPES, die)
                                               : dwarf_offdie(dwarf->libdw, id, die);
    return found ? DWARFLINE_OK : fail_in_libdw("the entry", id);
}

uint64_t id_of(const dwarfline_dwarf *dwarf, const Dwarf_Die *die) {
    uint64_t offset = (uintptr_t)die->addr - (uintptr_t)dwarf->info.data;
    if (offset < dwarf->info.size)
        return offset;
    offset = (uintptr_t)die->addr - (uintptr_t)dwarf->types.data;
    if (offset < dwarf->types.size || !dwarf->supplement)
        return DWARFLINE_IN_TYPES | offset;
    return DWARFLINE_IN_SUPPLEMENT | id_of(dwarf->supplement, die);
}

int place_cursor(const dwarfline_dwarf *dwarf, Dwarf_Die *die, uint64_t depth, dwarfline_entry *entry) {
    uint64_t id = id_of(dwarf, die);
    int tag = dwarf_tag(die);
    if (tag <= 0)
        return fail_in_libdw("the entry", id);
    *entry = (dwarfline_entry){id, id - dwarf_cuoffset(die), (uint64_t)tag, depth};
    return DWARFLINE_OK;
}

int dwarfline_entry_at(dwarfline_dwarf *dwarf, uint64_t id, dwarfline_entry *entry) {
    ENTER(dwarf);
    Dwarf_Die die;
    if (find_entry(dwarf, id, &die) == DWARFLINE_ERROR)
        return DWARFLINE_ERROR;
    return place_cursor(dwarf, &die, 0, entry);
}

static int move(dwarfline_dwarf *dwarf, dwarfline_entry *entry, int (*step)(Dwarf_Die *, Dwarf_Die *), unsigned down) {
    Dwarf_Die from, to;
    if (find_entry(dwarf, entry->id, &from) == DWARFLINE_ERROR)
        return DWARFLINE_ERROR;
    int status = step(&from, &to);
    if (status > 0)
        return DWARFLINE_NONE;
    if (status < 0 || to.addr <= from.addr)
        return fail_in_libdw("what follows the entry", entry->id);
    return place_cursor(dwarf, &to, entry->depth + down, entry);
}

int dwarfline_entry_child(dwarfline_dwarf *dwarf, dwarfline_entry *entry) {
    ENTER(dwarf);
    return move(dwarf, entry, dwarf_child, 1);
}

int dwarfline_entry_sibling(dwarfline_dwarf *dwarf, dwarfline_entry *entry) {
    ENTER(dwarf);
    return move(dwarf, entry, dwarf_siblingof, 0);
}

/*
 * Where an entry of a split unit has its range list; 0 if it has none, and -1 if that is damaged. Left to find the
 * list itself, libdw would start from base address 0, since it does not know the skeleton.
 */
static ptrdiff_t split_range_list(const dwarfline_dwarf *dwarf, Dwarf_Die *die) {
    Dwarf_Attribute attribute;
    Dwarf_Die root;
    uint64_t value;
    uint8_t offset_size;
    if (!dwarf_attr(die, DW_AT_ranges, &attribute))
        return 0;
    if (dwarf_formudata(&attribute, &value) || !dwarf_diecu(die, &root, NULL, &offset_size))
        return -1;
    uint64_t list = dwarf->ranges_base + value;
    if (attribute.form == DW_FORM_rnglistx) {
        uint64_t header = offset_size == 8 ? 20 : 12;
        if (dwarf->rnglists.size < header || value >= (dwarf->rnglists.size - header) / offset_size)
            return -1;
        const unsigned char *offsets = (const unsigned char *)dwarf->rnglists.data + header;
        list = header + read_number(dwarf, offsets + value * offset_size, offset_size);
    }
    return list > 1 && list < PTRDIFF_MAX ? (ptrdiff_t)list : -1;
}

int append_ranges(dwarfline_dwarf *dwarf, Dwarf_Die *die) {
    Dwarf_Addr base = dwarf->base_address, start, end;
    ptrdiff_t position = dwarf->is_split ? split_range_list(dwarf, die) : 0;
    if (position < 0)
        return fail("the range list of the entry at offset %#llx is damaged", (unsigned long long)id_of(dwarf, die));
    for (;;) {
        ptrdiff_t next = dwarf_ranges(die, position, &base, &start, &end);
        if (next == 0)
            return DWARFLINE_OK;
        if (next <= position)
            return fail_in_libdw("the address ranges of the entry", id_of(dwarf, die));
        uint64_t *range = append_words(dwarf, 2);
        if (!range)
            return DWARFLINE_ERROR;
        range[0] = start;
        range[1] = end;
        position = next;
    }
}

int dwarfline_entry_ranges(dwarfline_dwarf *dwarf, uint64_t id, dwarfline_words *ranges) {
    ENTER(dwarf);
    Dwarf_Die die;
    if (find_entry(dwarf, id, &die) == DWARFLINE_ERROR || append_ranges(dwarf, &die) == DWARFLINE_ERROR)
        return DWARFLINE_ERROR;
    return publish_words(dwarf, ranges);
}

int dwarfline_entry_size(dwarfline_dwarf *dwarf, uint64_t id, uint64_t *size) {
    ENTER(dwarf);
    Dwarf_Die die, type;
    Dwarf_Attribute attribute;
    if (find_entry(dwarf, id, &die) == DWARFLINE_ERROR)
        return DWARFLINE_ERROR;
    bool known = dwarf_attr_integrate(&die, DW_AT_type, &attribute) && dwarf_formref_die(&attribute, &type) &&
                 dwarf_aggregate_size(&type, size) == 0;
    return known ? DWARFLINE_OK : DWARFLINE_NONE;
}
