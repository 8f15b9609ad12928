package org.dwarfline.internal.object;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.io.Storage;
import org.jspecify.annotations.Nullable;

/** A container of code and DWARF. Its headers are in memory; reading more needs its source to be open. */
public abstract class ObjectFile {
    public static final String ELF = "ELF";
    public static final String MACH_O = "Mach-O";
    public static final String PE = "PE";

    private static final int MAX_TABLE_SIZE = 1 << 30;

    // Each format's constructor fills these.
    final List<Section> sections = new ArrayList<>();
    final List<Segment> segments = new ArrayList<>();
    final List<Long> statedAddresses = new ArrayList<>();

    private @Nullable String buildId;
    private long buildIdOffset;
    private final ByteSource source;
    private final ByteOrder order;
    private final int addressSize;

    ObjectFile(ByteSource source, ByteOrder order, int addressSize) {
        this.source = source;
        this.order = order;
        this.addressSize = addressSize;
    }

    /** Such as "ELF". */
    public abstract String format();

    /** As LLVM names it, such as "x86_64". */
    public abstract String architecture();

    /** The GNU build id, Mach-O UUID or CodeView GUID, in lower-case hexadecimal. */
    public final @Nullable String buildId() {
        return buildId;
    }

    /** Takes so many bytes from a reader over the part of the file that starts at {@code base}. */
    final void readBuildId(ByteReader reader, long base, long size) throws FormatException {
        buildIdOffset = base + reader.position();
        buildId = reader.hex(size);
    }

    /** Whether its source still has its build id, if it has one. */
    final boolean keepsBuildId() throws IOException {
        return buildId == null
                || read("the build id", buildIdOffset, buildId.length() / 2)
                        .hex(buildId.length() / 2)
                        .equals(buildId);
    }

    public final List<Section> sections() {
        return sections;
    }

    public final List<Segment> segments() {
        return segments;
    }

    /** Reads its symbol tables, the least trusted first. */
    public abstract List<SymbolSource> readSymbols() throws IOException;

    /** The same, for a file that holds the symbols of another. */
    public List<SymbolSource> readSymbolsOf(ObjectFile program) throws IOException {
        return readSymbols();
    }

    /** False if its code has no addresses yet, as in an object file, where every section starts at 0. */
    public boolean isLinked() {
        return true;
    }

    /** Whether a loader may put it at any address. */
    boolean isPositionIndependent() {
        return true;
    }

    public final Outline outline() {
        return new Outline(
                format(),
                architecture(),
                buildId(),
                addressSize,
                isLinked(),
                isPositionIndependent(),
                imageBase(),
                sections(),
                segments(),
                statedAddresses);
    }

    /** What a Windows tool adds to a relative address; 0 for other formats. */
    public long imageBase() {
        return 0;
    }

    /**
     * Applies relocations to loaded DWARF sections.
     *
     * @param pieces where each section, by its index, is in memory
     */
    void relocate(Map<Integer, Piece> pieces) throws IOException {}

    /** A section in memory, which starts at {@code offset} among the sections of its name. */
    record Piece(Storage bytes, long offset) {}

    public final ByteOrder order() {
        return order;
    }

    /** 4 or 8 bytes. */
    public final int addressSize() {
        return addressSize;
    }

    public final ByteSource source() {
        return source;
    }

    /** The first section of that name that has bytes in this file. */
    public final @Nullable Section section(String name) {
        for (Section section : sections()) {
            if (section.name().equals(name) && section.hasBytes()) {
                return section;
            }
        }
        return null;
    }

    public final boolean has(DebugSection kind) {
        for (Section section : sections()) {
            if (kind.isNamed(section.name(), "") && section.hasBytes()) {
                return true;
            }
        }
        return false;
    }

    public final ByteReader read(Section section) throws IOException {
        return read(section.name(), section.offset(), section.hasBytes() ? section.size() : 0);
    }

    /** A part of the file, on the heap. */
    final ByteReader read(String what, long offset, long size) throws IOException {
        return read(source, order, what, offset, size);
    }

    static ByteReader read(ByteSource source, ByteOrder order, String what, long offset, long size) throws IOException {
        return new ByteReader(readBytes(source, what, offset, size), order, what, 0);
    }

    static byte[] readBytes(ByteSource source, String what, long offset, long size) throws IOException {
        requireInside(source, what, offset, size);
        if (size > MAX_TABLE_SIZE) {
            throw new FormatException(what + ": " + size + " bytes exceed the limit of " + MAX_TABLE_SIZE);
        }
        byte[] bytes = new byte[(int) size];
        if (size > 0) {
            source.read(offset, ByteBuffer.wrap(bytes));
        }
        return bytes;
    }

    static void requireInside(ByteSource source, String what, long offset, long size) throws FormatException {
        if (size != 0 && !Unsigned.fits(offset, size, source.size())) {
            throw new FormatException("the file is truncated: it ends at byte " + source.size() + ", before the end of "
                    + what + " at byte " + Long.toUnsignedString(offset + size));
        }
    }
}
