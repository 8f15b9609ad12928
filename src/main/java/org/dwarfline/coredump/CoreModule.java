package org.dwarfline.coredump;

import java.util.List;
import org.dwarfline.model.AddressRange;
import org.jspecify.annotations.Nullable;

/**
 * A program or library that the process had loaded, and what was found of it.
 *
 * @param path as the process knew it
 * @param range its run-time addresses
 * @param buildId null if the core does not hold one
 * @param executable where its code and call-frame information are read from; null if they were not found
 * @param debugInformation the debug file or index that gives its lines; null if there is none
 * @param lacks what is missing and why, a line each; empty if nothing is
 */
public record CoreModule(
        String path,
        AddressRange range,
        @Nullable String buildId,
        @Nullable String executable,
        @Nullable String debugInformation,
        List<String> lacks) {}
