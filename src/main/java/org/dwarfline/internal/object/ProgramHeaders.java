package org.dwarfline.internal.object;

import java.io.IOException;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/**
 * A 64-bit little-endian ELF file as the loader sees it. That needs no section, so it also serves a core dump, and the
 * first page of a module in one.
 *
 * @param architecture as LLVM names it
 * @param entry the link-time address of the first instruction
 */
public record ProgramHeaders(String architecture, long entry, List<Header> headers) {
    public static final int LOAD = 1;
    public static final int DYNAMIC = 2;
    public static final int NOTE = 4;
    public static final int GNU_EH_FRAME = 0x6474e550;

    private static final int MAGIC = 0x464c457f;
    private static final int ET_CORE = 4;
    private static final int FILE_HEADER_SIZE = 64;
    private static final int HEADER_SIZE = 56;
    private static final int PN_XNUM = 0xffff;
    private static final int SH_INFO = 44;
    private static final int MAX_HEADERS = 1 << 21;

    public record Header(int type, Segment segment) {}

    /** Whether it starts as an ELF core dump of any class and byte order does. */
    public static boolean isCore(ByteSource source) throws IOException {
        if (source.size() < FILE_HEADER_SIZE) {
            return false;
        }
        ByteReader header = read(source, "the ELF header", 0, FILE_HEADER_SIZE);
        return header.u32() == MAGIC && header.peek(header.peek(5) == 1 ? 16 : 17) == ET_CORE;
    }

    public static ProgramHeaders of(ByteSource source) throws IOException {
        ByteReader header = read(source, "the ELF header", 0, FILE_HEADER_SIZE);
        if (header.u32() != MAGIC) {
            throw new FormatException("not an ELF file");
        }
        if (header.u8() != 2 || header.u8() != 1) {
            throw new FormatException("only 64-bit little-endian code can be unwound");
        }
        header.seek(18);
        String architecture = ElfMachine.name(header.u16(), Long.BYTES, ByteOrder.LITTLE_ENDIAN);
        header.skip(4);
        long entry = header.unsigned(8);
        long offset = header.unsigned(8);
        long sections = header.unsigned(8);
        header.skip(8);
        long count = header.u16();
        if (count == PN_XNUM) {
            count = read(source, "the count of segments", sections + SH_INFO, 4).u32();
        }
        if (count > MAX_HEADERS) {
            throw new FormatException("its " + count + " segments exceed the limit of " + MAX_HEADERS);
        }
        ByteReader table = read(source, "the program headers", offset, count * HEADER_SIZE);
        List<Header> headers = new ArrayList<>();
        while (table.remaining() > 0) {
            headers.add(readHeader(table));
        }
        return new ProgramHeaders(architecture, entry, headers);
    }

    private static Header readHeader(ByteReader table) throws FormatException {
        int type = (int) table.u32();
        boolean isExecutable = (table.u32() & 1) != 0;
        long offset = table.unsigned(8);
        long address = table.unsigned(8);
        table.skip(8);
        Segment segment = new Segment(offset, table.unsigned(8), address, table.unsigned(8), isExecutable);
        table.skip(8);
        return new Header(type, segment);
    }

    /** A part of such a file, on the heap. */
    public static ByteReader read(ByteSource source, String what, long offset, long size) throws IOException {
        return ObjectFile.read(source, ByteOrder.LITTLE_ENDIAN, what, offset, size);
    }

    public List<Segment> ofType(int type) {
        List<Segment> segments = new ArrayList<>();
        for (Header header : headers) {
            if (header.type == type) {
                segments.add(header.segment);
            }
        }
        return segments;
    }

    public @Nullable Segment first(int type) {
        List<Segment> segments = ofType(type);
        return segments.isEmpty() ? null : segments.getFirst();
    }

    /** The loaded segment whose bytes in the file hold a link-time address. */
    public @Nullable Segment holding(long address) {
        for (Header header : headers) {
            if (header.type == LOAD && Unsigned.less(address - header.segment.address(), header.segment.fileSize())) {
                return header.segment;
            }
        }
        return null;
    }
}
