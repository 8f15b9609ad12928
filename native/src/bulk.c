/* Many entries in one call: the hot path, since a foreign call costs as much as reading an entry. */
#include "internal.h"

#include <string.h>

enum { HEADER_WORDS = sizeof(dwarfline_record) / sizeof(uint64_t), COMMON_ATTRIBUTES = 128 };

typedef struct {
    dwarfline_dwarf *dwarf;
    const dwarfline_query *query;
    size_t attribute_count;
    int8_t slots[COMMON_ATTRIBUTES];
    /* The entry being read. */
    uint64_t *values;
    uint64_t kinds;
    Dwarf_Attribute low_pc, high_pc;
    bool has_range_list;
} reader;

static int index_in(const uint64_t list[DWARFLINE_QUERY_LIST], uint64_t value) {
    for (int i = 0; i < DWARFLINE_QUERY_LIST && list[i]; i++)
        if (list[i] == value)
            return i;
    return -1;
}

static void start_reader(reader *r, dwarfline_dwarf *dwarf, const dwarfline_query *query) {
    *r = (reader){.dwarf = dwarf, .query = query};
    memset(r->slots, -1, sizeof r->slots);
    for (; r->attribute_count < DWARFLINE_QUERY_LIST && query->attributes[r->attribute_count]; r->attribute_count++)
        if (query->attributes[r->attribute_count] < COMMON_ATTRIBUTES)
            r->slots[query->attributes[r->attribute_count]] = (int8_t)r->attribute_count;
}

static int take_attribute(Dwarf_Attribute *attribute, void *argument) {
    reader *r = argument;
    unsigned code = attribute->code;
    if (code == DW_AT_low_pc)
        r->low_pc = *attribute;
    else if (code == DW_AT_high_pc)
        r->high_pc = *attribute;
    else if (code == DW_AT_ranges)
        r->has_range_list = true;
    int slot = code < COMMON_ATTRIBUTES ? r->slots[code] : index_in(r->query->attributes, code);
    if (slot >= 0) {
        uint64_t length, kind = read_value(r->dwarf, attribute, &r->values[slot], &length);
        r->kinds = (r->kinds & ~(UINT64_C(15) << 4 * slot)) | (1 + kind) << 4 * slot;
    }
    return DWARF_CB_OK;
}

/* dwarf_ranges would search the entry for both attributes again. */
static int append_single_range(reader *r, uint64_t id) {
    uint64_t length, *range = append_words(r->dwarf, 2);
    if (!range)
        return DWARFLINE_ERROR;
    unsigned high_kind = read_value(r->dwarf, &r->high_pc, &range[1], &length);
    if (dwarf_formaddr(&r->low_pc, &range[0]) || high_kind < DWARFLINE_ADDRESS || high_kind > DWARFLINE_SIGNED)
        return fail_in_libdw("the address range of the entry", id);
    if (high_kind != DWARFLINE_ADDRESS)
        range[1] += range[0];
    return DWARFLINE_OK;
}

static dwarfline_record *append_blank_record(reader *r) {
    size_t size = HEADER_WORDS + r->attribute_count;
    uint64_t *words = append_words(r->dwarf, size);
    return words ? memset(words, 0, size * sizeof(uint64_t)) : NULL;
}

static int append_record(reader *r, Dwarf_Die *die, uint64_t depth, uint64_t shallowest) {
    size_t start = r->dwarf->word_count;
    dwarfline_record *record = append_blank_record(r);
    if (!record || place_cursor(r->dwarf, die, depth, &record->entry) == DWARFLINE_ERROR)
        return DWARFLINE_ERROR;
    r->values = (uint64_t *)(record + 1);
    r->kinds = r->low_pc.code = r->high_pc.code = r->has_range_list = 0;
    if (dwarf_getattrs(die, take_attribute, r, 0) != 1)
        return fail_in_libdw("the attributes of the entry", record->entry.id);
    record->kinds = r->kinds;
    record->shallowest = shallowest;
    if (!r->query->with_ranges)
        return DWARFLINE_OK;

    size_t ranges = r->dwarf->word_count;
    int status = r->low_pc.code && r->high_pc.code ? append_single_range(r, record->entry.id)
                 : r->has_range_list               ? append_ranges(r->dwarf, die)
                                                   : DWARFLINE_OK;
    record = (dwarfline_record *)(r->dwarf->words + start);
    record->range_count = (r->dwarf->word_count - ranges) / 2;
    return status;
}

int dwarfline_describe(dwarfline_dwarf *dwarf, const uint64_t *ids, uint64_t count, const dwarfline_query *query,
                       dwarfline_words *records) {
    ENTER(dwarf);
    reader r;
    start_reader(&r, dwarf, query);
    for (uint64_t i = 0; i < count; i++) {
        size_t start = dwarf->word_count;
        Dwarf_Die die;
        if (find_entry(dwarf, ids[i], &die) == DWARFLINE_OK && append_record(&r, &die, 0, 0) == DWARFLINE_OK)
            continue;
        dwarf->word_count = start;
        dwarfline_record *blank = append_blank_record(&r);
        if (!blank)
            return DWARFLINE_ERROR;
        blank->entry.id = ids[i];
    }
    return publish_words(dwarf, records);
}

static const unsigned char *end_of_unit(dwarfline_dwarf *dwarf, Dwarf_Die *die) {
    uint64_t id = id_of(dwarf, die), in_types = id & DWARFLINE_IN_TYPES, signature;
    const dwarfline_section *section = in_types ? &dwarf->types : &dwarf->info;
    Dwarf_Off end, type_offset;
    if (dwarf_next_unit(dwarf->libdw, id - in_types - dwarf_cuoffset(die), &end, NULL, NULL, NULL, NULL, NULL,
                        in_types ? &signature : NULL, in_types ? &type_offset : NULL))
        return die->addr;
    return (const unsigned char *)section->data + (end < section->size ? end : section->size);
}

/* What the walk does with the entries of one abbreviation. */
typedef struct {
    Dwarf_Abbrev *abbreviation;
    bool report, enter;
} plan;

static bool make_plan(const dwarfline_query *query, Dwarf_Die *die, plan *result) {
    int tag = dwarf_tag(die);
    if (tag <= 0)
        return false;
    bool wanted =
        (uint64_t)tag != query->code_tag || dwarf_hasattr(die, DW_AT_low_pc) || dwarf_hasattr(die, DW_AT_ranges);
    *result = (plan){die->abbrev, wanted && index_in(query->keep, (uint64_t)tag) >= 0,
                     (wanted || !query->lowest_code) && dwarf_haschildren(die) > 0 &&
                         index_in(query->skip, (uint64_t)tag) < 0};
    return true;
}

static bool is_below_code(const reader *r, const dwarfline_record *record) {
    const uint64_t *range = (const uint64_t *)(record + 1) + r->attribute_count;
    return record->entry.tag == r->query->code_tag && record->range_count == 1 && range[0] < r->query->lowest_code;
}

/*
 * Visits entries in the order of their bytes. Recursing would ask for the sibling of each parent, and libdw finds
 * that by parsing the whole subtree again unless the compiler wrote DW_AT_sibling, which clang does not.
 */
static int walk(reader *r, Dwarf_Die die, const unsigned char *end) {
    /* By one-byte abbreviation code. Given the abbreviation, libdw does not take a lock to look it up. */
    plan plans[128] = {0};
    uint64_t depth = 1, shallowest = 1;
    for (;;) {
        if (depth < shallowest)
            shallowest = depth;
        unsigned char code = *(const unsigned char *)die.addr;
        plan rare = {0}, *todo = code < 128 ? &plans[code] : &rare;
        if (!todo->abbreviation && !make_plan(r->query, &die, todo))
            break;
        die.abbrev = todo->abbreviation;
        bool enter = todo->enter;
        if (todo->report) {
            size_t start = r->dwarf->word_count;
            if (append_record(r, &die, depth, shallowest) == DWARFLINE_ERROR)
                return DWARFLINE_ERROR;
            shallowest = UINT64_MAX;
            enter = enter && !is_below_code(r, (const dwarfline_record *)(r->dwarf->words + start));
        }
        Dwarf_Die next;
        int status = enter ? dwarf_child(&die, &next) : 1;
        if (status == 0)
            depth++;
        else if (status > 0)
            status = dwarf_siblingof(&die, &next);
        if (status > 0) {
            /* libdw stopped on the zero byte that ends these siblings. Each such byte closes one level. */
            const unsigned char *position = next.addr;
            if (!position)
                return DWARFLINE_OK;
            for (; position < end && *position == 0; position++)
                if (--depth == 0)
                    return DWARFLINE_OK;
            if (position >= end)
                return DWARFLINE_OK;
            next = (Dwarf_Die){.addr = (void *)position, .cu = die.cu};
        }
        if (status < 0 || next.addr <= die.addr || (const unsigned char *)next.addr >= end)
            break;
        die = next;
    }
    return fail_in_libdw("the entry", id_of(r->dwarf, &die));
}

int dwarfline_flatten(dwarfline_dwarf *dwarf, uint64_t id, const dwarfline_query *query, dwarfline_words *records) {
    ENTER(dwarf);
    Dwarf_Die top, first;
    if (find_entry(dwarf, id, &top) == DWARFLINE_ERROR)
        return DWARFLINE_ERROR;
    int status = dwarf_child(&top, &first);
    if (status < 0)
        return fail_in_libdw("the children of the entry", id);
    reader r;
    start_reader(&r, dwarf, query);
    if (status == 0 && walk(&r, first, end_of_unit(dwarf, &top)) == DWARFLINE_ERROR)
        return DWARFLINE_ERROR;
    return publish_words(dwarf, records);
}
