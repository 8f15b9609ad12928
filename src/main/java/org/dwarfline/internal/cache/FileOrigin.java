package org.dwarfline.internal.cache;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.dwarfline.internal.io.FileIdentity;
import org.dwarfline.internal.object.Outline;
import org.dwarfline.internal.resolve.Resolver;

/** The versions of the files that a binary was read from, and is read from again after an eviction. */
public final class FileOrigin {
    private final Opener opener;
    private final Path path;
    private final Outline outline;
    private final Map<Path, FileIdentity> versions = new HashMap<>();

    public FileOrigin(Opener opener, Path path, FileIdentity identity, Resolver opened) {
        this.opener = opener;
        this.path = path;
        outline = opened.outline();
        for (String source : opened.sources()) {
            try {
                versions.put(Path.of(source), FileIdentity.of(Path.of(source)));
            } catch (IOException | InvalidPathException e) {
                // A URL, whose file in the cache is listed too.
            }
        }
        versions.put(path, identity);
    }

    /** Whether reading again would give the same build. */
    public boolean isIntact() {
        try {
            for (Map.Entry<Path, FileIdentity> version : versions.entrySet()) {
                if (!version.getValue().equals(FileIdentity.of(version.getKey()))) {
                    return false;
                }
            }
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    public Resolver read() throws IOException {
        String id = outline.buildId();
        Resolver fresh = opener.open(path, outline.architecture());
        if (id != null ? id.equals(fresh.outline().buildId()) : isIntact()) {
            return fresh;
        }
        fresh.close();
        throw new IOException("it is another build now");
    }
}
