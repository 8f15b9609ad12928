/* Opens libdw on sections in memory, and keeps each handle's result buffer. */
#include "internal.h"

#include <elfutils/libdwfl.h>
#include <endian.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SECTIONS = 32, MAX_NAME = 32, FIRST_SECTION = 2 };

/* 1 GiB. Entries can share one range list, so a small damaged unit could otherwise ask for any amount. */
#define MAX_WORDS ((size_t)1 << 27)

/* An ELF file that names the sections and holds none of their bytes. */
typedef struct {
    Elf64_Ehdr header;
    Elf64_Shdr sections[FIRST_SECTION + MAX_SECTIONS];
    char names[FIRST_SECTION + MAX_SECTIONS][MAX_NAME];
} elf_image;

_Thread_local jmp_buf out_of_memory;

/* libelf and libdw set up process-wide state on first use, unguarded. */
static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;

int dwarfline_abi_version(void) {
    return DWARFLINE_ABI_VERSION;
}

const char *dwarfline_libdw_version(void) {
    return dwfl_version(NULL);
}

static __attribute__((noreturn)) void leave_libdw(void) {
    longjmp(out_of_memory, 1);
}

static void write_image(elf_image *image, const dwarfline_section *sections, size_t count, bool big) {
#define IN_ORDER(bits, value) (big ? htobe##bits(value) : htole##bits(value))
    image->header = (Elf64_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, big ? ELFDATA2MSB : ELFDATA2LSB, EV_CURRENT},
        .e_type = IN_ORDER(16, ET_DYN),
        .e_version = IN_ORDER(32, EV_CURRENT),
        .e_shoff = IN_ORDER(64, offsetof(elf_image, sections)),
        .e_ehsize = IN_ORDER(16, sizeof(Elf64_Ehdr)),
        .e_shentsize = IN_ORDER(16, sizeof(Elf64_Shdr)),
        .e_shnum = IN_ORDER(16, (uint16_t)(FIRST_SECTION + count)),
        .e_shstrndx = IN_ORDER(16, 1),
    };
    for (size_t i = 1; i < FIRST_SECTION + count; i++) {
        image->sections[i] = (Elf64_Shdr){
            .sh_name = IN_ORDER(32, (uint32_t)(i * MAX_NAME)),
            .sh_type = IN_ORDER(32, i < FIRST_SECTION ? SHT_STRTAB : SHT_PROGBITS),
            .sh_offset = IN_ORDER(64, offsetof(elf_image, names)),
            .sh_size = IN_ORDER(64, sizeof image->names),
        };
        if (i >= FIRST_SECTION)
            strncpy(image->names[i], sections[i - FIRST_SECTION].name, MAX_NAME - 1);
    }
#undef IN_ORDER
}

/* Older libdw reads a section through elf_getdata and newer through elf_rawdata, so both are pointed at it. */
static bool attach(Elf_Scn *scn, const dwarfline_section *section) {
    Elf_Data *raw = elf_rawdata(scn, NULL);
    Elf_Data *converted = elf_getdata(scn, NULL);
    if (!raw || !converted)
        return false;
    raw->d_buf = converted->d_buf = (void *)section->data;
    raw->d_size = converted->d_size = section->size;
    return true;
}

static bool is_named(const dwarfline_section *section, const char *prefix) {
    return strncmp(section->name, prefix, strlen(prefix)) == 0;
}

static int begin(dwarfline_dwarf *dwarf, const dwarfline_section *sections, size_t count) {
    elf_version(EV_CURRENT);
    dwarf->elf = elf_memory(dwarf->image, sizeof(elf_image));
    for (size_t i = 0; i < count; i++) {
        if (!attach(elf_getscn(dwarf->elf, FIRST_SECTION + i), &sections[i]))
            return fail("libelf refuses %s: %s", sections[i].name, elf_errmsg(-1));
        if (is_named(&sections[i], ".debug_info"))
            dwarf->info = sections[i];
        if (is_named(&sections[i], ".debug_types"))
            dwarf->types = sections[i];
        if (is_named(&sections[i], ".debug_rnglists"))
            dwarf->rnglists = sections[i];
    }
    dwarf->libdw = dwarf_begin_elf(dwarf->elf, DWARF_C_READ, NULL);
    if (!dwarf->libdw)
        return fail("%s", dwarf_errmsg(-1));
    dwarf_new_oom_handler(dwarf->libdw, leave_libdw);
    return DWARFLINE_OK;
}

int dwarfline_open(const dwarfline_section *sections, uint64_t count, int big_endian, dwarfline_dwarf **result) {
    if (count > MAX_SECTIONS)
        return fail("more than %d sections", MAX_SECTIONS);
    dwarfline_dwarf *dwarf = calloc(1, sizeof *dwarf);
    if (!dwarf || !(dwarf->image = calloc(1, sizeof(elf_image)))) {
        free(dwarf);
        return fail("out of memory");
    }
    dwarf->big_endian = big_endian;
    write_image(dwarf->image, sections, count, big_endian);
    pthread_mutex_lock(&opening);
    int status = begin(dwarf, sections, count);
    pthread_mutex_unlock(&opening);
    if (status == DWARFLINE_OK)
        *result = dwarf;
    else
        dwarfline_close(dwarf);
    return status;
}

void dwarfline_close(dwarfline_dwarf *dwarf) {
    if (!dwarf)
        return;
    dwarf_end(dwarf->libdw);
    elf_end(dwarf->elf);
    free(dwarf->image);
    free(dwarf->words);
    free(dwarf);
}

void dwarfline_set_supplement(dwarfline_dwarf *dwarf, dwarfline_dwarf *supplement) {
    dwarf->supplement = supplement;
    dwarf_setalt(dwarf->libdw, supplement->libdw);
}

void dwarfline_set_skeleton(dwarfline_dwarf *dwarf, uint64_t base_address, uint64_t ranges_base) {
    dwarf->is_split = true;
    dwarf->base_address = base_address;
    dwarf->ranges_base = ranges_base;
}

static bool grow_words(dwarfline_dwarf *dwarf, size_t needed) {
    if (needed > MAX_WORDS) {
        fail("the result exceeds the limit of %zu bytes", MAX_WORDS * sizeof(uint64_t));
        return false;
    }
    uint64_t *grown = realloc(dwarf->words, 2 * needed * sizeof(uint64_t));
    if (!grown) {
        fail("out of memory");
        return false;
    }
    dwarf->words = grown;
    dwarf->word_capacity = 2 * needed;
    return true;
}

uint64_t *append_words(dwarfline_dwarf *dwarf, size_t count) {
    size_t start = dwarf->word_count;
    if (start + count > dwarf->word_capacity && !grow_words(dwarf, start + count))
        return NULL;
    dwarf->word_count += count;
    return dwarf->words + start;
}

int publish_words(const dwarfline_dwarf *dwarf, dwarfline_words *result) {
    *result = (dwarfline_words){dwarf->words, dwarf->word_count};
    return DWARFLINE_OK;
}
