package org.dwarfline.cli;

/** The arguments make no sense. */
public final class UsageException extends Exception {
    public UsageException(String message) {
        super(message);
    }
}
