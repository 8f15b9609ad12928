/* Turns attribute values of every form into words. */
#include "internal.h"

static unsigned kind_of(unsigned form) {
    switch (form) {
    case DW_FORM_addr:
    case DW_FORM_addrx:
    case DW_FORM_addrx1 ... DW_FORM_addrx4:
    case DW_FORM_GNU_addr_index:
        return DWARFLINE_ADDRESS;
    case DW_FORM_sdata:
    case DW_FORM_implicit_const:
        return DWARFLINE_SIGNED;
    case DW_FORM_flag:
    case DW_FORM_flag_present:
        return DWARFLINE_FLAG;
    case DW_FORM_ref_addr ... DW_FORM_ref_udata:
    case DW_FORM_ref_sig8:
    case DW_FORM_ref_sup4:
    case DW_FORM_ref_sup8:
    case DW_FORM_GNU_ref_alt:
        return DWARFLINE_REFERENCE;
    case DW_FORM_string:
    case DW_FORM_strp:
    case DW_FORM_line_strp:
    case DW_FORM_strx:
    case DW_FORM_strx1 ... DW_FORM_strx4:
    case DW_FORM_strp_sup:
    case DW_FORM_GNU_str_index:
    case DW_FORM_GNU_strp_alt:
        return DWARFLINE_STRING;
    case DW_FORM_block:
    case DW_FORM_block1:
    case DW_FORM_block2:
    case DW_FORM_block4:
    case DW_FORM_exprloc:
    case DW_FORM_data16:
        return DWARFLINE_BLOCK;
    default:
        return DWARFLINE_UNSIGNED;
    }
}

uint64_t read_number(const dwarfline_dwarf *dwarf, const unsigned char *bytes, size_t size) {
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[dwarf->big_endian ? i : size - 1 - i];
    return number;
}

/* Before 0.196 libdw looks for the target of these two forms in the wrong file. */
static unsigned read_supplement_reference(const dwarfline_dwarf *dwarf, Dwarf_Attribute *attribute, uint64_t *value) {
    size_t size = attribute->form == DW_FORM_ref_sup4 ? 4 : 8;
    uint64_t position = (uintptr_t)attribute->valp - (uintptr_t)dwarf->info.data;
    if (!dwarf->supplement || position >= dwarf->info.size || dwarf->info.size - position < size)
        return DWARFLINE_UNREADABLE;
    *value = DWARFLINE_IN_SUPPLEMENT | read_number(dwarf, attribute->valp, size);
    return DWARFLINE_REFERENCE;
}

/* libdw would walk the unit headers up to the target, which the caller may not have put in memory yet. */
static unsigned read_section_reference(const dwarfline_dwarf *dwarf, Dwarf_Attribute *attribute, uint64_t *value) {
    Dwarf_Die root;
    Dwarf_Half version;
    uint8_t address_size, offset_size;
    if (!dwarf_cu_die(attribute->cu, &root, &version, NULL, &address_size, &offset_size, NULL, NULL))
        return DWARFLINE_UNREADABLE;
    uint64_t file = id_of(dwarf, &root) & DWARFLINE_IN_SUPPLEMENT;
    const dwarfline_dwarf *owner = file ? dwarf->supplement : dwarf;
    const dwarfline_section *section = id_of(owner, &root) & DWARFLINE_IN_TYPES ? &owner->types : &owner->info;
    size_t size = version == 2 ? address_size : offset_size;
    uint64_t position = (uintptr_t)attribute->valp - (uintptr_t)section->data;
    if (position >= section->size || section->size - position < size)
        return DWARFLINE_UNREADABLE;
    uint64_t target = read_number(dwarf, attribute->valp, size);
    *value = file | target;
    return target < owner->info.size ? DWARFLINE_REFERENCE : DWARFLINE_UNREADABLE;
}

unsigned read_value(const dwarfline_dwarf *dwarf, Dwarf_Attribute *attribute, uint64_t *value, uint64_t *length) {
    unsigned kind = kind_of(attribute->form);
    switch (kind) {
    case DWARFLINE_ADDRESS:
        return dwarf_formaddr(attribute, value) ? DWARFLINE_UNREADABLE : kind;
    case DWARFLINE_SIGNED:
        return dwarf_formsdata(attribute, (Dwarf_Sword *)value) ? DWARFLINE_UNREADABLE : kind;
    case DWARFLINE_FLAG: {
        bool flag;
        if (dwarf_formflag(attribute, &flag))
            return DWARFLINE_UNREADABLE;
        *value = flag;
        return kind;
    }
    case DWARFLINE_REFERENCE: {
        if (attribute->form == DW_FORM_ref_sup4 || attribute->form == DW_FORM_ref_sup8)
            return read_supplement_reference(dwarf, attribute, value);
        if (attribute->form == DW_FORM_ref_addr)
            return read_section_reference(dwarf, attribute, value);
        Dwarf_Die target;
        if (!dwarf_formref_die(attribute, &target))
            return DWARFLINE_UNREADABLE;
        *value = id_of(dwarf, &target);
        return kind;
    }
    case DWARFLINE_STRING:
        *value = (uintptr_t)dwarf_formstring(attribute);
        return *value ? kind : DWARFLINE_UNREADABLE;
    case DWARFLINE_BLOCK: {
        Dwarf_Block block;
        if (dwarf_formblock(attribute, &block))
            return DWARFLINE_UNREADABLE;
        *value = (uintptr_t)block.data;
        *length = block.length;
        return kind;
    }
    default:
        return dwarf_formudata(attribute, value) ? DWARFLINE_UNREADABLE : kind;
    }
}

static int append_attribute(Dwarf_Attribute *attribute, void *dwarf) {
    uint64_t *words = append_words(dwarf, 5);
    if (!words)
        return DWARF_CB_ABORT;
    words[0] = attribute->code;
    words[1] = attribute->form;
    words[3] = words[4] = 0;
    words[2] = read_value(dwarf, attribute, &words[3], &words[4]);
    return DWARF_CB_OK;
}

int dwarfline_entry_attributes(dwarfline_dwarf *dwarf, uint64_t id, dwarfline_words *attributes) {
    ENTER(dwarf);
    Dwarf_Die die;
    if (find_entry(dwarf, id, &die) == DWARFLINE_ERROR)
        return DWARFLINE_ERROR;
    if (dwarf_getattrs(&die, append_attribute, dwarf, 0) != 1)
        return fail_in_libdw("the attributes of the entry", id);
    return publish_words(dwarf, attributes);
}
