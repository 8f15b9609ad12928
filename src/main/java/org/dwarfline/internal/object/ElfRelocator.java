package org.dwarfline.internal.object;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.io.Storage;
import org.dwarfline.internal.object.ObjectFile.Piece;
import org.jspecify.annotations.Nullable;

/** Does a linker's work on the DWARF of a file that is not linked, for the addresses that its sections were given. */
final class ElfRelocator {
    private static final int STT_TLS = 6;
    private static final int SHF_TLS = 0x400;

    private final ElfFile file;
    private final Map<Integer, Piece> pieces;
    private @Nullable ElfSymbolCursor symbols;
    // Most relocations in a row name the same symbol.
    private long lastSymbol = -1;
    private long lastSymbolValue;

    ElfRelocator(ElfFile file, Map<Integer, Piece> pieces) {
        this.file = file;
        this.pieces = pieces;
    }

    void relocate() throws IOException {
        for (Section section : file.sections()) {
            Piece target = pieces.get((int) section.info());
            if (target != null && section.name().startsWith(".crel")) {
                throw new FormatException(
                        section.name() + " holds compact relocations (CREL), which are not supported");
            }
            if (target != null && (section.type() == Section.REL || section.type() == Section.RELA)) {
                if (symbols == null) {
                    symbols = new ElfSymbolCursor(file, file.linkOf(section));
                }
                ByteReader list = file.read(section);
                while (list.remaining() > 0) {
                    applyNext(list, section.type() == Section.RELA, symbols, target.bytes());
                }
            }
        }
    }

    private void applyNext(ByteReader list, boolean hasAddend, ElfSymbolCursor table, Storage target)
            throws FormatException {
        int word = file.addressSize();
        long offset = list.unsigned(word);
        long info = readInfo(list);
        long addend = hasAddend ? list.unsigned(word) : 0;
        int type = word == 8 ? (int) info : (int) info & 0xff;
        long symbol = word == 8 ? info >>> 32 : info >>> 8;
        Patch patch = Patch.of(file.machine(), type);
        if (patch == null && isThreadLocal(table, symbol)) {
            return;
        }
        if (patch == null) {
            throw list.error("relocation type " + type + " of " + file.architecture() + " is not supported,");
        }
        if (patch.bits() == 0) {
            return;
        }
        int size = patch.bits() == Patch.ULEB ? ulebSize(target, offset) : (patch.bits() + 7) / 8;
        if (!Unsigned.fits(offset, size, target.size())) {
            throw list.error("a relocation outside its section");
        }
        long operand = symbolValue(table, symbol) + addend;
        if (patch.bits() == 16 && file.hasShortAddresses() && operand > 0xffff) {
            throw list.error("the sections are too large for their two-byte addresses,");
        }
        // Without an addend in the relocation, the field holds it.
        Patch.Action action = hasAddend ? patch.action() : Patch.Action.ADD;
        long old = action == Patch.Action.SET && patch.bits() != 6 ? 0 : read(target, offset, size, patch);
        long result = action == Patch.Action.SET ? operand : action == Patch.Action.ADD ? old + operand : old - operand;
        write(target, offset, size, patch, patch.bits() == 6 ? (old & 0xc0) | (result & 0x3f) : result);
    }

    /** 64-bit MIPS has a symbol and then bytes for three types, of which DWARF uses the last, in either byte order. */
    private long readInfo(ByteReader list) throws FormatException {
        if (file.machine() != ElfMachine.MIPS || file.addressSize() != 8) {
            return list.unsigned(file.addressSize());
        }
        long symbol = list.u32();
        int types = (int) list.u32();
        return symbol << 32
                | Integer.toUnsignedLong(file.order() == ByteOrder.BIG_ENDIAN ? types : Integer.reverseBytes(types));
    }

    /** Each machine has its own types for such a variable's offset, which says nothing of code. */
    private static boolean isThreadLocal(ElfSymbolCursor symbol, long index) throws FormatException {
        symbol.read(index);
        Section section = symbol.section;
        return symbol.type == STT_TLS || (section != null && (section.flags() & SHF_TLS) != 0);
    }

    private long symbolValue(ElfSymbolCursor symbol, long index) throws FormatException {
        if (index != lastSymbol) {
            symbol.read(index);
            Section section = symbol.section;
            if (file.machine() == ElfMachine.INTEL_GT && section != null && !section.isCode()) {
                // zebin's symbol for a section has the index of the section being patched, and the right name.
                section = file.section(new String(symbol.names.stringAt(symbol.name), StandardCharsets.UTF_8));
            }
            Piece piece = section == null ? null : pieces.get(section.index());
            lastSymbolValue = symbol.value + (piece != null ? piece.offset() : section != null ? section.address() : 0);
            lastSymbol = index;
        }
        return lastSymbolValue;
    }

    private static int ulebSize(Storage target, long offset) {
        int size = 1;
        while (size < 10 && Unsigned.fits(offset, size, target.size()) && target.get(offset + size - 1) < 0) {
            size++;
        }
        return size;
    }

    private long read(Storage target, long offset, int size, Patch patch) {
        long value = 0;
        for (int i = 0; i < size; i++) {
            value |= (long) (target.get(offset + i) & (patch.bits() == Patch.ULEB ? 0x7f : 0xff))
                    << shift(i, size, patch);
        }
        return value;
    }

    private void write(Storage target, long offset, int size, Patch patch, long value) {
        for (int i = 0; i < size; i++) {
            long bits = value >>> shift(i, size, patch);
            target.put(
                    offset + i, (byte) (patch.bits() != Patch.ULEB ? bits : i + 1 < size ? bits | 0x80 : bits & 0x7f));
        }
    }

    /** Where a field's byte belongs in its value. */
    private int shift(int index, int size, Patch patch) {
        return patch.bits() == Patch.ULEB
                ? 7 * index
                : 8 * (file.order() == ByteOrder.BIG_ENDIAN ? size - 1 - index : index);
    }
}
