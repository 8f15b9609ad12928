package org.dwarfline.model;

import org.jspecify.annotations.Nullable;

/**
 * One function at work at an address.
 *
 * @param subprogram the function
 * @param location where it is: in the innermost frame the address's own place, in the others the inlined call
 * @param inlined whether this function was inlined into the next frame's
 * @param startAddress where this copy of the function starts, or {@link #NO_ADDRESS}
 */
public record Frame(Subprogram subprogram, @Nullable SourceLocation location, boolean inlined, long startAddress) {
    public static final long NO_ADDRESS = -1;

    /** The function's readable name, demangled on first request; null if unknown. */
    public @Nullable String function() {
        Text name = subprogram.linkageName();
        return name == null ? null : name.demangled().toString();
    }

    /**
     * The function's qualified name without its return type, parameters or template arguments, such as
     * {@code std::vector::push_back}; null if unknown. Overloads and instances of a template share it.
     */
    public @Nullable String shortName() {
        Text name = subprogram.linkageName();
        return name == null ? null : name.shortName();
    }

    /** The function's name as the linker knows it; null if unknown. */
    public @Nullable String linkageName() {
        Text name = subprogram.linkageName();
        return name == null ? null : name.toString();
    }

    /** The line that declares this frame's own function; 0 if unknown. */
    public int declarationLine() {
        return subprogram.declarationLine();
    }

    @Override
    public String toString() {
        String function = function();
        return (function == null ? "??" : function) + (location == null ? "" : " at " + location);
    }
}
