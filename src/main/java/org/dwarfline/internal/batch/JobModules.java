package org.dwarfline.internal.batch;

import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.locate.Builds;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.MissException;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/** The modules that a job's records name. Safe for any number of threads. */
final class JobModules {
    private static final int MAX_REMEMBERED = 1 << 16;

    private final Symbolizer symbolizer;
    private final ConcurrentMap<String, JobModule> byName = new ConcurrentHashMap<>();

    JobModules(Symbolizer symbolizer) {
        this.symbolizer = symbolizer;
    }

    /** @throws IllegalArgumentException if the build id is malformed */
    JobModule get(@Nullable String path, @Nullable String buildId) {
        // No path has a null character in it.
        String key = buildId == null && path != null ? path : Objects.requireNonNullElse(path, "") + "\0" + buildId;
        JobModule known = byName.get(key);
        if (known != null) {
            return known;
        }
        BinaryId id = BinaryId.of(path, buildId);
        return byName.computeIfAbsent(key, first -> new JobModule(NativeModule.of(id.name(), () -> open(id))));
    }

    /** Call it between chunks. */
    void trim() {
        if (byName.size() > MAX_REMEMBERED) {
            byName.clear();
        }
    }

    /** A file that is there must have the record's build id, even if that build is to be had elsewhere. */
    private Binary open(BinaryId id) throws MissException {
        String path = id.path();
        String wanted = id.buildId();
        if (path != null && wanted != null) {
            Binary atPath = NativeModule.of(symbolizer, BinaryId.of(path, null))
                    .binary()
                    .orElse(null);
            if (atPath != null) {
                Builds.requireBuild(path, atPath.buildId(), wanted);
            }
        }
        return symbolizer.find(id);
    }
}
