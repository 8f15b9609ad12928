package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import java.util.List;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** Named fields, one after another. A value is an {@code Object[]}. */
public final class StructClass extends FieldClass {
    /**
     * One field of a structure.
     *
     * @param key what other fields call it, which in CTF 1.8 may start with an underscore that its name lacks
     * @param label ", NAME = ", which a listing copies in one piece
     */
    public record Member(Text name, String key, FieldClass type, Text label) {
        Member(Text name, String key, FieldClass type) {
            this(name, key, type, Text.of(", " + name + " = "));
        }
    }

    /** Null unless it is only integers of fixed sizes. */
    final @Nullable FlatStruct flat;

    private final Member[] members;
    private final boolean isInternal;

    StructClass(List<Member> members, long leastAlignment) throws FormatException {
        super(
                members.stream().mapToLong(member -> member.type().alignment).reduce(leastAlignment, Math::max),
                members.stream().map(Member::type).toList());
        this.members = members.toArray(new Member[0]);
        flat = FlatStruct.of(members, alignment);
        isInternal = !members.isEmpty()
                && members.stream().allMatch(member -> member.type().isInternal());
    }

    public int size() {
        return members.length;
    }

    public List<Member> members() {
        return List.of(members);
    }

    public Member member(int index) {
        return members[index];
    }

    /** The index of the member with this key, or else this name; negative if there is none. */
    public int indexOf(String name) {
        for (int i = 0; i < members.length; i++) {
            if (members[i].key().equals(name)) {
                return i;
            }
        }
        return indexOfName(name);
    }

    /** Negative if no member is shown under this name. */
    public int indexOfName(String name) {
        for (int i = 0; i < members.length; i++) {
            if (members[i].name().toString().equals(name)) {
                return i;
            }
        }
        return -1;
    }

    /** Like {@link #indexOf}, but negative too if the member is no integer. */
    public int indexOfInteger(String name) {
        int index = indexOf(name);
        return index >= 0 && members[index].type() instanceof IntegerClass ? index : -1;
    }

    @Override
    Object[] decode(Decoder decoder) throws IOException {
        decoder.bits.align(alignment);
        Object[] values = decoder.allocate(members.length);
        decoder.fields.enter(this, values);
        for (int i = 0; i < values.length; i++) {
            values[i] = members[i].type().decode(decoder);
        }
        decoder.fields.leave();
        return values;
    }

    @Override
    public boolean isInternal() {
        return isInternal;
    }
}
