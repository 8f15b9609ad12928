package org.dwarfline.internal.format.core;

import java.io.IOException;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.object.ProgramHeaders;

/** A cursor over a segment of notes, which reads only the contents that are asked for. */
final class ElfNotes {
    // The first four letters of the owners' names.
    static final int CORE = 0x45524f43;
    static final int LINUX = 0x554e494c;
    static final int GNU = 0x00554e47;

    private static final int HEADER_SIZE = 12;
    private static final int MAX_CONTENT_SIZE = 64 << 20;

    private final ByteSource segment;
    private final FileWindow window;
    private long next;
    private long content;
    private long size;
    private int type;
    private int owner;

    ElfNotes(ByteSource segment) {
        this.segment = segment;
        window = new FileWindow(segment, Math.clamp(segment.size(), 64, 1 << 16));
    }

    /** False at the end, and at a note that is cut short or blank. */
    boolean next() throws IOException {
        if (!Unsigned.fits(next, HEADER_SIZE + Integer.BYTES, segment.size())) {
            return false;
        }
        long ownerSize = Integer.toUnsignedLong(window.intAt(next));
        size = Integer.toUnsignedLong(window.intAt(next + 4));
        type = window.intAt(next + 8);
        owner = window.intAt(next + HEADER_SIZE);
        content = next + HEADER_SIZE + padded(ownerSize);
        if (ownerSize == 0 || !Unsigned.fits(content, size, segment.size())) {
            return false;
        }
        next = content + padded(size);
        return true;
    }

    private static long padded(long size) {
        return (size + 3) & ~3;
    }

    boolean is(int wantedOwner, int wantedType) {
        return owner == wantedOwner && type == wantedType;
    }

    /** After the last note: whether that was the end of the segment. */
    boolean isAtEnd() {
        return next >= segment.size();
    }

    ByteReader content() throws IOException {
        return ProgramHeaders.read(segment, "a note", content, Math.min(size, MAX_CONTENT_SIZE));
    }
}
