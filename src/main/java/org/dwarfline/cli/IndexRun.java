package org.dwarfline.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.FailableFunction;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.io.NotABinaryException;
import org.dwarfline.internal.locate.SearchPaths;
import org.dwarfline.model.SavedIndex;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** Indexes the files that {@link Index} was given, and says what became of each. */
final class IndexRun {
    private final Session session;
    private final Console console;
    private final @Nullable String architecture;
    private int stored;
    private int partial;
    private int present;
    private int passedOver;
    private int failed;

    IndexRun(Session session, @Nullable String architecture) {
        this.session = session;
        console = session.console();
        this.architecture = architecture;
    }

    /** A file that fails does not stop the others. Returns whether none did. */
    boolean store(List<Path> paths, Path store) throws IOException {
        for (Path path : paths) {
            if (Files.isDirectory(path) && SearchPaths.filesOfDsym(path).isEmpty()) {
                storeFolder(path, store);
            } else {
                storeFile(path, store, false);
            }
        }
        console.report(stored + " stored" + (partial == 0 ? "" : " (" + partial + " partial)") + ", " + present
                + " already in the store, " + passedOver + " passed over, " + failed + " failed");
        return failed == 0;
    }

    /** Links to folders are not followed, since they may loop. */
    private void storeFolder(Path folder, Path store) throws IOException {
        List<Path> entries;
        try (Stream<Path> listing = Files.list(folder)) {
            entries = listing.sorted().toList();
        } catch (IOException e) {
            fail(FileSource.failure(folder, e));
            return;
        }
        for (Path entry : entries) {
            if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                storeFolder(entry, store);
            } else if (Files.isRegularFile(entry)) {
                storeFile(entry, store, true);
            }
        }
    }

    private void storeFile(Path file, Path store, boolean isInFolder) throws IOException {
        Optional<Path> known = Optional.empty();
        try {
            known = Symbolizer.storedIndexOf(file, architecture, store);
        } catch (IOException e) {
            if (isInFolder && e.getCause() instanceof NotABinaryException) {
                passedOver++;
                return;
            }
        }
        if (known.isPresent()) {
            present++;
            console.print(Text.of(known.get().toString()) + "\n");
            return;
        }
        try (Binary binary = session.open(file, architecture)) {
            if (isInFolder && binary.buildId().isEmpty()) {
                console.report(file + ": passed over, since it has no build id to be stored under");
                passedOver++;
                return;
            }
            save(binary, progress -> binary.storeIndex(store, progress));
        } catch (IOException e) {
            fail(e);
        }
    }

    private void fail(IOException e) throws IOException {
        if (Main.isBrokenPipe(e)) {
            throw e;
        }
        console.report(String.valueOf(e.getMessage()));
        failed++;
    }

    void save(Binary binary, FailableFunction<DoubleConsumer, SavedIndex, IOException> saving) throws IOException {
        Progress progress = new Progress(console);
        SavedIndex saved;
        try {
            saved = saving.apply(
                    done -> progress.show("indexing " + binary + ": " + (int) (100 * done) + "%", done >= 1));
        } finally {
            progress.end();
        }
        stored++;
        if (saved.lack() != null) {
            partial++;
            console.report(binary + ": the index is partial: " + saved.lack());
        }
        console.print(Text.of(saved.path().toString()) + "\n");
    }
}
