package org.dwarfline.internal.line;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import org.dwarfline.internal.io.ByteWriter;
import org.dwarfline.internal.io.ExpansionLimit;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.io.Memory;
import org.dwarfline.internal.io.Storage;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;

/** Bytes to add to the end of a section. */
final class SectionTail {
    private final DebugSections sections;
    private final DebugSection kind;
    private final ExpansionLimit limit;
    private final ByteWriter tail = new ByteWriter();
    private final Map<Long, byte[]> overwrites = new HashMap<>();

    SectionTail(DebugSections sections, DebugSection kind, ExpansionLimit limit) {
        this.sections = sections;
        this.kind = kind;
        this.limit = limit;
    }

    static byte[] encode(long value, int size, ByteOrder order) {
        byte[] bytes = new byte[size];
        for (int i = 0; i < size; i++) {
            bytes[order == ByteOrder.BIG_ENDIAN ? size - 1 - i : i] = (byte) (value >>> (8 * i));
        }
        return bytes;
    }

    /** The offset in the section of the next byte. */
    long end() {
        return sections.get(kind).size() + tail.size();
    }

    long alignedEnd(int alignment) {
        while (end() % alignment != 0) {
            tail.u8(0);
        }
        return end();
    }

    void add(long value, int size) throws FormatException {
        limit.spend(size);
        tail.bytes(encode(value, size, sections.order()));
    }

    /** Overwrites what was added at an offset of the section. */
    void set(long offset, long value, int size) {
        overwrites.put(offset, encode(value, size, sections.order()));
    }

    void addUleb(long value) {
        tail.uleb(value);
    }

    /** Replaces the section with the longer one. */
    void install(Memory memory) throws IOException {
        if (tail.size() > 0) {
            Storage old = sections.get(kind);
            Storage whole = memory.allocate(end());
            long offset = 0;
            for (ByteBuffer target : whole.views(0, old.size())) {
                old.views(offset, target.capacity()).forEach(target::put);
                offset += target.capacity();
            }
            whole.put(offset, tail.toArray());
            overwrites.forEach(whole::put);
            sections.replace(kind, whole);
        }
    }
}
