/*
 * All that the demanglers get in place of the allocator and the C++ runtime; scratch.syms has the renaming. Memory
 * comes from one block of bounded size and takes no lock, so a demangler can be stopped anywhere and leaks nothing.
 */
#include "internal.h"

#include <stdlib.h>
#include <string.h>
#include <unwind.h>

#define SAME_AS(function) __attribute__((alias(#function)))

/* Each allocation has its size in a header, which keeps it aligned too. */
enum { HEADER = sizeof(max_align_t) };

static _Thread_local scratch *current;

void use_scratch(scratch *memory) {
    current = memory;
}

void reserve_scratch(scratch *memory) {
    if (!memory->block && !(memory->block = malloc(memory->capacity)))
        longjmp(memory->full, 1);
}

void *scratch_malloc(size_t size) {
    scratch *memory = current;
    reserve_scratch(memory);
    if (size > memory->capacity || size + 2 * HEADER > memory->capacity - memory->used)
        longjmp(memory->full, 1);
    char *header = memory->block + memory->used;
    memory->used += (size / HEADER + 2) * HEADER;
    memcpy(header, &size, sizeof size);
    return header + HEADER;
}

void *scratch_realloc(void *old, size_t size) {
    void *new = scratch_malloc(size);
    if (old) {
        size_t old_size;
        memcpy(&old_size, (char *)old - HEADER, sizeof old_size);
        memcpy(new, old, old_size < size ? old_size : size);
    }
    return new;
}

char *scratch_xstrdup(const char *text) {
    return strcpy(scratch_malloc(strlen(text) + 1), text);
}

void scratch_free(void *unused) {
    (void)unused;
}

void *scratch_xmalloc(size_t size) SAME_AS(scratch_malloc);
void *scratch_xrealloc(void *old, size_t size) SAME_AS(scratch_realloc);
void scratch_delete(void *unused) SAME_AS(scratch_free);
void scratch_sized_delete(void *unused) SAME_AS(scratch_free);

/* A failed assertion gives up the name, and not the process. */
_Noreturn void scratch_abort(void) {
    longjmp(current->full, 1);
}

_Noreturn void scratch_abort_message(void) SAME_AS(scratch_abort);
_Noreturn void scratch_new_abort_message(void) SAME_AS(scratch_abort);
_Noreturn void scratch_terminate(void) SAME_AS(scratch_abort);
_Noreturn void scratch_begin_catch(void) SAME_AS(scratch_abort);
_Noreturn void scratch_resume(void) SAME_AS(scratch_abort);

/* Nothing throws, so only a cancelled thread unwinds, and it has nothing to destroy. */
_Unwind_Reason_Code scratch_personality(void) {
    return _URC_CONTINUE_UNWIND;
}

/* The type information of LLVM's classes points into these, and nothing reads it. */
const void *const scratch_class_info[3];
const void *const scratch_subclass_info[3];
