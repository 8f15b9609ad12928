package org.dwarfline.internal.unwind;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.RadixSort;
import org.dwarfline.internal.collect.SortedAddresses;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.ModuleImage;
import org.dwarfline.internal.object.ProgramHeaders;
import org.dwarfline.internal.object.Section;
import org.dwarfline.internal.object.Segment;
import org.jspecify.annotations.Nullable;

/** The functions of one call-frame section by address, each read on first use. Safe for any number of threads. */
final class FrameTable {
    private static final int MAX_SIZE = 1 << 28;
    /** How every linker starts .eh_frame_hdr: version 1, and pairs of signed 4-byte offsets from its own address. */
    private static final long USUAL_HEADER = 0x3b031b01;

    private static final int HEADER_SIZE = 12;

    private final Machine machine;
    private final FrameSection section;
    private final SortedAddresses starts;
    private final LongList offsets;
    /** Racing threads may each read a function. */
    private final @Nullable FrameProgram[] programs;

    private FrameTable(Machine machine, FrameSection section, LongList starts, LongList offsets) {
        this.machine = machine;
        this.section = section;
        this.starts = new SortedAddresses(starts);
        this.offsets = offsets;
        programs = new FrameProgram[offsets.size()];
    }

    /** Where the linker has left a sorted table, the entries stay on disk. */
    static FrameTable ofEhFrame(Machine machine, ModuleImage image) throws IOException {
        Segment header = image.headers().first(ProgramHeaders.GNU_EH_FRAME);
        if (header != null && Unsigned.less(HEADER_SIZE, header.fileSize())) {
            ByteSource table = image.from(header.address());
            ByteReader reader = ProgramHeaders.read(table, ".eh_frame_hdr", 0, HEADER_SIZE);
            if (reader.u32() == USUAL_HEADER) {
                long address = FrameSection.pointer(reader, reader.peek(1), header.address());
                ByteBuffer pairs = read(table, HEADER_SIZE, 2L * Integer.BYTES * reader.u32());
                return ofPairs(machine, image, address, header.address(), pairs);
            }
        }
        Section section = image.section(".eh_frame");
        long address = section == null ? 0 : section.address();
        ByteBuffer bytes = read(image.from(address), 0, section == null ? 0 : section.size());
        return scan(machine, FrameSection.ofEhFrame(ByteSource.of(bytes), address));
    }

    static FrameTable ofDebugFrame(Machine machine, byte[] bytes) throws IOException {
        return scan(machine, FrameSection.ofDebugFrame(ByteSource.of(ByteBuffer.wrap(bytes))));
    }

    private static ByteBuffer read(ByteSource source, long offset, long size) throws IOException {
        if (!Unsigned.fits(offset, size, Math.min(source.size(), MAX_SIZE))) {
            throw new FormatException("a table of " + Long.toUnsignedString(size) + " bytes passes its segment's end");
        }
        ByteBuffer bytes = ByteBuffer.allocate((int) size);
        source.read(offset, bytes);
        return bytes.flip();
    }

    private static FrameTable ofPairs(Machine machine, ModuleImage image, long address, long base, ByteBuffer bytes)
            throws IOException {
        int[] pairs = new int[bytes.remaining() / Integer.BYTES];
        bytes.order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().get(pairs);
        long[] starts = new long[pairs.length / 2];
        long[] offsets = new long[starts.length];
        for (int i = 0; i < starts.length; i++) {
            starts[i] = base + pairs[2 * i];
            offsets[i] = base + pairs[2 * i + 1] - address;
        }
        FrameSection section = FrameSection.ofEhFrame(image.from(address), address);
        return new FrameTable(machine, section, LongList.of(starts), LongList.of(offsets));
    }

    private static FrameTable scan(Machine machine, FrameSection section) throws IOException {
        LongList starts = new LongList();
        LongList offsets = new LongList();
        for (long offset = 0, next = section.next(0); next >= 0; offset = next, next = section.next(next)) {
            FrameSection.Fde entry = section.fdeAt(offset);
            // Linkers leave the entries of discarded functions at 0, from where they reach over live code.
            if (entry != null && entry.start() != 0 && entry.size() != 0) {
                starts.add(entry.start());
                offsets.add(offset);
            }
        }
        LongList sortedStarts = new LongList();
        LongList sortedOffsets = new LongList();
        for (int index : RadixSort.order(starts)) {
            sortedStarts.add(starts.get(index));
            sortedOffsets.add(offsets.get(index));
        }
        return new FrameTable(machine, section, sortedStarts, sortedOffsets);
    }

    boolean startsFunction(long address) {
        int index = starts.floor(address);
        return index >= 0 && starts.get(index) == address;
    }

    /** Null if no entry covers the link-time address. */
    @Nullable
    FrameRules rulesAt(long address) throws IOException {
        int index = starts.floor(address);
        if (index < 0) {
            return null;
        }
        FrameProgram program = programs[index];
        if (program == null) {
            FrameSection.Fde entry = section.fdeAt(offsets.get(index));
            if (entry == null) {
                throw new FormatException(".eh_frame_hdr points at no function's entry");
            }
            program = new FrameProgram(
                    machine, entry.cie(), entry.start(), entry.size(), FrameSection.rest(entry.rest()));
            programs[index] = program;
        }
        return program.rulesAt(address);
    }
}
