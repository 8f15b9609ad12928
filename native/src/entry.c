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

/* Looks up a DW_FORM_rnglistx index in the unit's table of offsets. Returns false if either leads out of the section.
 */
static bool find_listed(const dwarfline_dwarf *dwarf, Dwarf_Die *die, uint64_t index, uint64_t *list) {
    Dwarf_Die root;
    Dwarf_Attribute attribute;
    Dwarf_Half version;
    uint8_t offset_size;
    if (!dwarf_cu_die(die->cu, &root, &version, NULL, NULL, &offset_size, NULL, NULL) || version < 5)
        return false;
    if (id_of(dwarf, die) & DWARFLINE_IN_SUPPLEMENT)
        dwarf = dwarf->supplement;
    uint64_t size = dwarf->rnglists.size, table = offset_size == 8 ? 20 : 12;
    if (!dwarf->is_split &&
        !(dwarf_attr(&root, DW_AT_rnglists_base, &attribute) && !dwarf_formudata(&attribute, &table)))
        return false;
    if (table > size || index >= (size - table) / offset_size)
        return false;
    uint64_t offset =
        read_number(dwarf, (const unsigned char *)dwarf->rnglists.data + table + index * offset_size, offset_size);
    *list = table + offset;
    return offset < size - table;
}

/*
 * Where to start libdw on an entry's range list: 0 to let it find the list, and -1 if that is damaged. It would follow
 * a wild offset in the table; and in a split unit it would start from base address 0, not knowing the skeleton.
 */
static ptrdiff_t range_list_start(const dwarfline_dwarf *dwarf, Dwarf_Die *die, Dwarf_Attribute *attribute) {
    uint64_t value;
    if (!dwarf->is_split && attribute->form != DW_FORM_rnglistx)
        return 0;
    if (dwarf_formudata(attribute, &value))
        return -1;
    uint64_t list = dwarf->ranges_base + value;
    if (attribute->form == DW_FORM_rnglistx && !find_listed(dwarf, die, value, &list))
        return -1;
    return !dwarf->is_split ? 0 : list > 1 && list < PTRDIFF_MAX ? (ptrdiff_t)list : -1;
}

int append_ranges(dwarfline_dwarf *dwarf, Dwarf_Die *die) {
    Dwarf_Addr base = dwarf->base_address, start, end;
    Dwarf_Attribute attribute;
    bool has_list = dwarf_attr(die, DW_AT_ranges, &attribute);
    /* For an entry with neither, libdw may borrow another entry's list, which has not been checked. */
    if (!has_list && dwarf_highpc(die, &end))
        return DWARFLINE_OK;
    ptrdiff_t position = has_list ? range_list_start(dwarf, die, &attribute) : 0;
    if (position < 0 || (!has_list && dwarf_lowpc(die, &start)))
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
