package org.dwarfline.backtrace;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An input that cannot be read as a log. The message says what it is instead. Nothing has been written. */
public final class NotTextException extends IOException {
    private static final long serialVersionUID = 1;

    private final boolean isCoreDump;

    NotTextException(String message, boolean isCoreDump, @Nullable Throwable cause) {
        super(message, cause);
        this.isCoreDump = isCoreDump;
    }

    /** Whether it is one for {@code org.dwarfline.coredump}. */
    public boolean isCoreDump() {
        return isCoreDump;
    }
}
