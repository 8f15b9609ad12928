package org.dwarfline.internal.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.dwarfline.internal.concurrent.Parallel;
import org.jspecify.annotations.Nullable;

/**
 * One version of one file, whatever its path. Reproducible builds share a size and a time of modification, so it goes by
 * the time of the last change too, which only the kernel sets.
 */
public final class FileIdentity {
    private static final String ATTRIBUTES = "unix:dev,ino,size,lastModifiedTime,ctime,isRegularFile,isDirectory";

    /** The kernel stamps changes from a clock that ticks at least this often. */
    private static final Duration TICK = Duration.ofMillis(11);

    /** The same for a file system that keeps no fractions of a second. */
    private static final Duration COARSE_TICK = Duration.ofSeconds(1).plus(TICK);

    final long size;

    private final Map<String, Object> attributes;

    private FileIdentity(Map<String, Object> attributes) {
        this.attributes = attributes;
        size = (Long) Objects.requireNonNull(attributes.get("size"));
    }

    /** Refuses all but regular files, since opening a FIFO would block. */
    public static FileIdentity of(Path path) throws IOException {
        if (ZipMember.at(path) instanceof ZipMember member) {
            Map<String, Object> ofArchive = new HashMap<>(of(member.archive()).attributes);
            ofArchive.put("member", member.name());
            return new FileIdentity(ofArchive);
        }
        Map<String, Object> attributes = Files.readAttributes(RawPaths.recovered(path), ATTRIBUTES);
        if (!attributes.getOrDefault("isRegularFile", false).equals(true)) {
            throw new IOException(
                    attributes.getOrDefault("isDirectory", false).equals(true)
                            ? "is a directory"
                            : "is not a regular file");
        }
        return new FileIdentity(attributes);
    }

    /** Null if there is no such file, or it cannot be reached. */
    public static @Nullable FileIdentity orNull(Path path) {
        try {
            return of(path);
        } catch (IOException _) {
            return null;
        }
    }

    /** Waits, if the file has only just been written, until any further write is sure to give another version. */
    public void settle() {
        Instant changed = ((FileTime) Objects.requireNonNull(attributes.get("ctime"))).toInstant();
        Duration tick = changed.equals(changed.truncatedTo(ChronoUnit.SECONDS)) ? COARSE_TICK : TICK;
        Duration age = Duration.between(changed, Instant.now());
        // A file from the future has another machine's clock, which waiting cannot catch up with.
        if (age.abs().compareTo(tick) < 0) {
            Parallel.pause(tick.minus(age));
        }
    }

    public void requireAt(Path path) throws IOException {
        if (!equals(of(path))) {
            throw FileSource.changed();
        }
    }

    /** The real path of this file. One that is reached through /proc may have none, and keeps the path given. */
    public Path canonical(Path path) {
        try {
            Path real = path.toRealPath();
            return real.equals(path) || equals(of(real)) ? real : path;
        } catch (IOException _) {
            return path;
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FileIdentity that && attributes.equals(that.attributes);
    }

    @Override
    public int hashCode() {
        return attributes.hashCode();
    }
}
