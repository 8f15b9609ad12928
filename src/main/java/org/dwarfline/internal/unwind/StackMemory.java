package org.dwarfline.internal.unwind;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.dwarfline.internal.collect.Unsigned;

/** What was saved of a process's memory, as little-endian words. */
public interface StackMemory {
    /** Whether all eight bytes at the address were saved. */
    boolean holds(long address);

    /** The word at an address that it holds. */
    long word(long address) throws IOException;

    /** A copy of the memory from {@code start} on, as perf takes of the top of a stack. */
    static StackMemory ofCopy(long start, byte[] bytes, int offset, int length) {
        ByteBuffer copy = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        return new StackMemory() {
            @Override
            public boolean holds(long address) {
                return Unsigned.fits(address - start, Long.BYTES, length);
            }

            @Override
            public long word(long address) {
                return copy.getLong(offset + (int) (address - start));
            }
        };
    }
}
