package org.dwarfline.process;

import java.util.List;
import org.dwarfline.model.Address;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.jspecify.annotations.Nullable;

/**
 * The answer for an address in a loaded module.
 *
 * @param module null if nothing was mapped there
 * @param address the link-time form of the address as it was given, not moved into a call; null if there is no binary
 */
public record RuntimeResolution(
        @Nullable NativeModule module, @Nullable Address address, Resolution resolution) {
    /** Innermost first. */
    public List<Frame> frames() {
        return resolution.frames();
    }

    /** Why the frames are empty or incomplete; null if they are complete. */
    public @Nullable Miss miss() {
        return resolution.miss();
    }
}
