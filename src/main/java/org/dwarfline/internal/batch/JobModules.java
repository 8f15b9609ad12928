package org.dwarfline.internal.batch;

import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.BinaryId;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/** The modules that a job's records name. */
final class JobModules {
    private static final int MAX_REMEMBERED = 1 << 12;

    private final Symbolizer symbolizer;
    private final ConcurrentMap<String, NativeModule> byName = new ConcurrentHashMap<>();

    JobModules(Symbolizer symbolizer) {
        this.symbolizer = symbolizer;
    }

    /**
     * Any number of threads may call it.
     *
     * @throws IllegalArgumentException if the build id is malformed
     */
    NativeModule get(@Nullable String path, @Nullable String buildId) {
        // No path has a null character in it.
        String key = buildId == null && path != null ? path : Objects.requireNonNullElse(path, "") + "\0" + buildId;
        NativeModule known = byName.get(key);
        return known != null
                ? known
                : byName.computeIfAbsent(key, _ -> NativeModule.following(symbolizer, BinaryId.of(path, buildId)));
    }

    int count() {
        return byName.size();
    }

    /** Call it between chunks. */
    void trim() {
        if (byName.size() > MAX_REMEMBERED) {
            byName.clear();
        }
    }
}
