package org.dwarfline.backtrace;

import java.util.List;
import org.dwarfline.internal.text.Numbers;

/**
 * Knows one format's frames, and its rule for return addresses. It is shown lines in order, on one thread.
 * {@link BacktraceFormat} lists them all.
 */
interface FrameReader {
    String HEX = Numbers.HEX;

    /** A frame's number, as a group of a pattern. */
    String INDEX = "(?<!\\d)(\\d{1,6})";

    /** Frames that are more lines apart are in different stacks. Other threads' lines may come between those of one. */
    int MAX_GAP = 8;

    /**
     * Every line that it wants has one of these in it. A "*" stands for decimal digits, a "%" for hexadecimal ones, and a
     * space for spaces. Each ends in "0x", or has one of the rare bytes that {@link LinePrefilter} lists.
     */
    List<String> clues();

    /** For a format that has no clues: whether it wants a line that no other has taken. */
    default boolean wants(byte[] bytes, int start, int end) {
        return false;
    }

    /** Adds the line's frames. */
    void read(LogLine line, List<PendingFrame> frames);

    /** Whether it has read frames that need lines still to come. Output then waits, and every line goes to {@link #follow}. */
    default boolean isWaiting() {
        return false;
    }

    default void follow(String line) {}

    /** Its frames are about to be resolved with what is known. */
    default void stopWaiting() {}
}
