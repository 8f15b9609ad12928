package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import java.util.List;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/** Finds the fields that lengths and selectors refer to, among those that are decoded or being decoded. */
final class EarlierFields {
    private static final Scope[] SCOPES = Scope.values();

    final @Nullable Fields[] finished = new Fields[SCOPES.length];
    private final Decoder decoder;
    private Scope scope = Scope.PACKET_HEADER;

    // The structures that are open, outermost first. A member that is not decoded yet is null.
    private final StructClass[] types = new StructClass[FieldClass.MAX_DEPTH];
    private final Object[][] values = new Object[FieldClass.MAX_DEPTH][];
    private int depth;

    /** The class of the integer that was found last. */
    @Nullable
    IntegerClass foundClass;

    private long foundValue;

    EarlierFields(Decoder decoder) {
        this.decoder = decoder;
    }

    void begin(Scope next) {
        scope = next;
        depth = 0;
    }

    void enter(StructClass type, Object[] members) {
        types[depth] = type;
        values[depth++] = members;
    }

    void leave() {
        depth--;
    }

    long integerAt(FieldPath path) throws IOException {
        if (!find(path)) {
            throw new FormatException("the metadata refers to " + path + ", which is no earlier integer field");
        }
        return foundValue;
    }

    private boolean find(FieldPath path) throws IOException {
        Scope origin = path.origin();
        if (origin != null) {
            return origin == scope ? findInOpen(0, path.names(), 0) : findInScope(origin.index, path.names());
        }
        if (path.levelsUp() != FieldPath.NEAREST) {
            return findInOpen(depth - 1 - path.levelsUp(), path.names(), 0);
        }
        for (int level = depth - 1; level >= 0; level--) {
            if (findInOpen(level, path.names(), 0)) {
                return true;
            }
        }
        for (int earlier = scope.index - 1; earlier >= 0; earlier--) {
            if (findInScope(earlier, path.names())) {
                return true;
            }
        }
        return false;
    }

    private boolean findInScope(int index, List<String> names) throws IOException {
        Fields fields = index < scope.index ? decoder.finished(index) : null;
        return fields != null && findInFinished(fields.type(), fields.values(), names, 0);
    }

    private boolean findInOpen(int level, List<String> names, int next) {
        int index = level >= 0 && level < depth && next < names.size() ? types[level].indexOf(names.get(next)) : -1;
        if (index < 0) {
            return false;
        }
        Object[] members = values[level];
        if (members[index] != null) {
            return findInFinished(types[level].member(index).type(), members[index], names, next + 1);
        }
        // The member that is being decoded leads, through any arrays and variants, to the next open structure.
        return (index == 0 || members[index - 1] != null) && findInOpen(level + 1, names, next + 1);
    }

    private boolean findInFinished(@Nullable FieldClass type, @Nullable Object value, List<String> names, int next) {
        if (value instanceof VariantClass.Choice choice) {
            return findInFinished(choice.type(), choice.value(), names, next);
        }
        if (next == names.size() && type instanceof IntegerClass integer && value instanceof Long number) {
            foundClass = integer;
            foundValue = number;
            return true;
        }
        if (next < names.size() && type instanceof StructClass struct && value instanceof Object[] members) {
            int index = struct.indexOf(names.get(next));
            return index >= 0 && findInFinished(struct.member(index).type(), members[index], names, next + 1);
        }
        return false;
    }
}
