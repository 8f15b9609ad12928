package org.dwarfline.internal.locate;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.object.Formats;
import org.dwarfline.internal.object.ModuleImage;
import org.dwarfline.internal.object.ObjectFile;
import org.dwarfline.model.Account.Part;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.MissException;
import org.jspecify.annotations.Nullable;

/** Runs the module search for the file that holds a module's code, for which no debug file or index can stand in. */
public final class Executables {
    private record Executable(Path path, @Nullable String buildId) implements ModuleLocator.Candidate {
        /** Any file with the code will do, so the search ends at the first. */
        @Override
        public boolean hasDebugInformation() {
            return true;
        }
    }

    private Executables() {}

    public static Path find(SearchPaths paths, BinaryId id, List<Path> given) throws MissException {
        return new ModuleLocator<>(id, paths, Executables::open)
                .find(given, buildId -> withBuildId(paths, buildId))
                .path();
    }

    private static Executable open(Path path) throws IOException {
        try (ByteSource source = FileSource.open(path)) {
            ObjectFile file = Formats.open(source, null);
            requireCode(file);
            return new Executable(path, file.buildId());
        } catch (IOException e) {
            throw FileSource.failure(path, e);
        }
    }

    private static void requireCode(ObjectFile file) throws IOException {
        if (!ModuleImage.hasCode(file)) {
            throw new IOException("it is a debug file, with no code");
        }
    }

    /** A build-id tree links to the executable by the bare id, and its debug file may be the unstripped whole. */
    private static Path withBuildId(SearchPaths paths, String id) throws IOException {
        for (String suffix : List.of("", ".debug")) {
            Path found = new SearchLog(null)
                    .first(Part.SYMBOLS, () -> paths.inBuildIdTrees(id, suffix), (file, path) -> {
                        Links.requireBuildId(file, id);
                        requireCode(file);
                        return path;
                    });
            if (found != null) {
                return found;
            }
        }
        if (paths.debuginfod() instanceof Debuginfod servers) {
            return servers.executable(id);
        }
        throw new IOException("no executable with the build id " + id + " was found");
    }
}
