package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import java.util.List;
import org.dwarfline.internal.io.FormatException;

/** Fields of one class. A value is an {@code Object[]}. */
public final class ArrayClass extends FieldClass {
    private final FieldClass element;
    private final Length length;

    ArrayClass(FieldClass element, Length length, long leastAlignment) throws FormatException {
        super(Math.max(leastAlignment, element.alignment), List.of(element));
        this.element = element;
        this.length = length;
    }

    public FieldClass element() {
        return element;
    }

    @Override
    Object decode(Decoder decoder) throws IOException {
        decoder.bits.align(alignment);
        Object[] values = decoder.allocate(length.in(decoder));
        for (int i = 0; i < values.length; i++) {
            values[i] = element.decode(decoder);
        }
        return values;
    }

    @Override
    public boolean isInternal() {
        return element.isInternal();
    }
}
