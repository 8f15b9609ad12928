package org.dwarfline.profile;

import java.util.List;
import org.dwarfline.model.Address;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.RuntimeAddress;
import org.jspecify.annotations.Nullable;

/** One place in the code that stacks pass through. */
final class Location {
    /** Null if no module is known. */
    final @Nullable Mapping mapping;

    final RuntimeAddress address;

    /** What the input itself says of it, innermost first. It stands unless a look-up gives a name. */
    final List<Frame> recorded;

    /** Null until it has been looked up. */
    @Nullable
    Resolution resolution;

    /** Null if no binary gave its frames. */
    @Nullable
    Address linkAddress;

    Location(@Nullable Mapping mapping, RuntimeAddress address, List<Frame> recorded) {
        this.mapping = mapping;
        this.address = address;
        this.recorded = recorded;
    }

    /** One of which the input says enough, so that it is not looked up. */
    static Location of(@Nullable Mapping mapping, List<Frame> frames) {
        Location location = new Location(mapping, RuntimeAddress.exact(0), frames);
        location.resolution = new Resolution(frames, null);
        return location;
    }

    /** A frame of which only the name is known. */
    static Frame frameNamed(String function) {
        return frameNamed(Text.of(function));
    }

    static Frame frameNamed(Text function) {
        return new Frame(new Subprogram(function, null, null, 0), null, false, Frame.NO_ADDRESS);
    }

    static boolean isNamed(List<Frame> frames) {
        return !frames.isEmpty() && frames.getLast().subprogram().linkageName() != null;
    }

    /** Innermost first. */
    List<Frame> frames() {
        return resolution == null ? recorded : resolution.frames();
    }

    /** Why more could be known of it; null if not. Code that has no lines to find, such as a JIT's, needs only a name. */
    @Nullable
    Miss shortfall() {
        Miss miss = resolution == null ? null : resolution.miss();
        return miss != null && miss.reason() == Miss.Reason.NO_DEBUG_INFO && isNamed(frames()) ? null : miss;
    }

    String moduleName() {
        return mapping == null ? "[unknown]" : mapping.module().name();
    }
}
