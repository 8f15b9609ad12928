package org.dwarfline.internal.index;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.io.RawPaths;
import org.dwarfline.internal.io.WholeFile;
import org.dwarfline.internal.locate.SearchPaths;
import org.dwarfline.internal.object.Outline;
import org.dwarfline.model.Account;
import org.dwarfline.model.Account.Attempt;
import org.jspecify.annotations.Nullable;

/** Where indexes are kept on disk, and how they get there whole. */
public final class IndexFiles {
    /** A partial index has a name of its own, so that no writer can put it in the place of a complete one. */
    private static final String COMPLETE = ".dwarfline";

    private static final String PARTIAL = ".partial.dwarfline";

    private IndexFiles() {}

    public static IndexReader open(Path path, boolean demangles) throws IOException {
        FileSource source = new FileSource(path);
        try {
            return new IndexReader(source, path.toString(), demangles);
        } catch (IOException | RuntimeException e) {
            source.close();
            throw e;
        }
    }

    /** The best stored index of a build, or null. {@code architecture} is null if any will do. */
    public static @Nullable IndexReader find(
            SearchPaths places,
            String buildId,
            @Nullable String architecture,
            boolean demangles,
            List<Attempt> attempts,
            Consumer<String> warnings) {
        for (String suffix : List.of(COMPLETE, PARTIAL)) {
            for (Path path : places.inBuildIdTrees(buildId, suffix)) {
                try {
                    if (Files.exists(path)) {
                        IndexReader index = verified(open(path, demangles), buildId, architecture);
                        attempts.add(new Attempt(Account.Part.INDEX, path.toString(), null));
                        return index;
                    }
                } catch (IOException e) {
                    String reason = FileSource.failure(path, e).getReason();
                    attempts.add(new Attempt(Account.Part.INDEX, path.toString(), reason));
                    warnings.accept(path + " is not used: " + reason);
                }
            }
        }
        return null;
    }

    private static IndexReader verified(IndexReader index, String buildId, @Nullable String architecture)
            throws IOException {
        Outline outline = index.outline();
        if (!buildId.equals(outline.buildId())
                || (architecture != null && !architecture.equals(outline.architecture()))) {
            index.close();
            throw new IOException("it is for build " + outline.buildId() + " on " + outline.architecture());
        }
        return index;
    }

    /** The complete index of a build in a build-id tree, if it is there and all its checksums are right. */
    public static Optional<Path> soundIndexIn(Path store, String buildId, String architecture) {
        Path path = SearchPaths.inBuildIdTree(RawPaths.recovered(store), buildId, COMPLETE);
        try (IndexReader index = verified(open(path, false), buildId, architecture)) {
            index.verify();
            return Optional.of(path);
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** Makes the folders for an index in a build-id tree, and returns its path. */
    public static Path placeIn(Path store, String buildId, boolean isComplete) throws IOException {
        Path path = SearchPaths.inBuildIdTree(RawPaths.recovered(store), buildId, isComplete ? COMPLETE : PARTIAL);
        try {
            Files.createDirectories(path.resolveSibling(""));
        } catch (IOException e) {
            throw FileSource.failure(store, e);
        }
        return path;
    }

    /** Refuses to replace what is neither an index nor empty, since it could be the binary itself. */
    public static void requireReplaceable(Path path) throws IOException {
        try (FileSource existing = new FileSource(path)) {
            if (existing.size() > 0 && !IndexReader.isIndex(existing)) {
                throw new IOException("it exists and is not an index, so it is not replaced");
            }
            if (existing.size() > 0 && WholeFile.isAppendedTo(path)) {
                throw new IOException("it is an open descriptor of a file that is not empty; give the file's own path");
            }
        } catch (NoSuchFileException _) {
            // There is nothing to lose.
        } catch (IOException e) {
            throw FileSource.failure(path, e);
        }
    }

    private static boolean isCompleteIndexOf(Path path, @Nullable String buildId) {
        try (IndexReader existing = open(path, false)) {
            return existing.isComplete()
                    && buildId != null
                    && buildId.equals(existing.outline().buildId());
        } catch (IOException _) {
            return false;
        }
    }

    /** Readers see the old file or the whole new one, whatever happens meanwhile. */
    public static void write(IndexWriter index, Path path) throws IOException {
        try {
            if (index.lack() != null && isCompleteIndexOf(path, index.buildId())) {
                throw new IOException("it is a complete index of this build, so a partial one does not replace it");
            }
            WholeFile.write(path, index::writeTo);
        } catch (IOException e) {
            throw FileSource.failure(path, e);
        }
    }
}
