package org.dwarfline;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.dwarfline.bytes.ByteSource;
import org.dwarfline.bytes.FileSource;
import org.dwarfline.index.IndexAnswers;
import org.dwarfline.index.IndexFiles;
import org.dwarfline.index.IndexReader;
import org.dwarfline.locate.Builds;
import org.dwarfline.locate.DebugFiles;
import org.dwarfline.locate.Places;
import org.dwarfline.model.Account;
import org.dwarfline.model.Account.Attempt;
import org.dwarfline.object.Formats;
import org.dwarfline.object.ObjectFile;
import org.dwarfline.object.Outline;
import org.dwarfline.shim.Shim;
import org.dwarfline.table.Answers;
import org.dwarfline.table.Resolver;
import org.jspecify.annotations.Nullable;

/** Decides what answers for a file: its DWARF, a stored index of its build, or the file itself if it is an index. */
record Opener(Places places, boolean pureJava, Consumer<String> warnings) {
    @Nullable
    String nativeProblem() {
        return pureJava ? "pure Java was asked for" : Shim.problem();
    }

    Opener withSysroot(Path root) {
        return new Opener(places.withSysroot(root), pureJava, warnings);
    }

    Answers open(Path path, @Nullable String architecture) throws IOException {
        try (FileSource source = new FileSource(path)) {
            if (IndexReader.isIndex(source)) {
                return alone(IndexFiles.open(path, !pureJava));
            }
            ObjectFile file = Formats.open(source, architecture);
            List<Attempt> attempts = new ArrayList<>();
            IndexReader index = storedIndex(file, attempts);
            return index == null
                    ? resolver(file, path.toString(), path, attempts)
                    : new IndexAnswers(index, () -> reopen(path, index.outline()), attempts, warnings);
        }
    }

    Answers open(String name, ByteBuffer image) throws IOException {
        if (IndexReader.isIndex(ByteSource.of(image))) {
            return alone(new IndexReader(copyOf(image), name, !pureJava));
        }
        ObjectFile file = Formats.open(ByteSource.of(image), null);
        List<Attempt> attempts = new ArrayList<>();
        IndexReader index = storedIndex(file, attempts);
        if (index == null) {
            return resolver(file, name, null, attempts);
        }
        ByteSource copy = copyOf(image);
        return new IndexAnswers(
                index, () -> resolver(Formats.open(copy, null), name, null, List.of()), attempts, warnings);
    }

    /** For what is read later, when the caller may have reused its buffer. */
    private static ByteSource copyOf(ByteBuffer image) {
        return ByteSource.of(
                ByteBuffer.allocate(image.remaining()).put(image.slice()).flip());
    }

    /** A stored index, which finds the debug file itself if it needs it; or else the debug file. */
    Path withBuildId(String id) throws IOException {
        try (IndexReader index = IndexFiles.find(places, id, null, false, new ArrayList<>(), warnings)) {
            return index != null ? Path.of(index.name()) : Builds.debugFileWithId(places, id);
        }
    }

    private @Nullable IndexReader storedIndex(ObjectFile file, List<Attempt> attempts) {
        String id = file.buildId();
        return id == null ? null : IndexFiles.find(places, id, file.architecture(), !pureJava, attempts, warnings);
    }

    private Answers alone(IndexReader index) {
        String id = index.outline().buildId();
        IndexAnswers.DwarfSource debugFile = () -> {
            if (id == null) {
                throw new IOException("the index has no build id to find a debug file by");
            }
            return reopen(Builds.debugFileWithId(places, id), index.outline());
        };
        return new IndexAnswers(
                index, debugFile, List.of(new Attempt(Account.Part.INDEX, index.name(), null)), warnings);
    }

    private Resolver reopen(Path path, Outline expected) throws IOException {
        try (FileSource source = new FileSource(path)) {
            ObjectFile file = Formats.open(source, expected.architecture());
            if (!Objects.equals(file.buildId(), expected.buildId())
                    || !file.architecture().equals(expected.architecture())) {
                throw new IOException(path + " is another build now");
            }
            return resolver(file, path.toString(), path, List.of());
        }
    }

    private Resolver resolver(ObjectFile file, String name, @Nullable Path path, List<Attempt> earlier)
            throws IOException {
        return new Resolver(new DebugFiles(places, file, name, path, earlier), this::nativeProblem);
    }
}
