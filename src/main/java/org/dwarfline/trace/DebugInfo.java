package org.dwarfline.trace;

import java.util.List;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one address in a traced process. The three strings have babeltrace's format, and are empty if unknown.
 *
 * @param bin "NAME+0xOFFSET", or "NAME@0xADDRESS" for a program at a fixed address
 * @param func "NAME+0xOFFSET", for the function that the code physically lies in
 * @param src "FILE:LINE" of the first frame
 * @param frames innermost first, starting where the tracepoint was written
 * @param miss why anything is empty or in doubt; null if nothing is
 * @param module the path that the trace gives; null if nothing was mapped there
 */
public record DebugInfo(
        String bin,
        String func,
        String src,
        List<Frame> frames,
        @Nullable Miss miss,
        @Nullable String module) {}
