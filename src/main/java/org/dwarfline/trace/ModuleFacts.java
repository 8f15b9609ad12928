package org.dwarfline.trace;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.model.DebugLink;
import org.jspecify.annotations.Nullable;

/**
 * All that a trace has said of a module, but for where it was loaded.
 *
 * @param size of its image in memory
 * @param anchor its address if that is fixed, and otherwise only the part of it within a page
 * @param isDlopened whether it was loaded after the program's start, and so may be unloaded
 * @param awaitedEvent the name of the event that is to give the build id that the tracer found; else null
 */
record ModuleFacts(
        String path,
        long size,
        boolean isPositionIndependent,
        long anchor,
        boolean isDlopened,
        @Nullable String awaitedEvent,
        @Nullable String buildId,
        @Nullable DebugLink debugLink) {
    private static final long PAGE_MASK = 0xfff;

    /** From an event that announces one. Older LTTng has other names for the path and the size. */
    static ModuleFacts of(TraceEvent event, boolean isDlopened) {
        String path = StringUtils.defaultIfEmpty(event.text("path"), event.text("sopath"));
        long size = event.number("memsz", event.number("size", 0));
        boolean isPic = event.number("is_pic", 1) != 0;
        long anchor = event.number("baddr", 0) & (isPic ? PAGE_MASK : -1);
        String awaited = event.number("has_build_id", 0) == 0
                ? null
                : StringUtils.substringBefore(event.name(), ':') + ":build_id";
        return new ModuleFacts(path, size, isPic, anchor, isDlopened, awaited, null, null);
    }

    /** A debug link that came before belongs to another build. */
    ModuleFacts withBuildId(String id) {
        return new ModuleFacts(path, size, isPositionIndependent, anchor, isDlopened, null, id, null);
    }

    ModuleFacts withDebugLink(DebugLink link) {
        return new ModuleFacts(path, size, isPositionIndependent, anchor, isDlopened, awaitedEvent, buildId, link);
    }

    ModuleFacts dlopened() {
        return new ModuleFacts(path, size, isPositionIndependent, anchor, true, awaitedEvent, buildId, debugLink);
    }

    /** Equal for equal facts. Linking a record's own {@code equals} would slow the start. */
    List<@Nullable Object> key() {
        String link = debugLink == null ? null : debugLink.name() + "/" + debugLink.crc();
        return Arrays.asList(path, size, isPositionIndependent, anchor, isDlopened, awaitedEvent, buildId, link);
    }
}
