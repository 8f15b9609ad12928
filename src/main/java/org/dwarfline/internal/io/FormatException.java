package org.dwarfline.internal.io;

import java.io.IOException;

/** Bytes that do not follow their format. The message says what is wrong and where, but not in which file. */
public class FormatException extends IOException {
    public FormatException(String message) {
        super(message);
    }

    /** The message, which is never null. */
    public String problem() {
        return String.valueOf(getMessage());
    }
}
