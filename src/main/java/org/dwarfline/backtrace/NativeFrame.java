package org.dwarfline.backtrace;

import org.dwarfline.internal.print.FrameText;
import org.dwarfline.process.RuntimeResolution;

/**
 * A frame that was found in text, and its answer.
 *
 * @param module as the text names it
 * @param isNamed whether the text itself names its function
 */
public record NativeFrame(BacktraceFormat format, String module, boolean isNamed, RuntimeResolution answer) {
    boolean hasLine() {
        return FrameText.hasLine(answer.frames());
    }
}
