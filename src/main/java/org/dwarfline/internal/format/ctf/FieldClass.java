package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import java.util.List;
import org.dwarfline.internal.io.FormatException;

/**
 * How a field is encoded, whichever version of the metadata said so. Each kind documents the Java type of its values.
 * Immutable.
 */
public abstract sealed class FieldClass
        permits IntegerClass, FloatClass, BytesClass, StructClass, ArrayClass, VariantClass {
    /** Decoding recurses, so this keeps it far from the end of the stack. */
    static final int MAX_DEPTH = 100;

    /** Aliases can double a class with each line of metadata. */
    private static final long MAX_PARTS = 1 << 20;

    /** In bits. */
    final int alignment;

    private final int depth;
    private final long parts;

    FieldClass(long alignment, List<FieldClass> children) throws FormatException {
        if (Long.bitCount(alignment) != 1 || alignment < 0 || alignment > 1 << 30) {
            throw new FormatException("an alignment of " + alignment + " bits is not a power of two up to 2^30");
        }
        this.alignment = (int) alignment;
        int deepest = 0;
        long count = 1;
        for (FieldClass child : children) {
            deepest = Math.max(deepest, child.depth);
            count += child.parts;
        }
        depth = deepest + 1;
        parts = count;
        if (depth > MAX_DEPTH || parts > MAX_PARTS) {
            throw new FormatException(
                    "a type exceeds the limit of " + MAX_DEPTH + " levels or " + MAX_PARTS + " parts");
        }
    }

    abstract Object decode(Decoder decoder) throws IOException;

    /** Whether it serves only the decoding, such as a packet's size, and so is not shown. */
    public boolean isInternal() {
        return false;
    }
}
