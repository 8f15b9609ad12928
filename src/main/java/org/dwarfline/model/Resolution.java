package org.dwarfline.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer for one address.
 *
 * @param frames innermost first; the last is the function that the code physically lies in. Empty if nothing is known
 * @param miss why the frames are empty or incomplete; null if they are complete
 */
public record Resolution(List<Frame> frames, @Nullable Miss miss) {
    /** No frames, for this reason. */
    public static Resolution missed(Miss miss) {
        return new Resolution(List.of(), miss);
    }

    /** The frame whose line the address belongs to; null if there are no frames. */
    public @Nullable Frame innermost() {
        return frames.isEmpty() ? null : frames.getFirst();
    }

    /** The frame of the function that the code physically lies in; null if there are no frames. */
    public @Nullable Frame outermost() {
        return frames.isEmpty() ? null : frames.getLast();
    }

    /** The innermost frame's location, which is the address's own; null if unknown. */
    public @Nullable SourceLocation location() {
        return frames.isEmpty() ? null : frames.get(0).location();
    }
}
