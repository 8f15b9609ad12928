package org.dwarfline.internal.locate;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.object.Formats;
import org.dwarfline.internal.object.ObjectFile;
import org.dwarfline.model.Account.Attempt;
import org.dwarfline.model.Account.Part;
import org.dwarfline.model.Miss;
import org.jspecify.annotations.Nullable;

/** Tries candidates in order, and remembers what became of each. For one thread. */
final class SearchLog {
    /** Verifies a candidate, and reads from it while it is open. Throwing refuses it. */
    interface Use<T> {
        T of(ObjectFile file, Path path) throws IOException;
    }

    private final @Nullable String architecture;
    private final List<Attempt> attempts = new ArrayList<>();
    /** The refusal that says most: a mismatch, else the latest that is not just a missing file. */
    private @Nullable Miss notable;

    /** {@code architecture} picks from candidates that are universal files. */
    SearchLog(@Nullable String architecture) {
        this.architecture = architecture;
    }

    /** What the first acceptable candidate gives; null if there is none. */
    <T> @Nullable T first(Part part, Supplier<Collection<Path>> candidates, Use<T> use) {
        try {
            for (Path path : candidates.get()) {
                int position = attempts.size();
                try {
                    T result = open(path, use);
                    attempts.add(position, new Attempt(part, path.toString(), null));
                    return result;
                } catch (IOException e) {
                    refuse(part, path.toString(), e);
                }
            }
        } catch (InvalidPathException e) {
            refuse(part, e.getInput(), new IOException("not a usable path: " + e.getReason()));
        }
        return null;
    }

    /** The same for the servers' file of a build id, if there are servers. */
    <T> @Nullable T download(SearchPaths places, Part part, @Nullable String id, Use<T> use) {
        Debuginfod debuginfod = places.debuginfod();
        return debuginfod == null || id == null ? null : debuginfod.fetch(id, part, this, use);
    }

    <T> T open(Path path, Use<T> use) throws IOException {
        try (ByteSource source = FileSource.open(path)) {
            return use.of(Formats.open(source, architecture), path);
        }
    }

    void add(Attempt attempt) {
        attempts.add(attempt);
    }

    void accept(Part part, String place) {
        attempts.add(new Attempt(part, place, null));
    }

    void refuse(Part part, String place, IOException cause) {
        String reason = FileSource.failure(place, cause).getReason();
        attempts.add(new Attempt(part, place, reason));
        boolean outranks =
                cause instanceof Mismatch || notable == null || notable.reason() != Miss.Reason.BUILD_ID_DIFFERS;
        if (outranks && !(cause instanceof NoSuchFileException)) {
            Miss.Reason kind = cause instanceof Mismatch ? Miss.Reason.BUILD_ID_DIFFERS : Miss.Reason.NO_DEBUG_FILE;
            notable = new Miss(kind, place + ": " + reason);
        }
    }

    /** Says what is lacking, with the latest notable refusal since the last call. */
    Miss miss(String lack) {
        Miss cause = notable;
        notable = null;
        return cause == null
                ? new Miss(Miss.Reason.NO_DEBUG_FILE, lack)
                : new Miss(cause.reason(), lack + " (" + cause.detail() + ")");
    }

    void forgetRefusals() {
        notable = null;
    }

    List<Attempt> attempts() {
        return List.copyOf(attempts);
    }
}
