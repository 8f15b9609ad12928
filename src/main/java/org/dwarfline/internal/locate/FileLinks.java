package org.dwarfline.internal.locate;

import java.nio.file.Path;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.ObjectFile;
import org.dwarfline.model.Account.Part;
import org.dwarfline.model.DebugLink;
import org.jspecify.annotations.Nullable;

/**
 * All that leads from a binary to its separate debug file.
 *
 * @param binary null for an image in memory
 */
record FileLinks(
        @Nullable String buildId,
        @Nullable DebugLink debugLink,
        String format,
        String architecture,
        @Nullable Path binary) {
    /** What the first file gives that is verified and can be used; null if there is none. */
    <T> @Nullable T search(SearchPaths places, SearchLog trail, SearchLog.Use<T> use) {
        SearchLog.Use<T> byId = (file, path) -> {
            Links.requireBuildId(file, String.valueOf(buildId));
            return use.of(ofOwnArchitecture(file), path);
        };
        T found = trail.first(Part.DWARF, () -> places.forBuildId(buildId), byId);
        if (found == null && buildId != null && format.equals(ObjectFile.MACH_O)) {
            found = trail.first(Part.DWARF, () -> places.forDsym(binary), byId);
        }
        if (found == null && debugLink instanceof DebugLink link) {
            found = trail.first(Part.DWARF, () -> places.forDebugLink(binary, link.name()), (file, path) -> {
                Links.requireLinked(file, buildId, link);
                return use.of(ofOwnArchitecture(file), path);
            });
        }
        if (found == null && buildId != null && binary instanceof Path own) {
            found = trail.first(Part.DWARF, () -> places.flatInGivenDirectories(own), byId);
        }
        return found != null ? found : trail.download(places, Part.DWARF, buildId, byId);
    }

    boolean isFound(SearchPaths places) {
        return search(places, new SearchLog(architecture), (file, path) -> {
                    if (!file.has(DebugSection.INFO) && !file.has(DebugSection.LINE)) {
                        throw new FormatException("it has no DWARF");
                    }
                    return path;
                })
                != null;
    }

    private ObjectFile ofOwnArchitecture(ObjectFile file) throws Mismatch {
        if (!file.architecture().equals(architecture)) {
            throw new Mismatch("architecture", file.architecture(), architecture);
        }
        return file;
    }
}
