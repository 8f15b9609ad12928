/* Uses the shim with no JVM, on DWARF that is written out here byte by byte. */
#include "dwarfline.h"

#include <dwarf.h>
#include <elf.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                                               \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            fprintf(stderr, "line %d: %s (last error: %s)\n", __LINE__, #condition, dwarfline_last_error());           \
            exit(1);                                                                                                   \
        }                                                                                                              \
    } while (0)

#define U16(value) (value) & 0xff, (value) >> 8
#define U32(value) U16(value), 0, 0

enum { ROOT = 11, LEAF = 28, SPACE = 34, OUTER = 35, BLOCK = 50, CALL = 51, INFO_SIZE = 65 };

/* Each section ends with the extra zero byte that the header asks for. */
/* clang-format off */
static const unsigned char abbrev[] = {
    1, DW_TAG_compile_unit, 1, DW_AT_name, DW_FORM_string, DW_AT_stmt_list, DW_FORM_sec_offset,
        DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_data4, 0, 0,
    2, DW_TAG_subprogram, 0, DW_AT_name, DW_FORM_string, 0, 0,
    3, DW_TAG_namespace, 1, 0, 0,
    4, DW_TAG_subprogram, 1, DW_AT_name, DW_FORM_string, DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_data4, 0, 0,
    5, DW_TAG_lexical_block, 1, 0, 0,
    6, DW_TAG_inlined_subroutine, 0, DW_AT_abstract_origin, DW_FORM_ref4, DW_AT_ranges, DW_FORM_sec_offset,
        DW_AT_call_line, DW_FORM_data1, 0, 0,
    0, 0};
static const unsigned char info[INFO_SIZE + 1] = {
    U32(INFO_SIZE - 4), U16(4), U32(0), 4,
    1, 'a', '.', 'c', 0, U32(0), U32(0x1000), U32(0x40),
        2, 'l', 'e', 'a', 'f', 0,
        3,
            4, 'o', 'u', 't', 'e', 'r', 0, U32(0x1000), U32(0x40),
                5,
                    6, U32(LEAF), U32(0), 9,
    0, 0, 0, 0};
static const unsigned char ranges[] = {U32(4), U32(8), U32(0x10), U32(0x20), U32(0), U32(0), 0};
static const unsigned char line[] = {
    U32(48), U16(4), U32(27), 1, 1, 1, 0xfb, 14, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1,
    0, 'a', '.', 'c', 0, 0, 0, 0, 0,
    0, 5, DW_LNE_set_address, U32(0x1000), DW_LNS_advance_line, 6, DW_LNS_copy,
    DW_LNS_advance_pc, 0x40, 0, 1, DW_LNE_end_sequence, 0};
/* clang-format on */

static const dwarfline_query functions = {
    .attributes = {DW_AT_name, DW_AT_abstract_origin, DW_AT_call_line},
    .keep = {DW_TAG_subprogram, DW_TAG_inlined_subroutine},
    .with_ranges = 1,
};

static int open_on(const unsigned char *entries, dwarfline_dwarf **dwarf) {
    dwarfline_section sections[] = {{".debug_info", entries, INFO_SIZE},
                                    {".debug_abbrev", abbrev, sizeof abbrev - 1},
                                    {".debug_ranges", ranges, sizeof ranges - 1},
                                    {".debug_line", line, sizeof line - 1}};
    return dwarfline_open(sections, 4, 0, dwarf);
}

static void units_and_their_lines(dwarfline_dwarf *dwarf) {
    dwarfline_unit unit = {0};
    CHECK(dwarfline_unit_next(dwarf, &unit) == DWARFLINE_OK);
    CHECK(unit.id == 0 && unit.root == ROOT && unit.version == 4 && unit.address_size == 4);
    CHECK(dwarfline_unit_next(dwarf, &unit) == DWARFLINE_NONE && unit.root == ROOT);

    dwarfline_words rows;
    CHECK(dwarfline_unit_lines(dwarf, ROOT, &rows) == DWARFLINE_OK && rows.count == 12);
    CHECK(rows.data[0] == 0x1000 && rows.data[1] == 1 && rows.data[2] == 7 && rows.data[5] == DWARFLINE_ROW_STATEMENT);
    CHECK(rows.data[6] == 0x1040 && rows.data[11] & DWARFLINE_ROW_END_SEQUENCE);
}

static void the_entry_cursor(dwarfline_dwarf *dwarf) {
    dwarfline_entry entry;
    CHECK(dwarfline_entry_at(dwarf, ROOT, &entry) == DWARFLINE_OK && entry.tag == DW_TAG_compile_unit);
    CHECK(dwarfline_entry_child(dwarf, &entry) == DWARFLINE_OK && entry.id == LEAF && entry.depth == 1);
    CHECK(dwarfline_entry_child(dwarf, &entry) == DWARFLINE_NONE && entry.id == LEAF);
    CHECK(dwarfline_entry_sibling(dwarf, &entry) == DWARFLINE_OK && entry.id == SPACE && entry.depth == 1);
    CHECK(dwarfline_entry_sibling(dwarf, &entry) == DWARFLINE_NONE);
    CHECK(dwarfline_entry_child(dwarf, &entry) == DWARFLINE_OK && entry.id == OUTER && entry.depth == 2);

    dwarfline_words words;
    CHECK(dwarfline_entry_attributes(dwarf, OUTER, &words) == DWARFLINE_OK && words.count == 15);
    CHECK(words.data[0] == DW_AT_name && words.data[2] == DWARFLINE_STRING);
    CHECK(strcmp((const char *)words.data[3], "outer") == 0);
    CHECK(dwarfline_entry_ranges(dwarf, CALL, &words) == DWARFLINE_OK && words.count == 4);
    CHECK(memcmp(words.data, (uint64_t[]){0x1004, 0x1008, 0x1010, 0x1020}, 32) == 0);
}

static void entries_in_bulk(dwarfline_dwarf *dwarf) {
    enum { BARE = sizeof(dwarfline_record) / sizeof(uint64_t) + 3, ONE_RANGE = BARE + 2, TWO_RANGES = BARE + 4 };
    dwarfline_words words;
    CHECK(dwarfline_flatten(dwarf, ROOT, &functions, &words) == DWARFLINE_OK);
    CHECK(words.count == BARE + ONE_RANGE + TWO_RANGES && words.data[0] == LEAF);
    const dwarfline_record *outer = (const dwarfline_record *)(words.data + BARE);
    CHECK(outer->entry.id == OUTER && outer->entry.depth == 2 && outer->shallowest == 1 && outer->range_count == 1);
    const dwarfline_record *call = (const dwarfline_record *)(words.data + BARE + ONE_RANGE);
    CHECK(call->entry.tag == DW_TAG_inlined_subroutine && call->entry.depth == 4 && call->shallowest == 3);
    CHECK(call->kinds == ((1 + DWARFLINE_REFERENCE) << 4 | (1 + DWARFLINE_UNSIGNED) << 8));
    const uint64_t values_and_ranges[] = {0, LEAF, 9, 0x1004, 0x1008, 0x1010, 0x1020};
    CHECK(memcmp(call + 1, values_and_ranges, sizeof values_and_ranges) == 0);

    dwarfline_query narrow = functions;
    narrow.skip[0] = DW_TAG_lexical_block;
    CHECK(dwarfline_flatten(dwarf, ROOT, &narrow, &words) == DWARFLINE_OK && words.count == BARE + ONE_RANGE);
    narrow.code_tag = DW_TAG_subprogram;
    narrow.lowest_code = 1;
    CHECK(dwarfline_flatten(dwarf, ROOT, &narrow, &words) == DWARFLINE_OK && words.count == ONE_RANGE);

    CHECK(dwarfline_describe(dwarf, (uint64_t[]){9999, LEAF}, 2, &functions, &words) == DWARFLINE_OK);
    CHECK(words.count == 2 * BARE && words.data[2] == 0);
    CHECK(strcmp((const char *)words.data[2 * BARE - 3], "leaf") == 0);
}

static void *expect_no_error(void *unused) {
    CHECK(dwarfline_last_error()[0] == 0);
    return unused;
}

static void errors_belong_to_their_thread(dwarfline_dwarf *dwarf) {
    dwarfline_entry entry;
    CHECK(dwarfline_entry_at(dwarf, 0x999, &entry) == DWARFLINE_ERROR);
    pthread_t other;
    CHECK(pthread_create(&other, NULL, expect_no_error, NULL) == 0 && pthread_join(other, NULL) == 0);
    CHECK(strstr(dwarfline_last_error(), "0x999"));
}

/* The sanitizers are the judge here, with the count to show that the damage was noticed. */
static void every_damaged_byte_gives_a_result_or_an_error(void) {
    int errors = 0;
    for (size_t position = 0; position < INFO_SIZE; position++) {
        for (int value = 0; value < 256; value++) {
            unsigned char damaged[sizeof info];
            memcpy(damaged, info, sizeof info);
            damaged[position] = (unsigned char)value;
            dwarfline_dwarf *dwarf;
            dwarfline_words words;
            CHECK(open_on(damaged, &dwarf) == DWARFLINE_OK);
            errors += dwarfline_flatten(dwarf, ROOT, &functions, &words) == DWARFLINE_ERROR;
            dwarfline_close(dwarf);
        }
    }
    CHECK(errors > 0);
}

static void call_frames(void) {
    /* clang-format off */
    static const unsigned char frame[] = {
        U32(14), 0xff, 0xff, 0xff, 0xff, 1, 0, 1, 0x78, 16, DW_CFA_def_cfa, 7, 8, DW_CFA_same_value, 0,
        U32(25), U32(0), U32(0x1000), U32(0), U32(0x10), U32(0),
            DW_CFA_advance_loc | 1, DW_CFA_def_cfa_offset, 16, DW_CFA_offset | 1, 2,
        0};
    /* clang-format on */
    const dwarfline_section section = {".debug_frame", frame, sizeof frame - 1};
    dwarfline_dwarf *dwarf;
    dwarfline_words rules;
    CHECK(dwarfline_open(&section, 1, 0, &dwarf) == DWARFLINE_OK);
    CHECK(dwarfline_frame_rules(dwarf, EM_X86_64, 0x1001, 2, &rules) == DWARFLINE_OK && rules.count == 15);
    const uint64_t *word = rules.data;
    CHECK(word[0] == 1 && word[1] == DW_OP_bregx && word[2] == 7 && word[3] == 16);
    CHECK(word[5] == DWARFLINE_SAME_VALUE);
    CHECK(word[6] == 2 && word[7] == DW_OP_call_frame_cfa && word[11] == DW_OP_plus_uconst &&
          word[12] == -UINT64_C(16));
    CHECK(dwarfline_frame_rules(dwarf, EM_X86_64, 0x1010, 2, &rules) == DWARFLINE_ERROR);
    dwarfline_close(dwarf);
}

static void inflating(void) {
    /* One stored block that holds "abc", and its Adler-32. */
    const unsigned char stream[] = {0x78, 0x01, 1, 3, 0, 0xfc, 0xff, 'a', 'b', 'c', 0x02, 0x4d, 0x01, 0x27};
    const uint64_t size = 4 << 20;
    void *memory;
    CHECK(dwarfline_allocate(size, &memory) == DWARFLINE_OK);
    CHECK(dwarfline_inflate(stream, sizeof stream, memory, 3) == DWARFLINE_OK && strcmp(memory, "abc") == 0);
    CHECK(dwarfline_inflate(stream, sizeof stream, memory, 4) == DWARFLINE_ERROR);
    CHECK(dwarfline_inflate(stream, sizeof stream - 1, memory, 3) == DWARFLINE_ERROR);
    for (int only_zlib = 0; only_zlib <= 1; only_zlib++) {
        char out[5] = "";
        dwarfline_inflater *inflater, *copy;
        dwarfline_transfer transfer = {stream, sizeof stream, out, 1};
        CHECK(dwarfline_inflater_open(only_zlib, &inflater) == DWARFLINE_OK);
        CHECK(dwarfline_inflater_step(inflater, &transfer) == DWARFLINE_OK && strcmp(out, "a") == 0);
        CHECK(dwarfline_inflater_copy(inflater, &copy) == DWARFLINE_OK);
        dwarfline_inflater_close(inflater);
        transfer.out_size = 3;
        CHECK(dwarfline_inflater_step(copy, &transfer) == DWARFLINE_NONE && strcmp(out, "abc") == 0);
        dwarfline_inflater_close(copy);
    }
    dwarfline_free(memory, size);
}

static int demangles_to(const char *name, const char *expected) {
    char text[64];
    int length = dwarfline_demangle(name, text, sizeof text);
    return length == (int)strlen(expected) && memcmp(text, expected, (size_t)length) == 0;
}

static void demangling(void) {
    CHECK(demangles_to("_ZN2ns1fEi", "ns::f(int)"));
    CHECK(demangles_to("_ZN5meter5outer17h0123456789abcdefE", "meter::outer"));
    CHECK(demangles_to("_RNvC5meter5outer", "meter::outer"));
    CHECK(demangles_to("_ZNH4Self3getERKS_", "Self::get(this Self const&)"));
    CHECK(demangles_to("_D3std4workFiZv", "std.work(int)"));
    CHECK(demangles_to("f", ""));
    char small[4];
    CHECK(dwarfline_demangle_with(DWARFLINE_DEMANGLE_LLVM, "_ZN2ns1fEi", small, sizeof small) == DWARFLINE_ERROR);
    CHECK(dwarfline_demangle_with(DWARFLINE_DEMANGLE_RUST, "_ZN2ns1fEi", small, sizeof small) == 0);
    CHECK(dwarfline_demangle("_ZN2ns1fEi", small, sizeof small) == DWARFLINE_ERROR);
}

int main(void) {
    CHECK(dwarfline_abi_version() == DWARFLINE_ABI_VERSION);
    dwarfline_dwarf *dwarf;
    CHECK(open_on(info, &dwarf) == DWARFLINE_OK);
    units_and_their_lines(dwarf);
    the_entry_cursor(dwarf);
    entries_in_bulk(dwarf);
    errors_belong_to_their_thread(dwarf);
    dwarfline_close(dwarf);
    every_damaged_byte_gives_a_result_or_an_error();
    call_frames();
    inflating();
    demangling();
    printf("the shim works on libdw %s\n", dwarfline_libdw_version());
    return 0;
}
