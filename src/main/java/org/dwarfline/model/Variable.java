package org.dwarfline.model;

import org.jspecify.annotations.Nullable;

/**
 * A global or static variable.
 *
 * @param linkageName its symbol's name, mangled in C++ and Rust
 * @param size in bytes
 * @param declaration its file and line; only a file's name, with line 0, if the symbol table alone knows it
 */
public record Variable(
        Text linkageName, long start, long size, @Nullable SourceLocation declaration) {
    /** The readable name. */
    public String name() {
        return linkageName.demangled().toString();
    }
}
