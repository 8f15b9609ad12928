package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import java.util.List;
import org.dwarfline.internal.io.FormatException;

/** An IEEE 754 number. A value is a {@code Float} or a {@code Double}. */
public final class FloatClass extends FieldClass {
    private static final int HALF_SIZE = 16;

    private final BitLayout layout;

    FloatClass(BitLayout layout) throws FormatException {
        super(layout.alignment(), List.of());
        if (layout.size() != HALF_SIZE && layout.size() != Float.SIZE && layout.size() != Double.SIZE) {
            throw new FormatException("floating-point numbers of " + layout.size() + " bits are not supported");
        }
        this.layout = layout;
    }

    @Override
    Object decode(Decoder decoder) throws IOException {
        long bits = decoder.bits.read(layout);
        if (layout.size() == Double.SIZE) {
            return Double.longBitsToDouble(bits);
        }
        return layout.size() == Float.SIZE ? Float.intBitsToFloat((int) bits) : Float.float16ToFloat((short) bits);
    }
}
