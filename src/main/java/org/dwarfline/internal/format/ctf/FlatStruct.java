package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import java.util.List;
import org.dwarfline.internal.format.ctf.StructClass.Member;
import org.jspecify.annotations.Nullable;

/** Integers at fixed places, as most contexts and many payloads are. They take one bounds check and no boxes. */
final class FlatStruct {
    private static final int MAX_BITS = 1 << 16;

    private final int alignment;
    private final IntegerClass[] members;
    // In bits.
    private final int[] offsets;
    private final int size;

    private FlatStruct(int alignment, IntegerClass[] members, int[] offsets, int size) {
        this.alignment = alignment;
        this.members = members;
        this.offsets = offsets;
        this.size = size;
    }

    /** Null unless all members are integers of a fixed size. No member may have a larger alignment. */
    static @Nullable FlatStruct of(List<Member> members, int alignment) {
        IntegerClass[] integers = new IntegerClass[members.size()];
        int[] offsets = new int[integers.length];
        int size = 0;
        for (int i = 0; i < integers.length; i++) {
            if (!(members.get(i).type() instanceof IntegerClass integer)
                    || integer.layout.size() == BitLayout.VARIABLE
                    || size + integer.alignment > MAX_BITS) {
                return null;
            }
            integers[i] = integer;
            offsets[i] = size + (-size & (integer.alignment - 1));
            size = offsets[i] + integer.layout.size();
        }
        return new FlatStruct(alignment, integers, offsets, size);
    }

    int count() {
        return members.length;
    }

    void read(Decoder decoder, long[] values) throws IOException {
        BitReader bits = decoder.bits;
        int start = bits.take(alignment, size);
        for (int i = 0; i < members.length; i++) {
            IntegerClass member = members[i];
            values[i] = member.finish(decoder, bits.numberAt(start + offsets[i], member.layout), member.layout.size());
        }
    }
}
