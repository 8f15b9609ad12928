package org.dwarfline.internal.unwind;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.ProgramHeaders;
import org.jspecify.annotations.Nullable;

/** Reads the entries of an .eh_frame or .debug_frame section, one at a time. Safe for any number of threads. */
final class FrameSection {
    /** What several functions' entries share. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Cie(
            long codeAlignment,
            long dataAlignment,
            long returnColumn,
            int addressEncoding,
            boolean hasAugmentationData,
            boolean isSignalFrame,
            byte[] instructions) {}

    /** A function's entry, with a reader at its instructions. */
    record Fde(Cie cie, long start, long size, ByteReader rest) {}

    /** {@code body} is the offset after the length. */
    private record Entry(long body, int offsetSize, ByteReader reader) {}

    private static final int MAX_ENTRY_SIZE = 1 << 20;
    private static final long DWARF64 = 0xffffffffL;
    private static final int PC_RELATIVE = 0x10;

    private final ByteSource bytes;
    private final long address;
    private final boolean isEh;
    private final String name;
    private final Map<Long, Cie> cies = new ConcurrentHashMap<>();

    private FrameSection(ByteSource bytes, long address, boolean isEh) {
        this.bytes = bytes;
        this.address = address;
        this.isEh = isEh;
        name = isEh ? ".eh_frame" : ".debug_frame";
    }

    static FrameSection ofEhFrame(ByteSource bytes, long address) {
        return new FrameSection(bytes, address, true);
    }

    static FrameSection ofDebugFrame(ByteSource bytes) {
        return new FrameSection(bytes, 0, false);
    }

    /** Where the entry after this one starts; -1 if this is the section's end. */
    long next(long offset) throws IOException {
        if (!Unsigned.fits(offset, Integer.BYTES, bytes.size())) {
            return -1;
        }
        Entry entry = entryAt(offset);
        return entry.reader.size() == 0 && isEh ? -1 : entry.body + entry.reader.size();
    }

    /** Null if the entry is a CIE, or padding. */
    @Nullable
    Fde fdeAt(long offset) throws IOException {
        Entry entry = entryAt(offset);
        ByteReader reader = entry.reader;
        if (reader.size() == 0) {
            return null;
        }
        long pointer = reader.unsigned(entry.offsetSize);
        if (isCieId(pointer, entry)) {
            return null;
        }
        Cie cie = cieAt(isEh ? entry.body - pointer : pointer);
        long start = pointer(reader, cie.addressEncoding, address + entry.body);
        long size = number(reader, cie.addressEncoding);
        reader.skip(cie.hasAugmentationData ? reader.uleb() : 0);
        return new Fde(cie, start, size, reader);
    }

    private boolean isCieId(long id, Entry entry) {
        return id == (isEh ? 0 : entry.offsetSize == Integer.BYTES ? DWARF64 : -1);
    }

    private Entry entryAt(long offset) throws IOException {
        long length = ProgramHeaders.read(bytes, name, offset, Integer.BYTES).u32();
        long body = offset + Integer.BYTES;
        boolean isWide = length == DWARF64;
        if (isWide) {
            length = ProgramHeaders.read(bytes, name, body, Long.BYTES).unsigned(Long.BYTES);
            body += Long.BYTES;
        }
        if (Unsigned.less(MAX_ENTRY_SIZE, length)) {
            throw new FormatException("an entry of " + name + " exceeds the limit of " + MAX_ENTRY_SIZE + " bytes");
        }
        return new Entry(
                body, isWide && !isEh ? Long.BYTES : Integer.BYTES, ProgramHeaders.read(bytes, name, body, length));
    }

    private Cie cieAt(long offset) throws IOException {
        Cie cie = cies.get(offset);
        if (cie == null) {
            cie = readCie(entryAt(offset));
            cies.put(offset, cie);
        }
        return cie;
    }

    private Cie readCie(Entry entry) throws FormatException {
        ByteReader reader = entry.reader;
        if (!isCieId(reader.unsigned(entry.offsetSize), entry)) {
            throw new FormatException("an entry of " + name + " points at no CIE");
        }
        int version = reader.u8();
        String augmentation = reader.string();
        reader.skip(version >= 4 ? 2 : 0);
        long codeAlignment = reader.uleb();
        long dataAlignment = reader.sleb();
        long returnColumn = version == 1 ? reader.u8() : reader.uleb();
        boolean hasData = augmentation.startsWith("z");
        if (!hasData && !augmentation.isEmpty() && !augmentation.equals("S")) {
            throw new FormatException("a CIE of " + name + " has an unknown augmentation");
        }
        long dataSize = hasData ? reader.uleb() : 0;
        long end = reader.position() + dataSize;
        int encoding = 0;
        for (int i = 1; i < augmentation.length(); i++) {
            switch (augmentation.charAt(i)) {
                case 'R' -> encoding = reader.u8();
                case 'P' -> number(reader, reader.u8());
                case 'L' -> reader.skip(1);
                default -> {}
            }
        }
        reader.seek(end);
        return new Cie(
                codeAlignment,
                dataAlignment,
                returnColumn,
                encoding,
                hasData,
                augmentation.contains("S"),
                rest(reader));
    }

    static byte[] rest(ByteReader reader) {
        byte[] rest = new byte[reader.remaining()];
        for (int i = 0; i < rest.length; i++) {
            rest[i] = (byte) reader.peek((long) reader.position() + i);
        }
        return rest;
    }

    /** An address in a DW_EH_PE encoding, from a reader whose first byte is at {@code base}. */
    static long pointer(ByteReader reader, int encoding, long base) throws FormatException {
        long place = base + reader.position();
        return switch (encoding & 0xf0) {
            case 0 -> number(reader, encoding);
            case PC_RELATIVE -> place + number(reader, encoding);
            default -> throw reader.error("the unsupported pointer encoding " + Unsigned.hex(encoding));
        };
    }

    private static long number(ByteReader reader, int encoding) throws FormatException {
        return switch (encoding & 0x0f) {
            case 0x0, 0x4, 0xc -> reader.unsigned(Long.BYTES);
            case 0x1 -> reader.uleb();
            case 0x2 -> reader.u16();
            case 0x3 -> reader.u32();
            case 0x9 -> reader.sleb();
            case 0xa -> (short) reader.u16();
            case 0xb -> (int) reader.u32();
            default -> throw reader.error("the unknown pointer encoding " + Unsigned.hex(encoding));
        };
    }
}
