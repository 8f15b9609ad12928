package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import java.util.List;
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

    /** The member that it names, when a member of a scope's outermost structure uses it; else negative. */
    int siblingIn(StructClass outermost, Scope scope) {
        boolean isSibling = names.size() == 1 && (origin == null ? levelsUp <= 0 : origin == scope);
        return isSibling ? outermost.indexOf(names.getFirst()) : -1;
    }

    @Override
    public long in(Decoder decoder) throws IOException {
        return decoder.fields.integerAt(this);
    }

    @Override
    public String toString() {
        return String.join(".", names);
    }
}
