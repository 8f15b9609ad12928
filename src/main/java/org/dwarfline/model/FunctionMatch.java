package org.dwarfline.model;

import java.util.List;

/** A function, with every copy of its code, by address. */
public record FunctionMatch(Subprogram subprogram, List<Instance> instances) {
    /**
     * The function's own code, a clone of it, or one call that was inlined.
     *
     * @param pieces all of its code, with the calls inlined in it. The piece that it is entered by comes first
     */
    public record Instance(boolean inlined, List<Piece> pieces) {}

    /** So many bytes of code. */
    public record Piece(Address start, long size) {}
}
