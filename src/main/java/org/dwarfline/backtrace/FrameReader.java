package org.dwarfline.backtrace;

import java.util.List;

/** Knows one format's frames, and its rule for return addresses. It is shown lines in order, on one thread. */
interface FrameReader {
    /** A number of at most 64 bits, as a group of a pattern. */
    String HEX = "(\\p{XDigit}{1,16})(?!\\w)";

    /** Frames that are more lines apart are in different stacks. Other threads' lines may come between those of one. */
    int MAX_GAP = 8;

    /** Adds the line's frames. It is shown only the lines that have one of its {@link LinePrefilter}. */
    void read(LogLine line, List<PendingFrame> sites);

    static long hex(String digits) {
        return Long.parseUnsignedLong(digits, 16);
    }
}
