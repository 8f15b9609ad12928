package org.dwarfline.internal.index;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleConsumer;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.RadixSort;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.concurrent.Lazy;
import org.dwarfline.internal.concurrent.OrderedPipeline;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.index.BlockEncoder.Encoded;
import org.dwarfline.internal.io.ByteWriter;
import org.dwarfline.internal.object.Section;
import org.dwarfline.internal.query.Variables;
import org.dwarfline.internal.resolve.DwarfResolver;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/**
 * Makes an index by asking the look-up routine at every address where its answer can change. So the index cannot
 * disagree with the DWARF, and its bytes do not depend on the number of threads.
 */
public final class IndexWriter {
    /** The misses that better information could cure. */
    private static final Set<Miss.Reason> CURABLE = Set.of(
            Miss.Reason.NO_DEBUG_FILE,
            Miss.Reason.BUILD_ID_DIFFERS,
            Miss.Reason.NATIVE_ABSENT,
            Miss.Reason.DAMAGED_UNIT);

    private static final long MIN_SHARE_SIZE = 1 << 17;
    private static final int MAX_SHARES_OF_SECTION = 256;
    private static final int PER_BLOB = 256;

    private final DwarfResolver resolver;
    private final Lazy<Variables> variables;
    private final Interner<Text> paths = new Interner<>();
    private final Interner<Subprogram> subprograms = new Interner<>();
    private final Interner<Note> notes = new Interner<>();
    private final LongList blockStarts = new LongList();
    private final List<byte[]> blocks = new ArrayList<>();
    private final List<byte[]> symbolBlobs = new ArrayList<>();
    private long written;

    /** Does the slow part, in parallel. {@code progress} hears the part done, from 0 to 1, on any thread. */
    public IndexWriter(DwarfResolver resolver, DoubleConsumer progress) throws IOException {
        this.resolver = resolver;
        long[] cuts = cuts();
        variables = resolver.readAllUnits(done -> progress.accept(done / 2));
        Parallel.forEach(2, job -> {
            if (job == 0) {
                encodeBlocks(cuts, progress);
            } else {
                symbolBlobs.addAll(symbolBlobs());
                variables.get();
            }
        });
    }

    /** Shares are encoded side by side, and join the pools in their order. */
    private void encodeBlocks(long[] cuts, DoubleConsumer progress) throws IOException {
        AtomicInteger next = new AtomicInteger();
        OrderedPipeline.run(() -> new OrderedPipeline.Runner() {
            private int share;
            private List<Encoded> encoded = List.of();

            @Override
            public boolean read() {
                share = next.getAndIncrement();
                return share + 1 < cuts.length;
            }

            @Override
            public void work() {
                encoded = ShareEncoder.encode(resolver, cuts[share], cuts[share + 1]);
            }

            @Override
            public void write() {
                encoded.forEach(IndexWriter.this::addBlock);
                progress.accept(0.5 + 0.5 * (share + 1) / (cuts.length - 1));
            }
        });
    }

    /** Cuts all addresses into shares for threads. The first cut is 0, and so is the last, which stands for the end. */
    private long[] cuts() {
        LongList candidates = LongList.of(0);
        for (Section section : resolver.outline().sections()) {
            long step = Math.max(MIN_SHARE_SIZE, Long.divideUnsigned(section.size(), MAX_SHARES_OF_SECTION));
            for (int i = 1;
                    section.isCode() && i < MAX_SHARES_OF_SECTION && Unsigned.less(i * step, section.size());
                    i++) {
                candidates.add(section.address() + i * step);
            }
        }
        LongList cuts = new LongList();
        for (int index : RadixSort.order(candidates)) {
            if (cuts.size() == 0 || cuts.get(cuts.size() - 1) != candidates.get(index)) {
                cuts.add(candidates.get(index));
            }
        }
        cuts.add(0);
        return cuts.toArray();
    }

    private void addBlock(Encoded block) {
        ByteWriter out = new ByteWriter();
        writeNumbers(out, block.paths(), paths);
        writeNumbers(out, block.subprograms(), subprograms);
        writeNumbers(out, block.notes(), notes);
        blockStarts.add(block.start());
        blocks.add(out.bytes(block.body()).toArray());
    }

    private static <T> void writeNumbers(ByteWriter out, List<T> values, Interner<T> pool) {
        out.uleb(values.size());
        int previous = 0;
        for (T value : values) {
            int number = pool.numberOf(value);
            out.sleb(number - previous);
            previous = number;
        }
    }

    /** What the index lacks that a later one might have; null if it is complete. */
    public @Nullable Miss lack() {
        for (Note note : notes.values()) {
            Miss miss = note.miss();
            if (miss != null && CURABLE.contains(miss.reason())) {
                return miss;
            }
        }
        return null;
    }

    @Nullable
    String buildId() {
        return resolver.outline().buildId();
    }

    /** Call it once. */
    public void writeTo(OutputStream out) throws IOException {
        write(out, Container.prefix());
        LongList variableStarts = new LongList();
        List<byte[]> variableBlobs = variableBlobs(variableStarts);
        List<byte[]> functionPages = Pool.paginate(
                subprograms.values(), (record, each) -> Codec.writeSubprogram(record, each, paths::numberOf));

        ByteWriter header = new ByteWriter().u8(lack() == null ? 1 : 0);
        Codec.writeOutline(header, resolver.outline());
        writeBlobs(out, header, Pool.paginate(paths.values(), Codec::writeText), new LongList());
        writeBlobs(out, header, functionPages, new LongList());
        writeBlobs(out, header, Pool.paginate(notes.values(), Codec::writeNote), new LongList());
        writeBlobs(out, header, blocks, blockStarts);
        writeBlobs(out, header, variableBlobs, variableStarts);
        writeBlobs(out, header, symbolBlobs, new LongList());
        out.write(write(out, header.toArray()).writeTo(new ByteWriter()).toArray());
    }

    private List<byte[]> variableBlobs(LongList starts) {
        Variables arranged = variables.get();

        List<byte[]> blobs = new ArrayList<>();
        long address = 0;
        do {
            starts.add(address);
            ByteWriter blob = new ByteWriter();
            int count = 0;
            long previous = address;
            do {
                Codec.writeVariable(blob.uleb(address - previous), arranged.at(address), address, paths::numberOf);
                previous = address;
                address = arranged.nextChange(address);
            } while (address != 0 && ++count < PER_BLOB);
            blobs.add(blob.toArray());
        } while (address != 0);
        return blobs;
    }

    private List<byte[]> symbolBlobs() {
        Map<String, List<AddressRange>> symbols = resolver.symbolsByName();
        List<ByteWriter> buckets = new ArrayList<>();
        while (buckets.size() <= symbols.size() / PER_BLOB) {
            buckets.add(new ByteWriter());
        }
        symbols.forEach((name, extents) -> {
            ByteWriter bucket = buckets.get(Codec.bucketOf(name, buckets.size()));
            Codec.writeString(bucket, name);
            bucket.uleb(extents.size());
            extents.forEach(extent -> bucket.sleb(extent.start()).uleb(extent.end() - extent.start()));
        });
        return buckets.stream().map(ByteWriter::toArray).toList();
    }

    /** Blobs that are found by number have no keys, and get zeros. */
    private void writeBlobs(OutputStream out, ByteWriter header, List<byte[]> blobs, LongList keys) throws IOException {
        header.uleb(blobs.size());
        for (int i = 0; i < blobs.size(); i++) {
            header.unsigned(i < keys.size() ? keys.get(i) : 0, Long.BYTES);
        }
        for (byte[] blob : blobs) {
            write(out, blob).writeTo(header);
        }
    }

    private Container.Pointer write(OutputStream out, byte[] blob) throws IOException {
        out.write(blob);
        written += blob.length;
        return new Container.Pointer(written - blob.length, blob.length, Container.crc(blob));
    }
}
