package org.dwarfline.internal.object;

import java.io.IOException;
import java.nio.ByteOrder;
import java.util.List;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;

/** A linked Mach-O file for one architecture, or its dSYM. */
final class MachOFile extends ObjectFile {

    private static final int MH_OBJECT = 1;
    private static final int LC_SEGMENT = 1;
    private static final int LC_SYMTAB = 2;
    private static final int LC_SEGMENT_64 = 0x19;
    private static final int LC_UUID = 0x1b;
    private static final int LC_FUNCTION_STARTS = 0x26;
    private static final long HOLDS_INSTRUCTIONS = 0x80000400L;
    private static final int VM_PROT_EXECUTE = 4;
    private static final int NAME_SIZE = 16;
    /** The bits of a symbol's type that tell a debugger's entry, and where the symbol is defined. */
    private static final int N_STAB_AND_TYPE = 0xee;

    private static final int N_SECT = 0x0e;

    private record Extent(long offset, long size) {
        static final Extent NONE = new Extent(0, 0);
    }

    private final String architecture;

    private long textStart;
    private Extent symbols = Extent.NONE;
    private Extent names = Extent.NONE;
    private Extent functionStarts = Extent.NONE;

    static MachOFile open(ByteSource source) throws IOException {
        ByteReader magic = read(source, ByteOrder.BIG_ENDIAN, "the Mach-O header", 0, 4);
        boolean isBig = magic.peek(0) == 0xfe;
        if ((magic.peek(isBig ? 3 : 0) | 1) != 0xcf) {
            throw new FormatException("this part of a universal file is not a Mach-O file");
        }
        return new MachOFile(
                source,
                isBig ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
                magic.peek(isBig ? 3 : 0) == 0xcf ? 8 : 4);
    }

    private MachOFile(ByteSource source, ByteOrder order, int addressSize) throws IOException {
        super(source, order, addressSize);
        ByteReader header = read("the Mach-O header", 4, 20);
        architecture = architecture(header.u32(), header.u32());
        if (header.u32() == MH_OBJECT) {
            throw new FormatException("Mach-O object files are not supported; give the linked file");
        }
        long count = header.u32();
        ByteReader commands = read("the load commands", headerSize(), header.u32());
        for (long i = 0; i < count; i++) {
            int start = commands.position();
            long command = commands.u32();
            long size = commands.u32();
            readCommand((int) command, commands);
            commands.seek(start + Math.max(8, size));
        }
    }

    private long headerSize() {
        return 24L + addressSize();
    }

    static String architecture(long cpu, long subtype) {
        int variant = (int) subtype & 0xffffff;
        return switch ((int) cpu) {
            case 7 -> "i386";
            case 0x1000007 -> variant == 8 ? "x86_64h" : "x86_64";
            case 12 -> variant == 11 ? "armv7s" : variant == 12 ? "armv7k" : "armv7";
            case 0x100000c -> variant == 2 ? "arm64e" : "arm64";
            case 0x200000c -> "arm64_32";
            default -> "cpu " + cpu;
        };
    }

    private void readCommand(int command, ByteReader fields) throws FormatException {
        switch (command) {
            case LC_SEGMENT, LC_SEGMENT_64 -> readSegment(fields);
            case LC_UUID -> readBuildId(fields, headerSize(), 16);
            case LC_FUNCTION_STARTS -> functionStarts = new Extent(fields.u32(), fields.u32());
            case LC_SYMTAB -> {
                symbols = new Extent(fields.u32(), fields.u32() * (8 + addressSize()));
                names = new Extent(fields.u32(), fields.u32());
            }
            default -> {}
        }
    }

    private void readSegment(ByteReader fields) throws FormatException {
        int word = addressSize();
        String name = fields.paddedName(NAME_SIZE);
        long address = fields.unsigned(word);
        long memorySize = fields.unsigned(word);
        long offset = fields.unsigned(word);
        long fileSize = fields.unsigned(word);
        fields.skip(4);
        segments.add(new Segment(offset, fileSize, address, memorySize, (fields.u32() & VM_PROT_EXECUTE) != 0));
        textStart = name.equals("__TEXT") ? address : textStart;
        long count = fields.u32();
        fields.skip(4);
        for (long i = 0; i < count; i++) {
            readSection(fields, word);
        }
    }

    private void readSection(ByteReader fields, int word) throws FormatException {
        String name = fields.paddedName(NAME_SIZE);
        fields.skip(NAME_SIZE);
        long address = fields.unsigned(word);
        long size = fields.unsigned(word);
        long offset = fields.u32();
        fields.skip(12);
        boolean isCode = (fields.u32() & HOLDS_INSTRUCTIONS) != 0;
        fields.skip(4L + word);
        if (name.startsWith("__debug_") || name.startsWith("__zdebug_")) {
            name = "." + name.substring(2) + cutEnding(name);
        }
        sections.add(Section.of(sections.size(), name, isCode, address, offset, size));
    }

    /** What the limit on a name's length took from a DWARF section's. */
    private static String cutEnding(String name) {
        String kind = name.substring(name.indexOf("debug_"));
        for (DebugSection section : DebugSection.values()) {
            if (name.length() == NAME_SIZE && section.elfName().startsWith(kind, 1)) {
                return section.elfName().substring(1 + kind.length());
            }
        }
        return "";
    }

    @Override
    public String format() {
        return MACH_O;
    }

    @Override
    public String architecture() {
        return architecture;
    }

    @Override
    public List<SymbolSource> readSymbols() throws IOException {
        if (symbols.size() == 0) {
            return List.of();
        }
        ByteReader table = read("the symbols", symbols.offset(), symbols.size());
        ByteReader strings = read("the symbols' names", names.offset(), names.size());
        ByteReader starts = read("the function starts", functionStarts.offset(), functionStarts.size());
        return List.of(new SymbolSource() {
            @Override
            public String name() {
                return "the symbol table";
            }

            @Override
            public long size() {
                return (long) table.size() + strings.size();
            }

            @Override
            public void collect(List<Entry> entries, boolean variables) throws FormatException {
                if (variables) {
                    return; // With no sizes, only DWARF can tell where one ends.
                }
                // Symbols have no sizes, so in a stripped file only these keep one from claiming the next function.
                for (long address = textStart; starts.peek(starts.position()) != 0; ) {
                    address += starts.uleb();
                    long start = addressSize() == 4 && architecture.startsWith("armv") ? address & ~1L : address;
                    entries.add(new Entry(start, 0, start, strings, Entry.NAMELESS, 0, false));
                }
                while (table.remaining() > 0) {
                    collectNext(table, strings, entries);
                }
            }
        });
    }

    private void collectNext(ByteReader table, ByteReader strings, List<SymbolSource.Entry> entries)
            throws FormatException {
        long name = table.u32();
        int type = table.u8();
        int index = table.u8() - 1;
        table.skip(2);
        long start = table.unsigned(addressSize());
        if ((type & N_STAB_AND_TYPE) != N_SECT || index < 0 || index >= sections.size()) {
            return;
        }
        Section section = sections.get(index);
        if (section.holdsCode(start - section.address())) {
            // The compiler puts an underscore before every name.
            long plain = strings.peek(name) == '_' ? name + 1 : name;
            entries.add(new SymbolSource.Entry(start, 0, section.address() + section.size(), strings, plain, 0, false));
        }
    }
}
