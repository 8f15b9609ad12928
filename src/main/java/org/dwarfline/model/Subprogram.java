package org.dwarfline.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A function as the source declares it, shared by every frame that runs its code.
 *
 * @param linkageName the name that the linker knows, mangled in C++ and Rust; the plain name if there is no other
 * @param plainName the name with no scope and no parameters
 * @param declarationFile the file that declares it
 * @param declarationLine the line that declares it; 0 if unknown
 */
public record Subprogram(
        @Nullable Text linkageName,
        @Nullable Text plainName,
        @Nullable Text declarationFile,
        int declarationLine) {
    /** A function of which nothing is known. */
    public static final Subprogram UNKNOWN = new Subprogram(null, null, null, 0);

    // A record's own two methods are slow until they are fully compiled, and an index hashes every function.

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Subprogram that
                && declarationLine == that.declarationLine
                && Objects.equals(linkageName, that.linkageName)
                && Objects.equals(plainName, that.plainName)
                && Objects.equals(declarationFile, that.declarationFile);
    }

    @Override
    public int hashCode() {
        return 31 * Objects.hashCode(linkageName) + declarationLine;
    }
}
