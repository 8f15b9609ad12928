package org.dwarfline.trace;

import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.DebugLink;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/**
 * All that a trace has said of a module. Equal ones share an open binary, whichever processes load them.
 *
 * @param size of its image in memory
 * @param hasBuildId whether the tracer found one, which then comes in a later event
 */
record TracedModule(
        String path,
        long size,
        boolean isPositionIndependent,
        boolean hasBuildId,
        @Nullable String buildId,
        @Nullable DebugLink debugLink) {
    /** From an event that announces one. */
    static TracedModule of(TraceEvent event) {
        boolean isPic = event.number("is_pic", 1) != 0;
        boolean hasBuildId = event.number("has_build_id", 0) != 0;
        return new TracedModule(event.text("path"), event.number("memsz", 0), isPic, hasBuildId, null, null);
    }

    TracedModule with(@Nullable String id, @Nullable DebugLink link) {
        return new TracedModule(path, size, isPositionIndependent, hasBuildId, id, link);
    }

    boolean awaitsBuildId() {
        return hasBuildId && buildId == null;
    }

    NativeModule toNative(Symbolizer symbolizer) {
        return NativeModule.of(path, () -> {
            Binary binary = symbolizer.find(new BinaryId(path, buildId, debugLink, null));
            long found = binary.loadedRange().end() - binary.loadedRange().start();
            if (buildId == null && found != size) {
                throw new MissException(
                        Miss.Reason.BUILD_ID_DIFFERS,
                        binary + " is another build: it takes " + found + " bytes of memory, not " + size);
            }
            return binary;
        });
    }
}
