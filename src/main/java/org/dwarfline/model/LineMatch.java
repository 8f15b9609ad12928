package org.dwarfline.model;

import java.util.List;

/**
 * Where a debugger would stop for a source line.
 *
 * @param line the line that the copies are of; the one asked for if there are none
 * @param moved whether the line asked for has no code, so that this is the next line that has some
 * @param copies one for each function or inlined call that has code of the line, by address
 */
public record LineMatch(int line, boolean moved, List<Copy> copies) {
    /** The first statement of one copy of the line, and the full path of its file. */
    public record Copy(Address address, Text path) {}
}
