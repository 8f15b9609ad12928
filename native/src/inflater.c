/* Inflates a zlib stream in steps: with ISA-L if the system has it, which is twice as fast, and else with zlib. */
#include "internal.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#if __has_include(<isa-l/igzip_lib.h>)
#include <isa-l/igzip_lib.h>
#define KNOWS_ISAL
#endif

struct dwarfline_inflater {
    z_stream zlib;
    struct inflate_state *isal; /* NULL if zlib does the work */
};

#ifdef KNOWS_ISAL

static __typeof__(isal_inflate_init) *isal_start;
static __typeof__(isal_inflate) *isal_run;

/* Debian has no static ISA-L, and linking the shared one would keep the shim from loading without it. */
static void find_isal(void) {
    void *library = dlopen("libisal.so.2", RTLD_NOW | RTLD_LOCAL);
    if (library) {
        *(void **)&isal_start = dlsym(library, "isal_inflate_init");
        *(void **)&isal_run = dlsym(library, "isal_inflate");
    }
}

static struct inflate_state *open_isal(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_isal);
    struct inflate_state *state = isal_start && isal_run ? calloc(1, sizeof *state) : NULL;
    if (state) {
        isal_start(state);
        state->crc_flag = ISAL_ZLIB;
    }
    return state;
}

/* The state ends in a buffer that is half empty, and pages that are never written cost nothing. */
static struct inflate_state *copy_isal(const struct inflate_state *state) {
    struct inflate_state *copy = malloc(sizeof *copy);
    size_t used = offsetof(struct inflate_state, tmp_out_buffer) + (size_t)state->tmp_out_valid;
    return copy ? memcpy(copy, state, used) : NULL;
}

static int step_isal(struct inflate_state *state, dwarfline_transfer *transfer) {
    state->next_in = (uint8_t *)transfer->in;
    state->avail_in = (uint32_t)transfer->in_size;
    state->next_out = transfer->out;
    state->avail_out = (uint32_t)transfer->out_size;
    int status = isal_run(state);
    *transfer = (dwarfline_transfer){state->next_in, state->avail_in, state->next_out, state->avail_out};
    if (status < 0 || status == ISAL_NEED_DICT)
        return fail("invalid zlib data");
    return state->block_state == ISAL_BLOCK_FINISH ? DWARFLINE_NONE : DWARFLINE_OK;
}

#else
#define open_isal() NULL
#define copy_isal(state) NULL
#define step_isal(state, transfer) DWARFLINE_ERROR
#endif

static int step_zlib(z_stream *stream, dwarfline_transfer *transfer) {
    stream->next_in = (Bytef *)transfer->in;
    stream->avail_in = (uInt)transfer->in_size;
    stream->next_out = transfer->out;
    stream->avail_out = (uInt)transfer->out_size;
    int status = inflate(stream, Z_NO_FLUSH);
    *transfer = (dwarfline_transfer){stream->next_in, stream->avail_in, stream->next_out, stream->avail_out};
    if (status != Z_OK && status != Z_BUF_ERROR && status != Z_STREAM_END)
        return fail(status == Z_MEM_ERROR ? "out of memory" : "invalid zlib data");
    return status == Z_STREAM_END ? DWARFLINE_NONE : DWARFLINE_OK;
}

static int publish(dwarfline_inflater *inflater, bool is_ready, dwarfline_inflater **result) {
    if (!is_ready) {
        free(inflater);
        return fail("out of memory");
    }
    *result = inflater;
    return DWARFLINE_OK;
}

int dwarfline_inflater_open(int only_zlib, dwarfline_inflater **result) {
    dwarfline_inflater *inflater = calloc(1, sizeof *inflater);
    if (inflater && !only_zlib)
        inflater->isal = open_isal();
    return publish(inflater, inflater && (inflater->isal || inflateInit(&inflater->zlib) == Z_OK), result);
}

int dwarfline_inflater_copy(dwarfline_inflater *inflater, dwarfline_inflater **result) {
    dwarfline_inflater *copy = calloc(1, sizeof *copy);
    if (copy && inflater->isal)
        copy->isal = copy_isal(inflater->isal);
    return publish(copy, copy && (inflater->isal ? !!copy->isal : inflateCopy(&copy->zlib, &inflater->zlib) == Z_OK),
                   result);
}

int dwarfline_inflater_step(dwarfline_inflater *inflater, dwarfline_transfer *transfer) {
    if (transfer->in_size > INT32_MAX || transfer->out_size > INT32_MAX)
        return fail("a step is limited to %d bytes", INT32_MAX);
    return inflater->isal ? step_isal(inflater->isal, transfer) : step_zlib(&inflater->zlib, transfer);
}

void dwarfline_inflater_close(dwarfline_inflater *inflater) {
    if (!inflater)
        return;
    if (!inflater->isal)
        inflateEnd(&inflater->zlib);
    free(inflater->isal);
    free(inflater);
}
