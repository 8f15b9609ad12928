package org.dwarfline.internal.object;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;

/** A Windows program or library. Its addresses include its preferred image base, as those in its DWARF do. */
final class PeFile extends ObjectFile {

    private static final int SIGNATURE = 0x4550;
    private static final int HEADER_SIZE = 24;
    private static final int PE32_PLUS = 0x20b;
    private static final int I386 = 0x14c;
    private static final int SECTION_SIZE = 40;
    private static final int SYMBOL_SIZE = 18;
    private static final int NAME_SIZE = 8;
    private static final int MEM_EXECUTE = 0x20000000;
    private static final int DEBUG_DIRECTORY = 6;
    private static final int DEBUG_ENTRY_SIZE = 28;
    private static final int CODEVIEW = 2;

    private final int machine;
    private final long imageBase;
    private final long symbolTable;
    private final long symbolCount;
    private final ByteReader strings;
    private final ByteReader optional;

    static PeFile open(ByteSource source) throws IOException {
        long start =
                read(source, ByteOrder.LITTLE_ENDIAN, "the DOS header", 0x3c, 4).u32();
        ByteReader header = read(source, ByteOrder.LITTLE_ENDIAN, "the PE header", start, HEADER_SIZE + 2);
        if (header.u32() != SIGNATURE) {
            throw new FormatException("file format not recognized: a DOS header with no PE header");
        }
        header.seek(HEADER_SIZE);
        return new PeFile(source, header.u16() == PE32_PLUS ? 8 : 4, header, start + HEADER_SIZE);
    }

    private PeFile(ByteSource source, int addressSize, ByteReader header, long optionalStart) throws IOException {
        super(source, ByteOrder.LITTLE_ENDIAN, addressSize);
        header.seek(4);
        machine = header.u16();
        int sectionCount = header.u16();
        header.skip(4);
        symbolTable = header.u32();
        symbolCount = symbolTable == 0 ? 0 : header.u32();
        header.seek(20);
        int optionalSize = header.u16();
        long stringsStart = symbolTable + symbolCount * SYMBOL_SIZE;
        strings = read(
                "the string table",
                stringsStart,
                symbolTable == 0 ? 0 : read("the string table", stringsStart, 4).u32());

        optional = read("the optional header", optionalStart, optionalSize);
        optional.seek(32L - addressSize);
        imageBase = optional.unsigned(addressSize);
        ByteReader table =
                read("the section headers", optionalStart + optionalSize, (long) sectionCount * SECTION_SIZE);
        while (table.remaining() > 0) {
            readSection(table);
        }
        optional.seek(76L + 4L * addressSize);
        if (optional.u32() > DEBUG_DIRECTORY) {
            optional.skip(8L * DEBUG_DIRECTORY);
            findGuid(imageBase + optional.u32(), optional.u32());
        }
    }

    private void readSection(ByteReader table) throws FormatException {
        String name = table.paddedName(NAME_SIZE);
        if (name.matches("/[0-9]+")) {
            name = new String(strings.stringAt(Long.parseLong(name.substring(1))), StandardCharsets.UTF_8);
        }
        long memorySize = table.u32();
        long address = imageBase + table.u32();
        long fileSize = Math.min(memorySize, table.u32());
        long offset = table.u32();
        table.skip(12);
        boolean isCode = (table.u32() & MEM_EXECUTE) != 0;
        sections.add(Section.of(sections.size(), name, isCode, address, offset, isCode ? memorySize : fileSize));
        segments.add(new Segment(offset, fileSize, address, memorySize, isCode));
    }

    private void findGuid(long directory, long size) throws IOException {
        for (Segment segment : segments) {
            if (size != 0 && Unsigned.fits(directory - segment.address(), size, segment.fileSize())) {
                ByteReader entries =
                        read("the debug directory", segment.offset() + directory - segment.address(), size);
                for (int at = 0; at + DEBUG_ENTRY_SIZE <= size; at += DEBUG_ENTRY_SIZE) {
                    entries.seek(at + 12L);
                    boolean isCodeView = entries.u32() == CODEVIEW && entries.u32() >= 20;
                    entries.seek(at + 24L);
                    long record = entries.u32();
                    // objcopy leaves a debug file's entry pointing past its end.
                    if (isCodeView && Unsigned.fits(record, 20, source().size())) {
                        ByteReader codeView = read("the CodeView record", record, 20);
                        if (codeView.paddedName(4).equals("RSDS")) {
                            readBuildId(codeView, record, 16);
                        }
                    }
                }
            }
        }
    }

    @Override
    public String format() {
        return PE;
    }

    @Override
    public String architecture() {
        return switch (machine) {
            case I386 -> "i386";
            case 0x8664 -> "x86_64";
            case 0x1c4 -> "arm";
            case 0xaa64 -> "aarch64";
            default -> "machine " + machine;
        };
    }

    @Override
    public long imageBase() {
        return imageBase;
    }

    @Override
    public List<SymbolSource> readSymbols() throws IOException {
        if (symbolCount == 0) {
            optional.seek(76L + 4L * addressSize());
            return PeExports.read(this, optional);
        }
        ByteReader table = read("the symbols", symbolTable, symbolCount * SYMBOL_SIZE);
        return List.of(new SymbolSource() {
            @Override
            public String name() {
                return "the COFF symbol table";
            }

            @Override
            public long size() {
                return (long) table.size() + strings.size();
            }

            @Override
            public void collect(List<Entry> entries, boolean variables) throws FormatException {
                // With no sizes, only DWARF can tell where a variable ends.
                while (!variables && table.remaining() > 0) {
                    collectNext(table, entries);
                }
            }
        });
    }

    private void collectNext(ByteReader table, List<SymbolSource.Entry> entries) throws FormatException {
        int first = table.position();
        boolean isLongName = table.u32() == 0;
        long name = isLongName ? table.u32() : 0;
        table.seek(first);
        ByteReader names = isLongName ? strings : ByteReader.of(table.paddedName(NAME_SIZE));
        table.seek((long) first + NAME_SIZE);
        long offset = table.u32();
        int index = (short) table.u16() - 1;
        table.skip(3);
        table.skip((long) table.u8() * SYMBOL_SIZE);
        // A name with a dot first is that of a section or a label.
        if (index >= 0 && index < sections.size() && names.peek(name) != '.') {
            Section section = sections.get(index);
            if (section.holdsCode(offset)) {
                long plain = machine == I386 && names.peek(name) == '_' ? name + 1 : name;
                entries.add(new SymbolSource.Entry(
                        section.address() + offset, 0, section.address() + section.size(), names, plain, 0, false));
            }
        }
    }
}
