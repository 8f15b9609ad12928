package org.dwarfline.internal.object;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Names the stubs through which x86-64 and AArch64 code calls other modules. They have no symbols, but each jumps through
 * a slot whose relocation names the function.
 */
public final class PltStubs {
    private static final int MAX_TABLE_SIZE = 1 << 26;
    private static final int MAX_NAME_LENGTH = 1 << 12;
    /** Of a relocation, and of a symbol. */
    private static final int ENTRY_SIZE = 24;

    private static final int ENDBR64 = 0xfa1e0ff3;
    private static final byte BND_PREFIX = (byte) 0xf2;
    private static final short JUMP_THROUGH_SLOT = 0x25ff;
    private static final int BTI_C = 0xd503245f;
    private static final int BR_X17 = 0xd61f0220;

    private final ModuleImage image;
    /** By the address of a slot; read on first use. */
    private @Nullable Map<Long, Integer> symbols;

    public PltStubs(ModuleImage image) {
        this.image = image;
    }

    /** The function that the stub at a link-time address leads to; null if there is no such stub. */
    public @Nullable String targetAt(long address) throws IOException {
        for (String name : List.of(".plt", ".plt.sec", ".plt.got")) {
            Section stubs = image.section(name);
            if (stubs != null && stubs.holds(address - stubs.address())) {
                long slot = switch (image.headers().architecture()) {
                    case "x86_64" -> slotOnX86(stubs, address);
                    case "aarch64" -> slotOnAarch64(stubs, address);
                    default -> 0;
                };
                return slot == 0 ? null : nameOf(symbols().getOrDefault(slot, 0));
            }
        }
        return null;
    }

    /** 0 if the stub is of another kind. */
    private long slotOnX86(Section stubs, long address) throws IOException {
        boolean isMarked = bytesAt(stubs.address(), Integer.BYTES).getInt() == ENDBR64;
        int size = stubs.name().equals(".plt.got") && !isMarked ? 8 : 16;
        long start = address - (address - stubs.address()) % size;
        ByteBuffer code = bytesAt(start, size);
        int at = code.getInt(0) == ENDBR64 && size == 16 ? Integer.BYTES : 0;
        at += code.get(at) == BND_PREFIX ? 1 : 0;
        return code.getShort(at) == JUMP_THROUGH_SLOT ? start + at + 6 + code.getInt(at + 2) : 0;
    }

    /** A stub is "adrp x16", "ldr x17", an addition and "br x17". Some are longer, so its start is searched for. */
    private long slotOnAarch64(Section stubs, long address) throws IOException {
        long word = address & -Integer.BYTES;
        long last = bytesAt(word, Integer.BYTES).getInt() == BTI_C ? word + Integer.BYTES : word;
        for (long at = last; last - at <= 16 && stubs.holds(at - stubs.address()); at -= Integer.BYTES) {
            int instruction = bytesAt(at, Integer.BYTES).getInt();
            if (instruction == BR_X17 && at != last) {
                return 0;
            }
            if ((instruction & 0x9f00001f) == 0x90000010) {
                int pages = (instruction << 8 >> 13 << 2) | (instruction >>> 29 & 3);
                int load = bytesAt(at + Integer.BYTES, Integer.BYTES).getInt();
                return (load & 0xffc003ff) == 0xf9400211
                        ? (at & -4096) + pages * 4096L + (load >>> 10 & 0xfff) * 8L
                        : 0;
            }
        }
        return 0;
    }

    private Map<Long, Integer> symbols() throws IOException {
        Map<Long, Integer> known = symbols;
        if (known == null) {
            known = new HashMap<>();
            for (String name : List.of(".rela.plt", ".rela.dyn")) {
                Section table = image.section(name);
                if (table != null && table.size() > 0 && table.size() <= MAX_TABLE_SIZE) {
                    addSymbols(bytesAt(table.address(), (int) table.size()), known);
                }
            }
            symbols = known;
        }
        return known;
    }

    private static void addSymbols(ByteBuffer relocations, Map<Long, Integer> bySlot) {
        for (int at = 0; at + ENTRY_SIZE <= relocations.limit(); at += ENTRY_SIZE) {
            int symbol = relocations.getInt(at + 12);
            if (symbol != 0) {
                bySlot.put(relocations.getLong(at), symbol);
            }
        }
    }

    private @Nullable String nameOf(long symbol) throws IOException {
        Section table = image.section(".dynsym");
        Section strings = image.section(".dynstr");
        if (symbol <= 0 || table == null || strings == null || !table.holds(symbol * ENTRY_SIZE)) {
            return null;
        }
        long offset = Integer.toUnsignedLong(
                bytesAt(table.address() + symbol * ENTRY_SIZE, Integer.BYTES).getInt());
        String text = new String(image.bytesAt(strings.address() + offset, MAX_NAME_LENGTH), StandardCharsets.UTF_8);
        int end = text.indexOf(0);
        return end > 0 && strings.holds(offset) ? text.substring(0, end) : null;
    }

    /** Padded with zeros where the segment ends first. */
    private ByteBuffer bytesAt(long address, int count) throws IOException {
        return ByteBuffer.allocate(count).put(0, image.bytesAt(address, count)).order(ByteOrder.LITTLE_ENDIAN);
    }
}
