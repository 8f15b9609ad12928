package org.dwarfline;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.lang3.Validate;
import org.dwarfline.dwarf.Dwarf;
import org.dwarfline.internal.cache.BinaryCache;
import org.dwarfline.internal.cache.MemoryBudget;
import org.dwarfline.internal.cache.Opener;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.locate.Debuginfod;
import org.dwarfline.internal.locate.Executables;
import org.dwarfline.internal.locate.SearchPaths;
import org.dwarfline.model.Account;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.DownloadListener;
import org.dwarfline.model.MemoryUse;
import org.dwarfline.model.MissException;
import org.jspecify.annotations.Nullable;

/**
 * Opens binaries, and keeps them open. Any number of threads may use it.
 *
 * <pre>{@code
 * try (Symbolizer symbolizer = Symbolizer.create()) {
 *     for (Frame frame : symbolizer.open(Path.of("app")).resolve(0x1149).frames()) {
 *         System.out.println(frame.function() + " at " + frame.location());
 *     }
 * }
 * }</pre>
 */
public final class Symbolizer implements AutoCloseable {
    /** Settings for a {@link Symbolizer}. */
    public static final class Builder {
        private final List<Path> debugDirectories = new ArrayList<>();
        private Map<String, String> environment = System.getenv();
        private @Nullable Path sysroot;
        private @Nullable Path dwp;
        private @Nullable List<String> servers;
        private @Nullable DownloadListener listener;
        private Consumer<String> warnings = Symbolizer::log;
        private boolean pureJava;
        private long memoryBudget = MemoryBudget.DEFAULT;

        private Builder() {}

        /** Adds a folder to search for debug files, before those of DWARFLINE_DEBUG_DIRS and the system's. */
        public Builder debugDirectory(Path directory) {
            debugDirectories.add(directory);
            return this;
        }

        /** Also searches for debug files in the file system mounted here, such as a container's. */
        public Builder sysroot(Path root) {
            sysroot = root;
            return this;
        }

        /** Tries this package of split units before any other. */
        public Builder dwp(Path file) {
            dwp = file;
            return this;
        }

        /** The debuginfod servers to ask, in place of DEBUGINFOD_URLS. With none, nothing is contacted. */
        public Builder debuginfod(List<String> urls) {
            servers = List.copyOf(urls);
            return this;
        }

        public Builder downloadListener(DownloadListener downloads) {
            listener = downloads;
            return this;
        }

        /** Reads DWARFLINE_DEBUG_DIRS and debuginfod's variables from this, not from the process's environment. */
        public Builder environment(Map<String, String> variables) {
            environment = Map.copyOf(variables);
            return this;
        }

        /** Hears of problems that were worked around, such as a damaged index. By default they go to the system logger. */
        public Builder warnings(Consumer<String> listenerForWarnings) {
            warnings = listenerForWarnings;
            return this;
        }

        private SearchPaths places() {
            List<Path> directories = new ArrayList<>(debugDirectories);
            directories.addAll(SearchPaths.directoriesIn(environment));
            List<String> urls = servers != null ? servers : Debuginfod.serversIn(environment);
            Debuginfod debuginfod = urls.isEmpty()
                    ? null
                    : new Debuginfod(urls, environment, listener != null ? listener : (url, bytes, total) -> {});
            return new SearchPaths(List.copyOf(directories), sysroot, dwp, debuginfod);
        }

        /** Never uses the native library, and so gives no inlined frames, declaration lines or demangling. */
        public Builder pureJava() {
            pureJava = true;
            return this;
        }

        /**
         * How many bytes the open binaries may take, on the heap and off it. Past that, those used longest ago are
         * dropped from memory, and read again when next needed. The default is a third of the container's or machine's
         * memory, and at most half of the largest heap.
         */
        public Builder memoryBudget(long bytes) {
            Validate.isTrue(bytes >= 0, "the memory budget is negative: %d", bytes);
            memoryBudget = bytes;
            return this;
        }

        public Symbolizer build() {
            return new Symbolizer(this);
        }
    }

    private final Opener opener;
    private final BinaryCache<Binary> cache;

    private Symbolizer(Builder builder) {
        cache = new BinaryCache<>(builder.memoryBudget, binary -> new Binary(binary, this));
        opener = new Opener(builder.places(), builder.pureJava, builder.warnings);
    }

    private static void log(String warning) {
        System.getLogger("org.dwarfline").log(System.Logger.Level.WARNING, warning);
    }

    public static Symbolizer create() {
        return builder().build();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** What the open binaries take, and how often they have had to be read. */
    public MemoryUse memoryUse() {
        return cache.memoryUse();
    }

    /** Why answers come from pure Java, in one line; empty if the native library is in use. */
    public Optional<String> nativeProblem() {
        return Optional.ofNullable(opener.nativeProblem());
    }

    /**
     * Opens the file that is at a path now, or returns the {@link Binary} that is already open on that version of it.
     *
     * @throws IOException naming the file and the cause
     */
    public Binary open(Path path) throws IOException {
        return cache.open(opener, path, null);
    }

    /** The same for one architecture, such as "arm64", of a universal Mach-O file. Other files ignore it. */
    public Binary open(Path path, String architecture) throws IOException {
        return cache.open(opener, path, architecture);
    }

    /**
     * Opens the index or debug file with this build id, with no need of the binary.
     *
     * @throws IOException if the id is not hexadecimal, or no such file is found
     */
    public Binary openBuildId(String buildId) throws IOException {
        String id = normalized(buildId);
        try {
            return find(BinaryId.of(null, id));
        } catch (IOException e) {
            throw FileSource.failure("build id " + buildId, e);
        }
    }

    /**
     * Opens the module that a log, trace or profile describes: the file at its path if that is the same build, or else
     * a file of its name in a debug directory, or an index or debug file of its build. An absolute path is one in the
     * sysroot. One that ends in " (deleted)", as the kernel writes it, counts only for its name.
     *
     * @throws MissException if there is none, with the reason
     */
    public Binary find(BinaryId id) throws MissException {
        return find(id, List.of());
    }

    /** The same, trying first those of the given files that have its build id or, if that is not known, its name. */
    public Binary find(BinaryId id, List<Path> given) throws MissException {
        return cache.find(id.root() instanceof Path root ? opener.withSysroot(root) : opener, id, given);
    }

    /**
     * Reads a file's DWARF for walking, from wherever this finds debug files. The caller closes it.
     *
     * @throws IOException as {@link Dwarf#open} does
     */
    public Dwarf openDwarf(Path path) throws IOException {
        cache.requireOpen();
        return Dwarf.open(path, opener.places(), opener.nativeProblem());
    }

    /**
     * The file that holds a module's code, which {@link #find} may pass over for an index or a debug file. It is not
     * opened as a {@link Binary}.
     *
     * @param given files to try first, by build id or else by name
     * @throws MissException if there is none of that build, with the reason
     */
    public Path findExecutable(BinaryId id, List<Path> given) throws MissException {
        cache.requireOpen();
        Path root = id.root();
        return Executables.find(root == null ? opener.places() : opener.places().withSysroot(root), id, given);
    }

    /**
     * The account of {@link #openBuildId}'s binary, after the places that were tried for it. If there is none, it has just
     * those places, and an empty format and architecture.
     *
     * @throws IOException if the id is not hexadecimal
     */
    public Account accountOfBuildId(String buildId) throws IOException {
        String id = normalized(buildId);
        List<Account.Attempt> attempts = new ArrayList<>();
        Account own;
        try {
            own = open(opener.withBuildId(id, attempts)).account();
        } catch (IOException e) {
            own = new Account("", "", id, List.of(), List.of(String.valueOf(e.getMessage())));
        }
        attempts.addAll(own.attempts());
        return new Account(
                own.format(),
                own.architecture(),
                id,
                attempts.stream().distinct().toList(),
                own.advice());
    }

    private static String normalized(String buildId) throws IOException {
        try {
            return Objects.requireNonNull(BinaryId.of(null, buildId).buildId());
        } catch (IllegalArgumentException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /**
     * The index of a file's build that {@link Binary#storeIndex} has put in a store, if it is complete and undamaged. It
     * reads none of the file's DWARF.
     *
     * @param architecture picks from a universal Mach-O file
     * @throws IOException if the file is not a binary, naming it and the cause
     */
    public static Optional<Path> storedIndexOf(Path file, @Nullable String architecture, Path store)
            throws IOException {
        try {
            return Opener.storedIndexOf(file, architecture, store);
        } catch (IOException e) {
            throw FileSource.failure(file, e);
        }
    }

    void warn(String warning) {
        opener.warnings().accept(warning);
    }

    /** The same as {@link #open(Path)}, with debug files also searched in the file system mounted at {@code root}. */
    public Binary openInRoot(Path path, Path root) throws IOException {
        return cache.open(opener.withSysroot(root), path, null);
    }

    /** Where the file is that a process of the sysroot saw at this path; the path itself if there is no sysroot. */
    public Path inSysroot(Path path) {
        return opener.places().inSysroot(path);
    }

    /** The folders that were given for debug files, in the order that they are searched. */
    public List<Path> debugDirectories() {
        return opener.places().givenDirectories();
    }

    /**
     * Opens the image of a file, from the buffer's position to its limit. The buffer is not moved, and is not needed
     * after this returns.
     *
     * @param name what messages call it
     * @throws IOException naming the image and the cause
     */
    public Binary open(String name, ByteBuffer image) throws IOException {
        try {
            return cache.open(opener, name, image);
        } catch (IOException e) {
            throw FileSource.failure(name, e);
        }
    }

    /** Closes every binary that it opened. */
    @Override
    public void close() {
        cache.close();
    }
}
