package org.dwarfline.backtrace;

import org.dwarfline.model.Frame;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.process.RuntimeResolution;

/**
 * A frame that was found in text, and its answer.
 *
 * @param module as the text names it
 * @param isNamed whether the text itself names its function
 */
public record NativeFrame(BacktraceFormat format, String module, boolean isNamed, RuntimeResolution answer) {
    boolean hasLine() {
        for (Frame frame : answer.frames()) {
            if (frame.location() instanceof SourceLocation location && location.line() != 0) {
                return true;
            }
        }
        return false;
    }
}
