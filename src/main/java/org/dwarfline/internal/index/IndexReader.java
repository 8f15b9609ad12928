package org.dwarfline.internal.index;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.lang3.function.FailableFunction;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.SortedAddresses;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.Outline;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.dwarfline.model.Variable;
import org.jspecify.annotations.Nullable;

/**
 * An open index. It reads and checks each part when a query first needs it, so a query throws if the file is damaged or
 * has been changed in place. Safe for any number of threads.
 */
public final class IndexReader implements Closeable {
    private record VariableRun(SortedAddresses starts, List<@Nullable Variable> variables) {}

    /** Stands for the open file too, so that a budget also bounds descriptors. */
    private static final int EMPTY_SIZE = 1 << 17;
    /** How much larger a part is when decoded, as measured on real files. */
    private static final int GROWTH = 6;

    private final AtomicLong footprint = new AtomicLong(EMPTY_SIZE);
    private final ByteSource source;
    private final String name;
    private final boolean complete;
    private final Outline outline;
    private final List<Blobs<?>> allBlobs;
    private final Blobs<Block> blocks;
    private final Blobs<VariableRun> variables;
    private final Blobs<Map<String, List<AddressRange>>> symbols;

    public static boolean isIndex(ByteSource source) throws IOException {
        return Container.isIndex(source);
    }

    /** Takes ownership of the source, if it succeeds. */
    public IndexReader(ByteSource source, String name, boolean demangles) throws IOException {
        this.source = source;
        this.name = name;
        byte[] header = Container.readHeader(source);
        ByteReader in = Container.reader(header);
        footprint.addAndGet(2L * header.length);
        FailableFunction<Container.Pointer, byte[], IOException> store = pointer -> {
            byte[] blob = Container.read(source, pointer);
            footprint.addAndGet((long) GROWTH * blob.length);
            return blob;
        };
        complete = in.u8() == 1;
        outline = Codec.readOutline(in);
        Pool<Text> paths = new Pool<>(store, header, in, record -> Text.of(Codec.readBytes(record)));
        Pool<Subprogram> subprograms =
                new Pool<>(store, header, in, record -> Codec.readSubprogram(record, paths, demangles));
        Pool<Note> notes = new Pool<>(store, header, in, Codec::readNote);
        blocks = new Blobs<>(
                store, header, in, (blob, key) -> new Block(Container.reader(blob), key, paths, subprograms, notes));
        variables = new Blobs<>(
                store, header, in, (blob, key) -> readVariables(Container.reader(blob), key, paths, demangles));
        symbols = new Blobs<>(store, header, in, (blob, _) -> readSymbols(Container.reader(blob)));
        allBlobs = List.of(paths.pages, subprograms.pages, notes.pages, blocks, variables, symbols);
    }

    /** Reads the whole file, and throws if any of it is damaged. */
    void verify() throws IOException {
        for (Blobs<?> blobs : allBlobs) {
            blobs.verify();
        }
    }

    private static VariableRun readVariables(ByteReader in, long key, Pool<Text> paths, boolean demangles)
            throws IOException {
        LongList starts = new LongList();
        List<@Nullable Variable> variables = new ArrayList<>();
        for (long address = key; in.remaining() > 0; ) {
            address += in.uleb();
            starts.add(address);
            variables.add(Codec.readVariable(in, address, paths, demangles));
        }
        return new VariableRun(new SortedAddresses(starts), variables);
    }

    private static Map<String, List<AddressRange>> readSymbols(ByteReader in) throws FormatException {
        Map<String, List<AddressRange>> symbols = new HashMap<>();
        while (in.remaining() > 0) {
            List<AddressRange> extents = symbols.computeIfAbsent(in.string(), _ -> new ArrayList<>());
            for (int left = Codec.count(in); left > 0; left--) {
                long start = in.sleb();
                extents.add(new AddressRange(start, start + in.uleb()));
            }
        }
        return symbols;
    }

    long footprint() {
        return footprint.get();
    }

    public String name() {
        return name;
    }

    /** False if it was made from less than the binary's whole debug information. */
    public boolean isComplete() {
        return complete;
    }

    public Outline outline() {
        return outline;
    }

    Resolution resolve(long address) throws IOException {
        return blocks.floor(address).resolve(address);
    }

    @Nullable
    SourceLocation locate(long address) throws IOException {
        return blocks.floor(address).locate(address);
    }

    @Nullable
    Variable variableAt(long address) throws IOException {
        VariableRun run = variables.floor(address);
        int index = run.starts().floor(address);
        return index < 0 ? null : run.variables().get(index);
    }

    List<AddressRange> symbolsNamed(String symbol) throws IOException {
        return symbols.get(Codec.bucketOf(symbol, Math.max(1, symbols.size()))).getOrDefault(symbol, List.of());
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
