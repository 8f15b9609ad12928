package org.dwarfline.backtrace;

import java.io.IOException;
import java.util.List;

/** Is given a text piece by piece, in order, by one thread at a time. The pieces together are the whole text. */
public interface BacktraceListener {
    /** Bytes with no frame in them, which are valid only during the call. */
    void text(byte[] bytes, int start, int end) throws IOException;

    /**
     * One line that has frames, with its line ending.
     *
     * @param number counts from 1
     */
    void line(long number, byte[] bytes, int start, int end, List<NativeFrame> frames) throws IOException;

    /** All that is known has been given, and more may take a while. */
    void flush() throws IOException;
}
