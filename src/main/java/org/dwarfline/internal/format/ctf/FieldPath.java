package org.dwarfline.internal.format.ctf;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one field refers to an earlier one.
 *
 * @param origin null to start from the structure that holds the referring field
 * @param levelsUp how many structures to leave first; {@link #NEAREST} to try each in turn, and then the earlier scopes
 */
record FieldPath(@Nullable Scope origin, int levelsUp, List<String> names) {
    static final int NEAREST = -1;

    /** A path of CTF 1.8, such as "stream.event.header.id" or "len". */
    static FieldPath parse(String dotted) {
        for (Scope scope : Scope.values()) {
            if (dotted.startsWith(scope.prefix)) {
                return new FieldPath(scope, 0, split(dotted.substring(scope.prefix.length())));
            }
        }
        return new FieldPath(null, NEAREST, split(dotted));
    }

    private static List<String> split(String dotted) {
        return List.of(dotted.split("\\.", -1));
    }

    @Override
    public String toString() {
        return String.join(".", names);
    }
}
