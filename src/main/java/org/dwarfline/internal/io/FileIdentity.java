package org.dwarfline.internal.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One version of one file, whatever its path. Not a record, whose {@code equals} is slow to link at start-up. */
public final class FileIdentity {
    private final Object file;
    final long size;
    private final FileTime modified;

    private FileIdentity(Object file, long size, FileTime modified) {
        this.file = file;
        this.size = size;
        this.modified = modified;
    }

    /** Refuses all but regular files, since opening a FIFO would block. */
    public static FileIdentity of(Path path) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            throw new IOException(attributes.isDirectory() ? "is a directory" : "is not a regular file");
        }
        Object key = attributes.fileKey();
        return new FileIdentity(
                key != null ? key : path.toRealPath(), attributes.size(), attributes.lastModifiedTime());
    }

    /** The real path of this file. One that is reached through /proc may have none, and keeps the path given. */
    public Path canonical(Path path) {
        try {
            Path real = path.toRealPath();
            return real.equals(path) || equals(of(real)) ? real : path;
        } catch (IOException e) {
            return path;
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FileIdentity that
                && file.equals(that.file)
                && size == that.size
                && modified.equals(that.modified);
    }

    @Override
    public int hashCode() {
        return Objects.hash(file, size);
    }
}
