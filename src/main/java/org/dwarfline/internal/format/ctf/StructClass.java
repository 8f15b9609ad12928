package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import java.util.List;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.model.Text;

/** Named fields, one after another. A value is an {@code Object[]}. */
public final class StructClass extends FieldClass {
    /**
     * One field of a structure.
     *
     * @param key what other fields call it, which in CTF 1.8 may start with an underscore that its name lacks
     */
    public record Member(Text name, String key, FieldClass type) {}

    private final Member[] members;
    private final boolean isInternal;

    StructClass(List<Member> members, long leastAlignment) throws FormatException {
        super(
                members.stream().mapToLong(member -> member.type().alignment).reduce(leastAlignment, Math::max),
                members.stream().map(Member::type).toList());
        this.members = members.toArray(new Member[0]);
        isInternal = !members.isEmpty()
                && members.stream().allMatch(member -> member.type().isInternal());
    }

    public int size() {
        return members.length;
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
        for (int i = 0; i < members.length; i++) {
            if (members[i].name().toString().equals(name)) {
                return i;
            }
        }
        return -1;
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
