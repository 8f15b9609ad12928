package org.dwarfline.cli;

/** The arguments make no sense. */
final class UsageException extends Exception {
    private static final long serialVersionUID = 1;

    UsageException(String message) {
        super(message);
    }
}
