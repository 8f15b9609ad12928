package org.dwarfline.internal.object;

import java.io.IOException;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.dwarfline.internal.collect.IntList;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.SortedAddresses;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ExpansionLimit;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/**
 * The table from which Go's runtime prints stack traces: each function's name, lines and inlined calls. Stripping leaves
 * it in place. Safe for any number of threads.
 */
public final class GoTable implements SymbolSource {
    public static final String NAME = "Go's function table";

    private static final int PCDATA_INLINE_INDEX = 2;
    private static final int FUNCDATA_INLINE_TREE = 3;
    private static final long ABSENT = 0xffffffffL;
    private static final int STEP_SIZE = 8;

    /** A value for each stretch of a function's code. Stretches are given by their ends, as offsets from the entry. */
    public record Steps(IntList ends, IntList values) {
        /** -1 past the last stretch. */
        public int valueAt(int offset) {
            int step = stepAt(offset);
            return step < values.size() ? values.get(step) : -1;
        }

        /** Where the value may next change; {@link Integer#MAX_VALUE} past the last stretch. */
        public int nextChange(int offset) {
            int step = stepAt(offset);
            return step < ends.size() ? ends.get(step) : Integer.MAX_VALUE;
        }

        /** The bytes of code that it covers. */
        public int size() {
            return ends.size() == 0 ? 0 : ends.get(ends.size() - 1);
        }

        private int stepAt(int offset) {
            int low = 0;
            for (int high = ends.size(); low < high; ) {
                int middle = (low + high) >>> 1;
                if (ends.get(middle) <= offset) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            return low;
        }
    }

    /**
     * A function's record. {@code files}, {@code lines} and {@code calls} are offsets of {@link Steps}.
     *
     * @param startLine 0 before Go 1.20
     */
    public record Function(
            int number, long name, int startLine, long unit, long files, long lines, long calls, long callTree) {}

    /** {@code site} is the offset of an instruction that has the call's own line, and lies in the caller. */
    public record InlinedCall(long name, int startLine, int site) {}

    private final GoModule module;
    private final ByteOrder order;
    private final boolean hasStartLines;
    private final int instructionSize;
    /** Only its strings are read, which threads may share. */
    private final ByteReader strings;

    private final long names;
    private final long units;
    private final long paths;
    private final long steps;
    private final long functions;
    /** Each function's, and the end of the last. */
    private final SortedAddresses starts;

    private final ExpansionLimit limit;
    private final ConcurrentMap<Long, Text> texts = new ConcurrentHashMap<>();

    /** Null if this is no Go program, or if its own DWARF, which says more, describes the Go code. */
    public static @Nullable GoTable read(ObjectFile file) throws IOException {
        for (Section section : file.sections()) {
            // Go's linker writes this with its DWARF. Rust's section of that name is a loaded one.
            if (section.name().contains("debug_gdb_scri") && !section.isLoaded() && file.has(DebugSection.LINE)) {
                return null;
            }
        }
        GoModule module = file.isLinked() ? GoModule.find(file) : null;
        return module == null ? null : new GoTable(module, file.order(), file.addressSize());
    }

    private GoTable(GoModule module, ByteOrder order, int word) throws FormatException {
        this.module = module;
        this.order = order;
        limit = new ExpansionLimit(size());
        strings = readerAt(0);
        ByteReader header = readerAt(0);
        hasStartLines = header.u32() == GoModule.GO_1_20;
        header.skip(2);
        instructionSize = header.u8();
        header.skip(1);
        long count = header.unsigned(word);
        header.skip(2L * word);
        names = header.unsigned(word);
        units = header.unsigned(word);
        paths = header.unsigned(word);
        steps = header.unsigned(word);
        functions = header.unsigned(word);
        starts = readStarts(count);
    }

    private ByteReader readerAt(long offset) throws FormatException {
        ByteReader reader = new ByteReader(module.table(), order, NAME, 0);
        reader.seek(offset);
        return reader;
    }

    private SortedAddresses readStarts(long count) throws FormatException {
        LongList addresses = new LongList();
        List<GoModule.TextPiece> text = module.text();
        int piece = 0;
        for (int i = 0; !Unsigned.less(count, i); i++) {
            ByteReader entry = readerAt(functions + 8L * i);
            long offset = entry.u32();
            while (piece + 1 < text.size() && offset >= text.get(piece + 1).offset()) {
                piece++;
            }
            long address = text.get(piece).address() + (offset - text.get(piece).offset());
            if (i > 0 && Unsigned.less(address, addresses.get(i - 1))) {
                throw entry.error("a function that is out of order");
            }
            addresses.add(address);
        }
        return new SortedAddresses(addresses);
    }

    public int functionCount() {
        return starts.size() - 1;
    }

    /** The number of the function whose code or padding has the address, or -1. */
    public int functionAt(long address) {
        int number = starts.floor(address);
        return number < functionCount() ? number : -1;
    }

    public long start(int number) {
        return starts.get(number);
    }

    /** The start of the next function, or the end of the last; 0 if there is none. */
    public long nextStart(long address) {
        return starts.next(address);
    }

    public Function function(int number) throws FormatException {
        ByteReader fields =
                readerAt(functions + readerAt(functions + 8L * number + 4).u32() + 4);
        long name = fields.u32();
        fields.skip(12);
        long files = fields.u32();
        long lines = fields.u32();
        long stepsCount = fields.u32();
        long unit = fields.u32();
        int startLine = hasStartLines ? Math.max(0, (int) fields.u32()) : 0;
        fields.skip(3);
        int dataCount = fields.u8();
        long lists = fields.position();
        long calls = stepsCount > PCDATA_INLINE_INDEX ? wordAt(lists, PCDATA_INLINE_INDEX) : 0;
        long tree = dataCount > FUNCDATA_INLINE_TREE ? wordAt(lists, stepsCount + FUNCDATA_INLINE_TREE) : ABSENT;
        return new Function(number, name, startLine, unit, files, lines, calls, tree);
    }

    private long wordAt(long list, long index) throws FormatException {
        return readerAt(list + 4 * index).u32();
    }

    /** Each step is a change of the value, in zigzag form, and a count of instructions. Offset 0 stands for none. */
    public Steps steps(Function function, long offset) throws FormatException {
        Steps read = new Steps(new IntList(), new IntList());
        long room = Unsigned.min(start(function.number() + 1) - start(function.number()), Integer.MAX_VALUE - 1);
        ByteReader reader = readerAt(steps + offset);
        long end = 0;
        for (int value = -1; offset != 0 && end < room; ) {
            int first = reader.position();
            int change = (int) reader.uleb();
            if (change == 0 && read.ends().size() > 0) {
                break;
            }
            value += -(change & 1) ^ (change >>> 1);
            end += (reader.uleb() & ABSENT) * instructionSize;
            limit.spend(Math.max(STEP_SIZE, reader.position() - first));
            read.ends().add((int) Math.min(end, room));
            read.values().add(value);
        }
        return read;
    }

    public InlinedCall inlinedCall(Function function, int index) throws FormatException {
        ByteReader fields = new ByteReader(module.functionData(), order, "Go's inlined calls", 0);
        fields.seek(function.callTree() + (hasStartLines ? 16L * index + 4 : 20L * index + 12));
        long name = fields.u32();
        int site = (int) fields.u32();
        return new InlinedCall(name, hasStartLines ? Math.max(0, (int) fields.u32()) : 0, site);
    }

    public Text functionName(long name) throws FormatException {
        return textAt(names + name);
    }

    /** Null if there is no such file. */
    public @Nullable Text path(Function function, int file) throws FormatException {
        long path = file < 0 ? ABSENT : wordAt(units, function.unit() + file);
        return path == ABSENT ? null : textAt(paths + path);
    }

    private Text textAt(long offset) throws FormatException {
        Text text = texts.get(offset);
        if (text == null) {
            text = Text.of(strings.stringAt(offset));
            texts.put(offset, text);
        }
        return text;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public long size() {
        return (long) module.table().length + module.functionData().length;
    }

    /** A function ends where its lines do, before its padding. */
    @Override
    public void collect(List<Entry> entries, boolean variables) throws FormatException {
        for (int number = 0; !variables && number < functionCount(); number++) {
            Function function = function(number);
            int size = steps(function, function.lines()).size();
            if (size > 0) {
                entries.add(new Entry(start(number), size, 0, strings, names + function.name(), 0, false));
            }
        }
    }
}
