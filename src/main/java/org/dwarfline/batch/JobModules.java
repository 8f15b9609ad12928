package org.dwarfline.batch;

import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/** The modules that a job's records name. Safe for any number of threads. */
final class JobModules {
    private static final int MOST_REMEMBERED = 1 << 16;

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
        if (byName.size() > MOST_REMEMBERED) {
            byName.clear();
        }
    }

    /** A file that is there must have the record's build id, even if that build is to be had elsewhere. */
    private Binary open(BinaryId id) throws MissException {
        if (id.path() != null && id.buildId() != null) {
            try {
                String found =
                        symbolizer.find(BinaryId.of(id.path(), null)).buildId().orElse("absent");
                if (!found.equals(id.buildId())) {
                    throw new MissException(
                            Miss.Reason.BUILD_ID_DIFFERS,
                            id.path() + ": its build id is " + found + ", not " + id.buildId());
                }
            } catch (MissException e) {
                if (e.miss().reason() == Miss.Reason.BUILD_ID_DIFFERS) {
                    throw e;
                }
            }
        }
        return symbolizer.find(id);
    }
}
