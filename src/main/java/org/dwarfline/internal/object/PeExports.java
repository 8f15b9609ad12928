package org.dwarfline.internal.object;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.model.AddressRange;
import org.jspecify.annotations.Nullable;

/** The functions that a PE file exports. They have no sizes, so their ends come from the unwind table or the code. */
final class PeExports implements SymbolSource {
    private static final String NAME = "the export table";
    private static final int UNW_FLAG_CHAININFO = 4;
    private static final int FUNCTION_ALIGNMENT = 16;
    /** How much of a function that has no unwind entry is searched for its end. */
    private static final int MAX_SEARCHED = 16 << 10;

    /** How much x86 code is searched for calls. */
    private static final int MAX_SCANNED = 64 << 20;

    private static final int CALL = 0xe8;
    private static final int CALL_SIZE = 5;
    private static final int MAX_PARTS = 16;
    private static final int MAX_EXPORTS = 1 << 16;
    /** An x86 return or jump, and then only what compilers and linkers pad with. */
    private static final Pattern END_OF_FUNCTION =
            Pattern.compile("(?s)(?:\\xc3|\\xc2.\\x00|\\xe9.{4}|\\xeb.|\\xcc)(?:[\\xcc\\x90\\x66\\x2e\\x00]"
                    + "|\\x0f\\x1f[\\x00\\x40\\x44\\x80\\x84]|\\x8d[\\x76\\xb6]|\\x8d[\\x74\\xb4]\\x26)*+\\z");

    private final ObjectFile file;
    private final LoadedImage image;
    private final long base;
    private final boolean isX86;
    private final ByteReader directory;
    private final List<Entry> exports = new ArrayList<>();
    /** Every known function's start, with the other two words of its unwind entry, or else 0. */
    private final NavigableMap<Long, Long> functions = new TreeMap<>();
    /** The targets of x86 calls, from the image base. Null until an export needs them. */
    private @Nullable BitSet called;

    /** {@code directories} is at the optional header's count of data directories. A damaged table gives nothing. */
    static List<SymbolSource> read(ObjectFile file, ByteReader directories) throws IOException {
        try {
            long count = directories.u32();
            AddressRange exported = AddressRange.ofSize(file.imageBase() + directories.u32(), directories.u32());
            directories.skip(16);
            AddressRange unwind = AddressRange.ofSize(file.imageBase() + directories.u32(), directories.u32());
            return count < 4 || exported.end() == exported.start()
                    ? List.of()
                    : List.of(new PeExports(file, exported, unwind));
        } catch (FormatException _) {
            return List.of();
        }
    }

    private PeExports(ObjectFile file, AddressRange exported, AddressRange unwind) throws IOException {
        this.file = file;
        image = new LoadedImage(file);
        base = file.imageBase();
        isX86 = file.architecture().equals("x86_64") || file.architecture().equals("i386");
        directory = image.read(NAME, exported.start(), exported.end() - exported.start());
        readUnwindTable(image.read("the unwind table", unwind.start(), unwind.end() - unwind.start()));
        directory.seek(20);
        long addressCount = Math.min(directory.u32(), MAX_EXPORTS);
        long nameCount = Math.min(directory.u32(), MAX_EXPORTS);
        ByteReader addresses = image.read(NAME, base + directory.u32(), 4 * addressCount);
        ByteReader names = image.read(NAME, base + directory.u32(), 4 * nameCount);
        ByteReader ordinals = image.read(NAME, base + directory.u32(), 2 * nameCount);
        while (addresses.remaining() > 0) {
            functions.putIfAbsent(codeAddress(addresses.u32()), 0L);
        }
        CodeRanges code = CodeRanges.of(file);
        Map<Long, Long> sizes = new HashMap<>();
        while (names.remaining() > 0) {
            long name = base + names.u32() - exported.start();
            addresses.seek(4L * ordinals.u16());
            long start = codeAddress(addresses.u32());
            // An address inside the directory is the name of another library's function.
            if (code.contains(start) && !exported.contains(start) && directory.peek(name) != 0) {
                if (!sizes.containsKey(start)) {
                    sizes.put(start, sizeAt(start, code.nextChange(start)));
                }
                exports.add(new Entry(start, sizes.getOrDefault(start, 0L), start + 1, directory, name, 0, false));
            }
        }
        functions.clear();
        called = null;
    }

    /** The lowest bit of an ARM address marks Thumb code. */
    private long codeAddress(long relative) {
        return base + (isX86 ? relative : relative & ~1);
    }

    private void readUnwindTable(ByteReader table) throws IOException {
        while (table.remaining() >= (isX86 ? 12 : 8)) {
            long start = codeAddress(table.u32());
            functions.put(start, table.u32() << 32 | (isX86 ? table.u32() : 1));
        }
    }

    private long sizeAt(long start, long endOfCode) throws IOException {
        long entry = functions.getOrDefault(start, 0L);
        if (entry == 0) {
            Long next = functions.higherKey(start);
            long room = (next == null ? endOfCode : Unsigned.min(next, endOfCode)) - start;
            long searched = Unsigned.min(Unsigned.min(room, MAX_SEARCHED), image.available(start));
            return isX86
                    ? x86Size(start, searched)
                    : ArmLeaves.sizeOf(image.read("code", start, searched), file.addressSize() == 4);
        }
        return isX86 ? endOfChain(base + (entry >>> 32)) - start : armSize(entry >>> 32);
    }

    /** MSVC gives each part of a function that saves more registers an entry, chained to the first. */
    private long endOfChain(long firstEnd) throws IOException {
        long end = firstEnd;
        for (int parts = 0; parts < MAX_PARTS; parts++) {
            long entry = functions.getOrDefault(end, 0L);
            if (entry == 0
                    || (image.read("unwind data", base + (entry & 0xffffffffL), 1)
                                                    .u8()
                                            >> 3
                                    & UNW_FLAG_CHAININFO)
                            == 0) {
                break;
            }
            end = Unsigned.max(end, base + (entry >>> 32));
        }
        return end;
    }

    /** The length is packed into the entry, or else starts the record that it points at. */
    private long armSize(long word) throws IOException {
        long instructions = (word & 3) != 0
                ? word >> 2 & 0x7ff
                : image.read("unwind data", base + word, 4).u32() & 0x3ffff;
        return instructions * (file.addressSize() / 2);
    }

    /**
     * Functions that are not exported may follow with no entry either: leaves, and all 32-bit code. One starts after a
     * return or jump, at an address that is aligned or is called.
     */
    private long x86Size(long start, long searched) throws IOException {
        byte[] bytes = ObjectFile.readBytes(file.source(), "code", image.offsetOf("code", start, searched), searched);
        Matcher end = END_OF_FUNCTION.matcher(new String(bytes, StandardCharsets.ISO_8859_1));
        BitSet targets = called != null ? called : findCalled();
        called = targets;
        for (int size = 1; size < searched; size++) {
            long next = start + size;
            boolean mayStart = (next & (FUNCTION_ALIGNMENT - 1)) == 0
                    || (Unsigned.less(next - base, MAX_SCANNED) && targets.get((int) (next - base)));
            if (mayStart
                    && end.region(Math.max(0, size - 2 * FUNCTION_ALIGNMENT), size)
                            .find()) {
                return size;
            }
        }
        return searched;
    }

    /** Bytes that only look like a call do no worse than end a name early. */
    private BitSet findCalled() throws IOException {
        BitSet targets = new BitSet();
        long left = MAX_SCANNED;
        for (Section section : file.sections()) {
            long size = Unsigned.min(Unsigned.min(section.size(), image.available(section.address())), left);
            if (section.isCode()) {
                left -= size;
                ByteReader code = image.read("code", section.address(), size);
                for (long next = CALL_SIZE; next <= size; next++) {
                    if (code.peek(next - CALL_SIZE) == CALL) {
                        code.seek(next - Integer.BYTES);
                        long target = section.address() - base + next + (int) code.u32();
                        if (Unsigned.less(target, MAX_SCANNED)) {
                            targets.set((int) target);
                        }
                    }
                }
            }
        }
        return targets;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public long size() {
        return directory.size();
    }

    @Override
    public void collect(List<Entry> entries, boolean variables) {
        entries.addAll(variables ? List.of() : exports);
    }
}
