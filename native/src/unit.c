/* The unit cursor, and a unit's line rows. */
#include "internal.h"

int dwarfline_unit_next(dwarfline_dwarf *dwarf, dwarfline_unit *unit) {
    ENTER(dwarf);
    if (unit->next & DWARFLINE_IN_SUPPLEMENT && dwarf->supplement) {
        dwarfline_unit shared = {.next = unit->next - DWARFLINE_IN_SUPPLEMENT};
        int status = dwarfline_unit_next(dwarf->supplement, &shared);
        if (status == DWARFLINE_OK)
            *unit = (dwarfline_unit){DWARFLINE_IN_SUPPLEMENT | shared.id, DWARFLINE_IN_SUPPLEMENT | shared.next,
                                     DWARFLINE_IN_SUPPLEMENT | shared.root, shared.version, shared.address_size};
        return status;
    }
    uint64_t id = unit->next == dwarf->info.size ? DWARFLINE_IN_TYPES : unit->next;
    uint64_t section = id & DWARFLINE_IN_TYPES;
    if (id - section >= (section ? dwarf->types.size : dwarf->info.size))
        return DWARFLINE_NONE;

    Dwarf_Off next, type_offset;
    size_t header_size;
    Dwarf_Half version;
    uint8_t address_size;
    uint64_t signature;
    /* Asking for the signature is what selects .debug_types. */
    int status = dwarf_next_unit(dwarf->libdw, id - section, &next, &header_size, &version, NULL, &address_size, NULL,
                                 section ? &signature : NULL, section ? &type_offset : NULL);
    if (status > 0)
        return DWARFLINE_NONE;
    if (status < 0 || next <= id - section || next >= DWARFLINE_IN_TYPES)
        return fail_in_libdw("the unit", id);
    *unit = (dwarfline_unit){id, section + next, id + header_size, version, address_size};
    return DWARFLINE_OK;
}

static bool read_row(Dwarf_Line *line, uint64_t row[6]) {
    Dwarf_Files *files;
    size_t file;
    int number, column;
    unsigned discriminator;
    bool statement, end;
    if (dwarf_lineaddr(line, &row[0]) || dwarf_line_file(line, &files, &file) || dwarf_lineno(line, &number) ||
        dwarf_linecol(line, &column) || dwarf_linediscriminator(line, &discriminator) ||
        dwarf_linebeginstatement(line, &statement) || dwarf_lineendsequence(line, &end))
        return false;
    row[1] = file;
    row[2] = (unsigned)number;
    row[3] = (unsigned)column;
    row[4] = discriminator;
    row[5] = (statement ? DWARFLINE_ROW_STATEMENT : 0) | (end ? DWARFLINE_ROW_END_SEQUENCE : 0);
    return true;
}

int dwarfline_unit_lines(dwarfline_dwarf *dwarf, uint64_t root, dwarfline_words *rows) {
    ENTER(dwarf);
    Dwarf_Die die;
    if (find_entry(dwarf, root, &die) == DWARFLINE_ERROR)
        return DWARFLINE_ERROR;
    Dwarf_Lines *lines = NULL;
    size_t count = 0;
    if (dwarf_hasattr(&die, DW_AT_stmt_list) && dwarf_getsrclines(&die, &lines, &count))
        return fail_in_libdw("the line table of the unit", root);
    for (size_t i = 0; i < count; i++) {
        uint64_t *row = append_words(dwarf, 6);
        if (!row)
            return DWARFLINE_ERROR;
        if (!read_row(dwarf_onesrcline(lines, i), row))
            return fail_in_libdw("a line row of the unit", root);
    }
    return publish_words(dwarf, rows);
}
