package org.dwarfline.internal.cache;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.lang3.function.FailableSupplier;
import org.dwarfline.internal.index.IndexFiles;
import org.dwarfline.internal.index.IndexReader;
import org.dwarfline.internal.index.IndexResolver;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.locate.Builds;
import org.dwarfline.internal.locate.DebugFiles;
import org.dwarfline.internal.locate.SearchPaths;
import org.dwarfline.internal.object.Formats;
import org.dwarfline.internal.object.ObjectFile;
import org.dwarfline.internal.object.Outline;
import org.dwarfline.internal.resolve.DwarfResolver;
import org.dwarfline.internal.resolve.Resolver;
import org.dwarfline.internal.shim.Shim;
import org.dwarfline.model.Account;
import org.dwarfline.model.Account.Attempt;
import org.jspecify.annotations.Nullable;

/** Decides what answers for a file: its DWARF, a stored index of its build, or the file itself if it is an index. */
public record Opener(SearchPaths places, boolean pureJava, Consumer<String> warnings) {
    public @Nullable String nativeProblem() {
        return pureJava ? "pure Java was asked for" : Shim.problem();
    }

    public Opener withSysroot(Path root) {
        return new Opener(places.withSysroot(root), pureJava, warnings);
    }

    /** With a build id, it refuses any other build before it reads much. */
    Resolver open(Path path, @Nullable String architecture, @Nullable String buildId, Reservation room)
            throws IOException {
        try (ByteSource source = FileSource.open(path)) {
            if (IndexReader.isIndex(source)) {
                IndexReader index = IndexFiles.open(path, !pureJava);
                if (buildId != null && !buildId.equals(index.outline().buildId())) {
                    index.close();
                    throw anotherBuild();
                }
                return alone(index, room);
            }
            ObjectFile file = Formats.open(source, architecture);
            if (buildId != null && !buildId.equals(file.buildId())) {
                throw anotherBuild();
            }
            List<Attempt> attempts = new ArrayList<>();
            IndexReader index = storedIndex(file, attempts);
            return index == null
                    ? resolver(file, path.toString(), path, attempts, room)
                    : new IndexResolver(
                            index, file.outline(), () -> reopen(path, index.outline(), room), attempts, warnings);
        }
    }

    private static IOException anotherBuild() {
        return new IOException("it is another build now");
    }

    Resolver open(String name, ByteBuffer image, Reservation room) throws IOException {
        if (IndexReader.isIndex(ByteSource.of(image))) {
            return alone(new IndexReader(ByteSource.of(copyOf(image)), name, !pureJava), room);
        }
        ObjectFile file = Formats.open(ByteSource.of(image), null);
        List<Attempt> attempts = new ArrayList<>();
        IndexReader index = storedIndex(file, attempts);
        if (index == null) {
            return resolver(file, name, null, attempts, room);
        }
        ByteSource copy = ByteSource.of(copyOf(image));
        return new IndexResolver(
                index,
                file.outline(),
                () -> resolver(Formats.open(copy, null), name, null, List.of(), room),
                attempts,
                warnings);
    }

    /** For what is read later, when the caller may have reused its buffer. */
    static ByteBuffer copyOf(ByteBuffer image) {
        return ByteBuffer.allocate(image.remaining()).put(image.slice()).flip();
    }

    /** A stored index, which finds the debug file itself if it needs it; or else the debug file. It adds the places that it tries. */
    public Path withBuildId(String id, List<Attempt> attempts) throws IOException {
        try (IndexReader index = IndexFiles.find(places, id, null, false, attempts, warnings)) {
            return index != null ? Path.of(index.name()) : Builds.debugFileWithId(places, id, attempts);
        }
    }

    /** Whether a stored index would be used now that the resolver was not read from. */
    boolean hasNewIndex(Resolver resolver) {
        String id = resolver.outline().buildId();
        try (IndexReader index = id == null
                ? null
                : IndexFiles.find(places, id, resolver.outline().architecture(), false, new ArrayList<>(), _ -> {})) {
            return index != null
                    && !resolver.sources().contains(index.name())
                    && (index.isComplete() || !resolver.hasDebugInformation());
        } catch (IOException _) {
            return false;
        }
    }

    /** The complete and sound index of a file's build in a store, from the file's headers alone. */
    public static Optional<Path> storedIndexOf(Path path, @Nullable String architecture, Path store)
            throws IOException {
        try (ByteSource source = FileSource.open(path)) {
            ObjectFile file = Formats.open(source, architecture);
            return file.buildId() instanceof String id
                    ? IndexFiles.soundIndexIn(store, id, file.architecture())
                    : Optional.empty();
        }
    }

    private @Nullable IndexReader storedIndex(ObjectFile file, List<Attempt> attempts) {
        String id = file.buildId();
        return id == null ? null : IndexFiles.find(places, id, file.architecture(), !pureJava, attempts, warnings);
    }

    private Resolver alone(IndexReader index, Reservation room) {
        String id = index.outline().buildId();
        FailableSupplier<DwarfResolver, IOException> debugFile = () -> {
            if (id == null) {
                throw new IOException("the index has no build id to find a debug file by");
            }
            return reopen(Builds.debugFileWithId(places, id, new ArrayList<>()), index.outline(), room);
        };
        return new IndexResolver(
                index,
                index.outline(),
                debugFile,
                List.of(new Attempt(Account.Part.INDEX, index.name(), null)),
                warnings);
    }

    private DwarfResolver reopen(Path path, Outline expected, Reservation room) throws IOException {
        try (ByteSource source = FileSource.open(path)) {
            ObjectFile file = Formats.open(source, expected.architecture());
            if (!Objects.equals(file.buildId(), expected.buildId())
                    || !file.architecture().equals(expected.architecture())) {
                throw new IOException(path + " is another build now");
            }
            return resolver(file, path.toString(), path, List.of(), room);
        }
    }

    private DwarfResolver resolver(
            ObjectFile file, String name, @Nullable Path path, List<Attempt> earlier, Reservation room)
            throws IOException {
        if (!pureJava) {
            Shim.requireDescriptors();
        }
        return new DwarfResolver(new DebugFiles(places, file, name, path, earlier), this::nativeProblem, room);
    }
}
