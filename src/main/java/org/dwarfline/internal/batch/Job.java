package org.dwarfline.internal.batch;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.concurrent.OrderedPipeline;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.model.MemoryUse;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.RuntimeResolution;
import org.jspecify.annotations.Nullable;

/**
 * Takes a chunk of records at a time: parses them, answers them module by module, and writes them in their order, each
 * step on all processors.
 */
public final class Job {

    private static final int CHUNK_BYTES = 1 << 21;
    private static final int MAX_CHUNK_BYTES = 48 << 20;
    /** Of the heap, for a chunk's input. Its records and answers take several times as much. */
    private static final int HEAP_SHARE = 40;

    private static final int SLICE_LINES = 256;

    /** A chunk that names more modules is answered in several waves, so that those evicted can be collected in between. */
    private static final int WAVE_MODULES = 2048;

    private final Symbolizer symbolizer;
    private final Chunk chunk;

    private final int radix;
    private final JobModules modules;
    public final Counts counts;
    private @Nullable Request[] requests = {};
    private long evictionsCollected;

    /**
     * Reads the start of the input.
     *
     * @param radix of addresses in strings that have no "0x": 10, 16, or 0 if it is not known
     * @param problems hears of each module that is missing, and of the first bad record
     */
    public Job(Symbolizer symbolizer, InputStream in, int radix, Consumer<String> problems) throws IOException {
        this.symbolizer = symbolizer;
        this.radix = radix;
        counts = new Counts(problems);
        chunk = new Chunk(in);
        modules = new JobModules(symbolizer);
    }

    /** Closes neither stream. */
    public void run(OutputStream out, Consumer<Counts> progress) throws IOException {
        for (int size = CHUNK_BYTES; chunk.next(size, size > CHUNK_BYTES); size = nextSize()) {
            parse();
            answer();
            write(out);
            modules.trim();
            progress.accept(counts);
            if (size > CHUNK_BYTES) {
                // A client that sends a record at a time must not wait for a collection after each.
                collectAfter(sliceCount() > 1 ? 0 : 1);
            }
        }
    }

    /** Evicted tables are old garbage, which would otherwise pile up until the heap is full. */
    private void collectAfter(int evictions) {
        long sofar = symbolizer.memoryUse().evictions();
        if (sofar - evictionsCollected >= evictions) {
            evictionsCollected = sofar;
            System.gc();
        }
    }

    /** Once binaries are being evicted, every chunk has to read them again: the larger they are, the fewer chunks. */
    private int nextSize() {
        MemoryUse use = symbolizer.memoryUse();
        long largest = Math.min(MAX_CHUNK_BYTES, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
        return (int) Math.max(CHUNK_BYTES, use.evictions() == 0 ? 0 : Math.min(largest, use.peak() / 3));
    }

    private int sliceCount() {
        return (chunk.lineCount() + SLICE_LINES - 1) / SLICE_LINES;
    }

    private int sliceEnd(int slice) {
        return Math.min(chunk.lineCount(), (slice + 1) * SLICE_LINES);
    }

    private void parse() {
        requests = new Request[chunk.lineCount()];
        Parallel.forEach(sliceCount(), slice -> {
            RequestParser parser = new RequestParser(modules, radix);
            for (int line = slice * SLICE_LINES; line < sliceEnd(slice); line++) {
                requests[line] = chunk.isCutShort(line)
                        ? Request.tooLong(chunk.start(line), chunk.end(line))
                        : parser.parse(chunk.bytes(), chunk.start(line), chunk.end(line));
            }
        });
    }

    private void answer() {
        int count = 1 + modules.count() / WAVE_MODULES;
        if (count == 1) {
            answer(requests);
            return;
        }
        Map<Integer, List<Request>> waves = Arrays.stream(requests)
                .filter(Objects::nonNull)
                .collect(Collectors.groupingBy(request -> Math.floorMod(request.module.hashCode(), count)));
        for (List<Request> wave : waves.values()) {
            answer(wave.toArray(Request[]::new));
            collectAfter(WAVE_MODULES / 2);
        }
    }

    private static void answer(@Nullable Request[] requests) {
        List<ModuleAddress> addresses = new ArrayList<>(requests.length);
        for (Request request : requests) {
            addresses.addAll(request == null ? List.of() : request.addresses);
        }
        List<RuntimeResolution> results = ModuleAddress.resolveAll(addresses);
        int next = 0;
        for (Request request : requests) {
            if (request != null) {
                request.results = request.addresses.size() == 1
                        ? List.of(results.get(next))
                        : results.subList(next, next + request.addresses.size());
                next += request.addresses.size();
            }
        }
    }

    private void write(OutputStream out) throws IOException {
        AtomicInteger nextSlice = new AtomicInteger();
        OrderedPipeline.run(() -> new OrderedPipeline.Runner() {
            private final RecordWriter writer = new RecordWriter();
            private int slice;

            @Override
            public boolean read() {
                slice = nextSlice.getAndIncrement();
                return slice < sliceCount();
            }

            @Override
            public void work() {
                for (int line = slice * SLICE_LINES; line < sliceEnd(slice); line++) {
                    if (requests[line] instanceof Request request) {
                        writer.write(request, chunk.bytes(), chunk.number(line));
                    }
                }
            }

            @Override
            public void write() throws IOException {
                writer.out.drainTo(out);
                for (int line = slice * SLICE_LINES; line < sliceEnd(slice); line++) {
                    if (requests[line] instanceof Request request) {
                        counts.count(request, chunk.number(line));
                    }
                    requests[line] = null;
                }
            }
        });
    }
}
