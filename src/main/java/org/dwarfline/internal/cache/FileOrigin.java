package org.dwarfline.internal.cache;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.dwarfline.internal.io.FileIdentity;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.resolve.Resolver;
import org.jspecify.annotations.Nullable;

/** The file that a binary was opened from, and the versions of all files that it was last read from. */
final class FileOrigin implements Origin {
    private final Opener opener;
    private final Path given;
    private final Path file;
    private final FileIdentity firstVersion;
    private final @Nullable String buildId;
    private final String architecture;

    /** Null for a file that was not there. */
    private volatile Map<Path, @Nullable FileIdentity> versions = Map.of();

    /** {@code file} is where the given path led, and {@code version} what was there. */
    FileOrigin(Opener opener, Path given, Path file, FileIdentity version, Resolver opened) {
        this.opener = opener;
        this.given = given;
        this.file = file;
        firstVersion = version;
        buildId = opened.outline().buildId();
        architecture = opened.outline().architecture();
        noteVersions(opened, version);
    }

    private void noteVersions(Resolver opened, @Nullable FileIdentity own) {
        Map<Path, @Nullable FileIdentity> read = new HashMap<>();
        for (String source : opened.sources()) {
            try {
                // A URL's file in the cache is listed too.
                if (!source.equals(given.toString()) && !source.contains("://")) {
                    read.put(Path.of(source), FileIdentity.orNull(Path.of(source)));
                }
            } catch (InvalidPathException _) {
                // Its name has lost bytes, so its changes go unnoticed.
            }
        }
        read.put(file, own);
        versions = read;
    }

    @Override
    public Opener opener() {
        return opener;
    }

    @Override
    public Resolver read(Reservation room) throws IOException {
        FileIdentity version = FileIdentity.orNull(file);
        Resolver fresh;
        try {
            fresh = readFile(version, room);
        } catch (IOException failure) {
            fresh = readByBuildId(failure, room);
        }
        noteVersions(fresh, version);
        return fresh;
    }

    private Resolver readFile(@Nullable FileIdentity version, Reservation room) throws IOException {
        if (buildId == null && version != null && !version.equals(firstVersion)) {
            throw new IOException("it has changed, and has no build id to show that it is not another build now");
        }
        // Debug files are searched for beside a link too, but the link may have been pointed elsewhere.
        Path path = version != null && version.equals(FileIdentity.orNull(given)) ? given : file;
        Resolver fresh = opener.open(path, architecture, buildId, room);
        if (version == null || !version.equals(FileIdentity.orNull(path))) {
            fresh.close();
            throw FileSource.changed();
        }
        return fresh;
    }

    private Resolver readByBuildId(IOException ownFailure, Reservation room) throws IOException {
        try {
            if (buildId != null) {
                return opener.open(opener.withBuildId(buildId, new ArrayList<>()), architecture, buildId, room);
            }
        } catch (IOException e) {
            ownFailure.addSuppressed(e);
        }
        throw ownFailure;
    }

    @Override
    public boolean isIntact() {
        return !hasChanged();
    }

    @Override
    public boolean hasChanged() {
        for (Map.Entry<Path, @Nullable FileIdentity> version : versions.entrySet()) {
            if (!Objects.equals(version.getValue(), FileIdentity.orNull(version.getKey()))) {
                return true;
            }
        }
        return false;
    }

    /** What is at its path now; null if nothing is. */
    @Nullable
    FileIdentity currentVersion() {
        return FileIdentity.orNull(file);
    }

    @Override
    public long footprint() {
        return 0;
    }
}
