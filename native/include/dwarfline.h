/*
 * The dwarfline shim: cursors over libdw for DWARF sections that are already in memory.
 *
 * Memory. The caller owns the sections. They are inflated and relocated, each is followed by at least one zero
 * byte, and they outlive every handle opened on them. The shim opens no file. Any number of handles may share them.
 *
 * Threads. A handle is used by one thread at a time. Functions that take no handle may be called from any thread.
 *
 * Errors. A function that returns int gives DWARFLINE_ERROR and leaves a message for dwarfline_last_error().
 * Results go to trailing out-parameters, which are unspecified after an error.
 *
 * Layout. Every struct is made of 64-bit words, so a foreign caller can pass an array of longs for any of them.
 */
#ifndef DWARFLINE_H
#define DWARFLINE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DWARFLINE_API __attribute__((visibility("default")))

/* Changes whenever a declaration in this header does. */
#define DWARFLINE_ABI_VERSION 2

enum {
    DWARFLINE_ERROR = -1,
    DWARFLINE_NONE = 0, /* there is no such thing; a cursor stays where it was */
    DWARFLINE_OK = 1
};

DWARFLINE_API int dwarfline_abi_version(void);

/* The version of the libdw in use, such as "0.188". */
DWARFLINE_API const char *dwarfline_libdw_version(void);

/* Why this thread's latest failed call failed. Valid until its next failure. */
DWARFLINE_API const char *dwarfline_last_error(void);

/* ---- Handles ---- */

typedef struct dwarfline_dwarf dwarfline_dwarf;

typedef struct {
    const char *name; /* as in an ELF file, such as ".debug_info" */
    const void *data;
    uint64_t size;
} dwarfline_section;

DWARFLINE_API int dwarfline_open(const dwarfline_section *sections, uint64_t count, int big_endian,
                                 dwarfline_dwarf **dwarf);
DWARFLINE_API void dwarfline_close(dwarfline_dwarf *dwarf);

/* Names the handle on the file that dwz moved shared entries to. Call it first, and close that handle last. */
DWARFLINE_API void dwarfline_set_supplement(dwarfline_dwarf *dwarf, dwarfline_dwarf *supplement);

/*
 * Says that the handle is on one split unit, and gives what its range lists need from the skeleton: its low_pc, and
 * for version 4 where the unit's lists start in .debug_ranges, which must be past its first two bytes.
 */
DWARFLINE_API void dwarfline_set_skeleton(dwarfline_dwarf *dwarf, uint64_t base_address, uint64_t ranges_base);

/* A result of variable length. It belongs to the handle, and is valid until the next call on that handle. */
typedef struct {
    const uint64_t *data;
    uint64_t count;
} dwarfline_words;

/*
 * Units and entries are named by ids: an offset in .debug_info, or in another section as these bits say.
 * An id means the same to every handle on the same sections.
 */
#define DWARFLINE_IN_TYPES (UINT64_C(1) << 62)      /* .debug_types */
#define DWARFLINE_IN_SUPPLEMENT (UINT64_C(1) << 61) /* the supplement's .debug_info */

/* ---- The unit cursor ---- */

typedef struct {
    uint64_t id;
    uint64_t next;         /* where the next unit starts */
    uint64_t root;         /* the id of its root entry */
    uint64_t version;      /* 2 to 5 */
    uint64_t address_size; /* in bytes */
} dwarfline_unit;

/* Moves to the next unit; a zeroed cursor moves to the first. */
DWARFLINE_API int dwarfline_unit_next(dwarfline_dwarf *dwarf, dwarfline_unit *unit);

enum { DWARFLINE_ROW_STATEMENT = 1, DWARFLINE_ROW_END_SEQUENCE = 2 };

/* libdw's line rows, by address, six words each: address, file number, line, column, discriminator, flags. */
DWARFLINE_API int dwarfline_unit_lines(dwarfline_dwarf *dwarf, uint64_t root, dwarfline_words *rows);

/* ---- The entry cursor ---- */

typedef struct {
    uint64_t id;
    uint64_t unit; /* the id of the unit that holds it */
    uint64_t tag;
    uint64_t depth; /* levels below the entry that the cursor was placed on */
} dwarfline_entry;

DWARFLINE_API int dwarfline_entry_at(dwarfline_dwarf *dwarf, uint64_t id, dwarfline_entry *entry);
DWARFLINE_API int dwarfline_entry_child(dwarfline_dwarf *dwarf, dwarfline_entry *entry);
DWARFLINE_API int dwarfline_entry_sibling(dwarfline_dwarf *dwarf, dwarfline_entry *entry);

/* The entry's address ranges, two words each: start and exclusive end. */
DWARFLINE_API int dwarfline_entry_ranges(dwarfline_dwarf *dwarf, uint64_t id, dwarfline_words *ranges);

/* The size in bytes of a variable's type; DWARFLINE_NONE if it is not known. */
DWARFLINE_API int dwarfline_entry_size(dwarfline_dwarf *dwarf, uint64_t id, uint64_t *size);

/* What the word that stands for an attribute's value holds. */
enum {
    DWARFLINE_UNREADABLE, /* nothing: the value is damaged, or is in a section that was not given */
    DWARFLINE_ADDRESS,
    DWARFLINE_UNSIGNED, /* a constant, or an offset or index into another section */
    DWARFLINE_SIGNED,
    DWARFLINE_FLAG,
    DWARFLINE_REFERENCE, /* an entry's id */
    DWARFLINE_STRING,    /* a pointer into the sections, to text that ends in a zero byte */
    DWARFLINE_BLOCK      /* a pointer into the sections */
};

/* The entry's own attributes, five words each: name, form, kind of value, value, length of a block. */
DWARFLINE_API int dwarfline_entry_attributes(dwarfline_dwarf *dwarf, uint64_t id, dwarfline_words *attributes);

/* ---- Entries in bulk ---- */

#define DWARFLINE_QUERY_LIST 16

/* What a bulk call reports. Each list ends at its first zero. */
typedef struct {
    uint64_t attributes[DWARFLINE_QUERY_LIST]; /* attributes to read */
    uint64_t keep[DWARFLINE_QUERY_LIST];       /* tags to report */
    uint64_t skip[DWARFLINE_QUERY_LIST];       /* tags whose children are not visited */
    uint64_t with_ranges;                      /* nonzero to report address ranges */
    uint64_t code_tag;                         /* a tag that is reported only where the entry states addresses */
    uint64_t lowest_code; /* if nonzero, that tag's children are visited only where it has code, and not below this */
} dwarfline_query;

/* Bulk results are records: this header, one word for each attribute of the query, then the ranges. */
typedef struct {
    dwarfline_entry entry;
    uint64_t kinds; /* four bits for each attribute of the query: 0 if absent, else 1 + its kind of value */
    uint64_t range_count;
    uint64_t shallowest; /* least depth passed since the previous record: no record that deep encloses this one */
} dwarfline_record;

/* Reports the entries below `id` that the query keeps, parents before their children. */
DWARFLINE_API int dwarfline_flatten(dwarfline_dwarf *dwarf, uint64_t id, const dwarfline_query *query,
                                    dwarfline_words *records);

/* Reports each of the given entries, whatever its tag. One that cannot be read is reported with tag 0. */
DWARFLINE_API int dwarfline_describe(dwarfline_dwarf *dwarf, const uint64_t *ids, uint64_t count,
                                     const dwarfline_query *query, dwarfline_words *records);

/* ---- Call frames ---- */

#define DWARFLINE_SAME_VALUE UINT64_MAX

/*
 * What .debug_frame says at an address: an expression for the frame's address (CFA), then a location for each of the
 * first registers. Each is a count of operations, and four words for each: opcode, two operands, offset. A count of 0
 * means undefined, and DWARFLINE_SAME_VALUE unchanged. `machine` is ELF's e_machine.
 * libdw allocates by register number and by remembered state with no limit, so the caller checks those first.
 */
DWARFLINE_API int dwarfline_frame_rules(dwarfline_dwarf *dwarf, int machine, uint64_t address, int register_count,
                                        dwarfline_words *rules);

/* ---- Memory for sections ---- */

/* Zeroed memory, in huge pages where the system allows. */
DWARFLINE_API int dwarfline_allocate(uint64_t size, void **memory);
DWARFLINE_API void dwarfline_free(void *memory, uint64_t size);

/* Asks the system for the memory's pages now, so that a thread that is filling it does not wait for each. */
DWARFLINE_API void dwarfline_populate(void *memory, uint64_t size);

/* Gives the system back the whole pages inside part of an allocation of 1 MiB or more. They then read as zeros. */
DWARFLINE_API void dwarfline_discard(void *memory, uint64_t size);

/* Inflates a zlib stream that must give exactly `out_size` bytes. */
DWARFLINE_API int dwarfline_inflate(const void *in, uint64_t in_size, void *out, uint64_t out_size);

/* ---- Inflating in steps ---- */

/* A position in a zlib stream, for one thread at a time. Any number may copy one that is not being stepped. */
typedef struct dwarfline_inflater dwarfline_inflater;

/* What is left of a step's input, and of the room for its output. Each is below 2 GiB. */
typedef struct {
    const void *in;
    uint64_t in_size;
    void *out;
    uint64_t out_size;
} dwarfline_transfer;

/* Uses ISA-L if libisal.so.2 can be loaded and `only_zlib` is 0. */
DWARFLINE_API int dwarfline_inflater_open(int only_zlib, dwarfline_inflater **inflater);
DWARFLINE_API int dwarfline_inflater_copy(dwarfline_inflater *inflater, dwarfline_inflater **copy);
DWARFLINE_API void dwarfline_inflater_close(dwarfline_inflater *inflater);

/* Runs until input or room is used up. DWARFLINE_NONE says that the stream has ended, and its checksum is right. */
DWARFLINE_API int dwarfline_inflater_step(dwarfline_inflater *inflater, dwarfline_transfer *transfer);

/* ---- Names ---- */

/*
 * Demangles a C++, Rust or D name. Returns the length written to `out`, without a terminator; 0 if the name is not
 * validly mangled; DWARFLINE_ERROR if it needs more than `capacity`.
 * A long or intricate name gets a thread of its own, and counts as invalid after a quarter of a second there.
 */
DWARFLINE_API int dwarfline_demangle(const char *name, char *out, int capacity);

enum {
    DWARFLINE_DEMANGLE_RUST = 1,
    DWARFLINE_DEMANGLE_GNU_V3 = 2,
    DWARFLINE_DEMANGLE_LLVM = 4, /* C++ in LLVM's spelling; all the others are libiberty's */
    DWARFLINE_DEMANGLE_DLANG = 8,
    DWARFLINE_DEMANGLE_JAVA = 16,
    DWARFLINE_DEMANGLE_GNAT = 32,
};

/* The same with a choice of demanglers, which are tried from the lowest bit up until one reads the name. */
DWARFLINE_API int dwarfline_demangle_with(int demanglers, const char *name, char *out, int capacity);

#ifdef __cplusplus
}
#endif

#endif
