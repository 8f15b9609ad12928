package org.dwarfline.internal.batch;

import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.BinaryId;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/** The modules that a job's records name. Safe for any number of threads. */
final class JobModules {
    private static final int MAX_REMEMBERED = 1 << 16;

    private final Symbolizer symbolizer;
    private final ConcurrentMap<String, NativeModule> byName = new ConcurrentHashMap<>();
    private final Set<NativeModule> failed = ConcurrentHashMap.newKeySet();

    JobModules(Symbolizer symbolizer) {
        this.symbolizer = symbolizer;
    }

    /** @throws IllegalArgumentException if the build id is malformed */
    NativeModule get(@Nullable String path, @Nullable String buildId) {
        // No path has a null character in it.
        String key = buildId == null && path != null ? path : Objects.requireNonNullElse(path, "") + "\0" + buildId;
        if (byName.get(key) instanceof NativeModule known) {
            return known;
        }
        BinaryId id = BinaryId.of(path, buildId);
        return byName.computeIfAbsent(key, _ -> NativeModule.of(symbolizer, id));
    }

    /** Call it between chunks. */
    void trim() {
        if (byName.size() > MAX_REMEMBERED) {
            byName.clear();
            failed.clear();
        }
    }

    boolean isFirstFailure(NativeModule module) {
        return failed.add(module);
    }
}
