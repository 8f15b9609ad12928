package org.dwarfline.internal.format.ctf;

import java.nio.ByteOrder;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/**
 * Where the bits of a number are.
 *
 * @param size in bits; {@link #VARIABLE} for LEB128
 * @param order null for that of the trace
 * @param isReversed whether the bits come in the opposite of the byte order's usual order
 */
record BitLayout(int size, long alignment, @Nullable ByteOrder order, boolean isReversed) {
    static final int VARIABLE = 0;
    static final BitLayout LEB128 = new BitLayout(VARIABLE, Byte.SIZE, null, false);

    static BitLayout fixed(long size, long alignment, @Nullable ByteOrder order, boolean isReversed)
            throws FormatException {
        if (size < 1 || size > Long.SIZE) {
            throw new FormatException("numbers of " + size + " bits are not supported; the limit is 64");
        }
        return new BitLayout((int) size, alignment, order, isReversed);
    }
}
