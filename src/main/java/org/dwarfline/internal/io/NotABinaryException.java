package org.dwarfline.internal.io;

/** A file that is no program, library or object at all, as opposed to a damaged one. */
public final class NotABinaryException extends FormatException {
    public NotABinaryException(String message) {
        super(message);
    }
}
