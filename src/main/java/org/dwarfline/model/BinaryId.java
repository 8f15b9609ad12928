package org.dwarfline.model;

import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Locale;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * What a log, trace or profile says of a binary: enough to find it, and to refuse another build.
 *
 * @param path where it ran from
 * @param buildId in hexadecimal, where dashes and a leading "0x" are passed over
 * @param root where the file system that it ran in is mounted, in place of the symbolizer's sysroot
 */
public record BinaryId(
        @Nullable String path,
        @Nullable String buildId,
        @Nullable DebugLink debugLink,
        @Nullable Path root) {
    /** @throws IllegalArgumentException if the build id is not hexadecimal, or there is neither it nor a path */
    public BinaryId {
        if (path == null && buildId == null) {
            throw new IllegalArgumentException("a binary needs a path or a build id");
        }
        buildId = buildId == null ? null : normalized(buildId);
    }

    /** At least one of the two must be known. */
    public static BinaryId of(@Nullable String path, @Nullable String buildId) {
        return new BinaryId(path, buildId, null, null);
    }

    private static String normalized(String buildId) {
        String id = Strings.CS
                .removeStart(buildId.strip().toLowerCase(Locale.ROOT), "0x")
                .replace("-", "");
        if (id.isEmpty() || id.length() % 2 != 0 || !id.chars().allMatch(HexFormat::isHexDigit)) {
            throw new IllegalArgumentException("build id " + buildId + ": not an even number of hexadecimal digits");
        }
        return id;
    }

    /** The path, or else the build id. */
    public String name() {
        return path != null ? path : "build id " + buildId;
    }
}
