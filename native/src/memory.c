/* Memory for sections, and inflating into it. */
#include "internal.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Below this, a mapping of its own would cost more than it saves. */
#define MAPPED_SIZE (UINT64_C(1) << 20)

int dwarfline_allocate(uint64_t size, void **memory) {
    if (size < MAPPED_SIZE) {
        *memory = calloc(1, size ? size : 1);
    } else {
        *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (*memory == MAP_FAILED)
            *memory = NULL;
        else /* Faulting small pages in takes longer than filling them. */
            madvise(*memory, size, MADV_HUGEPAGE);
    }
    return *memory ? DWARFLINE_OK : fail("cannot allocate %" PRIu64 " bytes", size);
}

void dwarfline_free(void *memory, uint64_t size) {
    if (size < MAPPED_SIZE)
        free(memory);
    else
        munmap(memory, size);
}

void dwarfline_populate(void *memory, uint64_t size) {
#ifdef MADV_POPULATE_WRITE
    if (size >= MAPPED_SIZE)
        madvise(memory, size, MADV_POPULATE_WRITE);
#else
    (void)memory, (void)size;
#endif
}

void dwarfline_discard(void *memory, uint64_t size) {
    uintptr_t mask = (uintptr_t)sysconf(_SC_PAGESIZE) - 1;
    uintptr_t start = ((uintptr_t)memory + mask) & ~mask, end = ((uintptr_t)memory + size) & ~mask;
    if (start < end) {
        /* One byte written later would otherwise bring a huge page back. */
        madvise((void *)start, end - start, MADV_NOHUGEPAGE);
        madvise((void *)start, end - start, MADV_DONTNEED);
    }
}

int dwarfline_inflate(const void *in, uint64_t in_size, void *out, uint64_t out_size) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        return fail("out of memory");
    enum libdeflate_result result = libdeflate_zlib_decompress(inflater, in, in_size, out, out_size, NULL);
    libdeflate_free_decompressor(inflater);
    if (result == LIBDEFLATE_SUCCESS)
        return DWARFLINE_OK;
    return fail(result == LIBDEFLATE_BAD_DATA ? "invalid zlib data" : "it does not inflate to its stated size");
}
