package org.dwarfline.internal.line;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;

/**
 * Finds the addresses that a line program sets, by searching for the bytes of that opcode. It is many times quicker than
 * running the program. Other bytes may look the same, so the result only says which programs are worth running.
 */
public final class SequenceStarts {
    private static final int SET_ADDRESS = 2;
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private SequenceStarts() {}

    /** None if the program is damaged. */
    public static LongList of(DebugSections sections, long program, int addressSize) {
        LongList starts = new LongList();
        try {
            byte[] bytes = sections.copy(DebugSection.LINE, program, ProgramChain.sizeAt(sections, program));
            search(bytes, sections.order(), addressSize, starts);
            if (addressSize == ShortAddresses.WIDE) {
                search(bytes, sections.order(), ShortAddresses.SHORT, starts);
            }
        } catch (FormatException _) {
            // It gives no rows either.
        }
        return starts;
    }

    /** The opcode is a zero, a length, {@link #SET_ADDRESS} and the address. The length is the rarest of those bytes. */
    private static void search(byte[] bytes, ByteOrder order, int addressSize, LongList starts) throws FormatException {
        ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        ByteReader reader = new ByteReader(bytes, order, "a line program", 0);
        int length = 1 + addressSize;
        for (int word = 1; word + Long.BYTES <= bytes.length; word += Long.BYTES) {
            long differences = words.getLong(word) ^ (length * ONES);
            for (long hits = (differences - ONES) & ~differences & HIGH_BITS; hits != 0; hits &= hits - 1) {
                int at = word + (Long.numberOfTrailingZeros(hits) >> 3);
                if (bytes[at - 1] == 0
                        && at + length < bytes.length
                        && bytes[at] == length
                        && bytes[at + 1] == SET_ADDRESS) {
                    reader.seek(at + 2L);
                    starts.add(reader.unsigned(addressSize));
                }
            }
        }
    }
}
