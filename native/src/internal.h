/* What the shim's source files share. None of it is exported. */
#ifndef DWARFLINE_INTERNAL_H
#define DWARFLINE_INTERNAL_H

#include "dwarfline.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

_Static_assert(sizeof(void *) == sizeof(uint64_t), "pointers travel as 64-bit words");

struct dwarfline_dwarf {
    void *image;
    Elf *elf;
    Dwarf *libdw;
    dwarfline_section info, types, rnglists;
    bool big_endian;
    dwarfline_dwarf *supplement;
    bool is_split;
    uint64_t base_address, ranges_base;
    uint64_t *words;
    size_t word_count, word_capacity;
    bool abandoned;
};

/* ---- error.c ---- */

/* Both set this thread's message and return DWARFLINE_ERROR. */
int fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
int fail_in_libdw(const char *what, uint64_t id);

/* ---- handle.c ---- */

extern _Thread_local jmp_buf out_of_memory;

/*
 * Starts every function that calls libdw, whose own answer to a failed allocation is to exit the process.
 * The jump may leave libdw half-way through an update, so the handle then serves only to be closed.
 */
#define ENTER(dwarf)                                                                                                   \
    do {                                                                                                               \
        if ((dwarf)->abandoned)                                                                                        \
            return fail("out of memory");                                                                              \
        if (setjmp(out_of_memory)) {                                                                                   \
            (dwarf)->abandoned = true;                                                                                 \
            return fail("out of memory");                                                                              \
        }                                                                                                              \
        (dwarf)->word_count = 0;                                                                                       \
    } while (0)

/* Adds room for `count` words to the handle's result, or fails with NULL. Earlier words may move. */
uint64_t *append_words(dwarfline_dwarf *dwarf, size_t count);
int publish_words(const dwarfline_dwarf *dwarf, dwarfline_words *result);

/* ---- entry.c ---- */

int find_entry(dwarfline_dwarf *dwarf, uint64_t id, Dwarf_Die *die);
uint64_t id_of(const dwarfline_dwarf *dwarf, const Dwarf_Die *die);
int place_cursor(const dwarfline_dwarf *dwarf, Dwarf_Die *die, uint64_t depth, dwarfline_entry *entry);
int append_ranges(dwarfline_dwarf *dwarf, Dwarf_Die *die);

/* ---- scratch.c ---- */

/* The memory of one run of a demangler, which jumps to `full` if it needs more. The owner frees `block`. */
typedef struct {
    char *block;
    size_t used, capacity;
    jmp_buf full;
} scratch;

/* Makes it this thread's. Its block is allocated on first need, unless it is reserved before. */
void use_scratch(scratch *memory);
void reserve_scratch(scratch *memory);

/* ---- attribute.c ---- */

uint64_t read_number(const dwarfline_dwarf *dwarf, const unsigned char *bytes, size_t size);

/* Returns the kind of value. `length` is set for a block alone. */
unsigned read_value(const dwarfline_dwarf *dwarf, Dwarf_Attribute *attribute, uint64_t *value, uint64_t *length);

#endif
