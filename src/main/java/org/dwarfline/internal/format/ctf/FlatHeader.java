package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import java.util.List;
import org.dwarfline.internal.format.ctf.StructClass.Member;
import org.dwarfline.internal.format.ctf.VariantClass.Option;
import org.jspecify.annotations.Nullable;

/**
 * An event header of LTTng's shape: integers, one of which selects among flat structures. Only the roles in a header
 * matter, so this reads one without building its values. For one thread at a time.
 */
final class FlatHeader {
    private final FlatStruct leading;
    private final int tagIndex;
    private final IntegerClass tag;
    private final Ranges[] ranges;
    private final FlatStruct[] options;
    private final long[] scratch;

    private FlatHeader(FlatStruct leading, int tagIndex, IntegerClass tag, Ranges[] ranges, FlatStruct[] options) {
        this.leading = leading;
        this.tagIndex = tagIndex;
        this.tag = tag;
        this.ranges = ranges;
        this.options = options;
        int longest = leading.count();
        for (FlatStruct option : options) {
            longest = Math.max(longest, option.count());
        }
        scratch = new long[longest];
    }

    /** Null for a header of any other shape. */
    static @Nullable FlatHeader of(@Nullable StructClass header) {
        if (header == null || header.size() < 2) {
            return null;
        }
        List<Member> members = header.members();
        FlatStruct leading = FlatStruct.of(members.subList(0, members.size() - 1), header.alignment);
        if (leading == null || !(members.getLast().type() instanceof VariantClass variant)) {
            return null;
        }
        int tagIndex = variant.selector == null ? -1 : variant.selector.siblingIn(header, Scope.EVENT_HEADER);
        if (tagIndex < 0
                || !(members.get(tagIndex).type() instanceof IntegerClass tag)
                || tag.kind() == IntegerClass.Kind.BOOLEAN) {
            return null;
        }
        Ranges[] ranges = new Ranges[variant.options.size()];
        FlatStruct[] options = new FlatStruct[ranges.length];
        for (int i = 0; i < options.length; i++) {
            Option option = variant.options.get(i);
            Ranges selecting = option.rangesOf(tag);
            if (selecting == null || !(option.type() instanceof StructClass struct) || struct.flat == null) {
                return null;
            }
            ranges[i] = selecting;
            options[i] = struct.flat;
        }
        return new FlatHeader(leading, tagIndex, tag, ranges, options);
    }

    /** Returns false, somewhere in the header, if the tag selects nothing. */
    boolean read(Decoder decoder) throws IOException {
        leading.read(decoder, scratch);
        for (int i = 0; i < options.length; i++) {
            if (ranges[i].contains(scratch[tagIndex], tag.isSigned())) {
                options[i].read(decoder, scratch);
                return true;
            }
        }
        return false;
    }
}
