package org.dwarfline.internal.object;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a binary's headers say of it, whether they come from the binary or from an index. See {@link ObjectFile}. */
public record Outline(
        String format,
        String architecture,
        @Nullable String buildId,
        int addressSize,
        boolean isLinked,
        boolean isPositionIndependent,
        long imageBase,
        List<Section> sections,
        List<Segment> segments) {}
