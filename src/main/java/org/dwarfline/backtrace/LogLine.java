package org.dwarfline.backtrace;

import java.util.function.Supplier;

/**
 * A line that may hold frames.
 *
 * @param number from 1; the lines within a JSON string count too
 * @param text without its ending, colour codes and JSON escapes
 * @param previous gives the last few lines before it
 */
record LogLine(long number, String text, Supplier<String> previous) {
    /** The text, for one matcher. */
    CharSequence bounded() {
        return BoundedText.of(text);
    }
}
