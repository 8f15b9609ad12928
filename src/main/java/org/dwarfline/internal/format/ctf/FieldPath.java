package org.dwarfline.internal.format.ctf;

import java.util.List;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/**
 * How one field refers to an earlier one.
 *
 * @param origin null to start from the structure that holds the referring field
 * @param levelsUp how many structures to leave first; {@link #NEAREST} to try each in turn, and then the earlier scopes
 */
record FieldPath(@Nullable Scope origin, int levelsUp, List<String> names) implements Length {
    static final int NEAREST = -1;

    /** A path of CTF 1.8, such as "stream.event.header.id" or "len". */
    static FieldPath parse(String dotted) {
        for (Scope scope : Scope.values()) {
            if (dotted.startsWith(scope.prefix)) {
                return new FieldPath(
                        scope,
                        0,
                        List.of(dotted.substring(scope.prefix.length()).split("\\.")));
            }
        }
        return new FieldPath(null, NEAREST, List.of(dotted.split("\\.")));
    }

    @Override
    public long in(Decoder decoder) throws FormatException {
        return decoder.fields.integerAt(this);
    }

    @Override
    public String toString() {
        return String.join(".", names);
    }
}
