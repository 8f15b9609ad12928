package org.dwarfline.model;

/**
 * A place in a source file.
 *
 * @param path the file as the compiler recorded it, joined to its compilation directory
 * @param line from 1; 0 for code that the compiler ties to no line
 * @param column from 1; 0 if unknown
 * @param discriminator tells apart blocks of code on one line; usually 0
 */
public record SourceLocation(Text path, int line, int column, int discriminator) {
    /** The path as a string. */
    public String file() {
        return path.toString();
    }

    /** {@code file:line:column}, without the parts that are unknown. */
    @Override
    public String toString() {
        return line == 0 ? file() : file() + ":" + line + (column == 0 ? "" : ":" + column);
    }
}
