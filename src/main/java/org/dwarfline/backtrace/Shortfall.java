package org.dwarfline.backtrace;

import org.dwarfline.model.Miss;

/**
 * The frames of one module that got no line.
 *
 * @param miss why the first of them got none
 */
public record Shortfall(String module, long frames, Miss miss) {
    /** With the frames of another text added. */
    public Shortfall plus(Shortfall more) {
        return new Shortfall(module, frames + more.frames, miss);
    }

    @Override
    public String toString() {
        return module + ": " + frames + (frames == 1 ? " frame has" : " frames have") + " no line: " + miss;
    }
}
