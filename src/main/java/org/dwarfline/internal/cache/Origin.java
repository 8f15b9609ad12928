package org.dwarfline.internal.cache;

import java.io.IOException;
import org.dwarfline.internal.resolve.Resolver;

/** Where a binary's build can be read from again. */
sealed interface Origin permits FileOrigin, ImageOrigin {
    Opener opener();

    /** The same build, with whatever debug information is to be found now. */
    Resolver read(Reservation room) throws IOException;

    /** Whether reading again is sure to give all that was read last. */
    boolean isIntact();

    /** Whether reading again may mend a failure to read, since a file has been written meanwhile. */
    boolean hasChanged();

    /** In bytes. */
    long footprint();
}
