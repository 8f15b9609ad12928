package org.dwarfline.profile;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.model.Text;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/**
 * Reads profiles, sums their samples, and symbolizes them. It knows perf.data, pprof, the heap profiles of jemalloc and
 * gperftools, JFR recordings and LTTng function traces, each by its content. Give the settings before the inputs.
 * For one thread.
 *
 * <pre>{@code
 * Profile profile = Profile.reader(symbolizer).add(Path.of("perf.data")).resolve();
 * profile.writeFolded(System.out, false);
 * }</pre>
 */
public final class ProfileReader {
    /** pprof is last, since it has no magic number. */
    private static final List<InputKind> KINDS =
            List.of(new TraceInput(), new PerfInput(), new JfrInput(), new HeapInput(), new PprofInput());

    private final Symbolizer symbolizer;
    private final List<Path> files = new ArrayList<>();
    private final Set<Long> pids = new HashSet<>();
    private final List<Samples> inputs = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final Locations locations = new Locations(this::openAhead);

    private Path perfCache = Path.of(System.getProperty("user.home"), ".debug");
    private @Nullable Path kallsyms;
    private @Nullable String event;
    private @Nullable String weight;
    private LongConsumer progress = _ -> {};
    private @Nullable Modules modules;
    private @Nullable ExecutorService opener;

    ProfileReader(Symbolizer symbolizer) {
        this.symbolizer = symbolizer;
    }

    /** Uses this file for the module of its build id or name. It may be a debug file, an index, vmlinux or a perf-PID.map. */
    public ProfileReader file(Path file) {
        files.add(file);
        return this;
    }

    /** Names kernel frames from this copy of /proc/kallsyms, where there is no vmlinux. */
    public ProfileReader kallsyms(Path file) {
        kallsyms = file;
        return this;
    }

    /** Where perf keeps its copies of binaries, in place of ~/.debug. */
    public ProfileReader perfCache(Path directory) {
        perfCache = directory;
        return this;
    }

    /** Takes the samples of this event, and not of an input's first. In pprof and heap profiles it is a sample type. */
    public ProfileReader event(String name) {
        event = name;
        return this;
    }

    /** Weighs stacks by the value of this name, such as "samples" or "alloc_space", and not by the input's default. */
    public ProfileReader weight(String name) {
        weight = name;
        return this;
    }

    /** Takes only the samples of this process, and of any other that is given. */
    public ProfileReader pid(long pid) {
        pids.add(pid);
        return this;
    }

    /** Hears now and then how many samples of the current input have been read. */
    public ProfileReader progress(LongConsumer listener) {
        progress = listener;
        return this;
    }

    /**
     * Reads a file, which may be a pipe.
     *
     * @throws IOException naming the file and the cause
     */
    public ProfileReader add(Path file) throws IOException {
        try (InputStream in = Files.isDirectory(file) ? InputStream.nullInputStream() : Files.newInputStream(file)) {
            read(file.toString(), file, in);
            return this;
        } catch (IOException e) {
            throw FileSource.failure(file, e);
        }
    }

    /**
     * Reads a stream, and closes it.
     *
     * @param name what messages call it
     * @throws IOException naming it and the cause
     */
    public ProfileReader add(String name, InputStream in) throws IOException {
        try (in) {
            read(name, null, in);
            return this;
        } catch (IOException e) {
            throw FileSource.failure(name, e);
        }
    }

    private void read(String name, @Nullable Path path, InputStream in) throws IOException {
        Consumer<String> named = note -> notes.add(Text.of(name + ": " + note).toString());
        Reading reading = new Reading(modules(), locations, kallsyms, event, Set.copyOf(pids), named, progress);
        try (Input input = new Input(path, in);
                ExecutorService ahead = Executors.newSingleThreadExecutor(
                        Thread.ofPlatform().name("dwarfline").daemon().factory())) {
            opener = ahead;
            Samples samples = kindOf(input).read(input, reading);
            if (!inputs.isEmpty() && !inputs.getFirst().types.equals(samples.types)) {
                throw new IOException(
                        "it measures " + samples.types + ", which cannot be added to " + inputs.getFirst().types);
            }
            if (input.wasCutShort()) {
                named.accept("its gzip stream was cut short");
            }
            inputs.add(samples);
        } catch (EOFException e) {
            throw new IOException("it ends within its header", e);
        }
    }

    private static InputKind kindOf(Input input) throws IOException {
        for (InputKind kind : KINDS) {
            if (kind.recognizes(input)) {
                return kind;
            }
        }
        throw new IOException(input.head.length == 0 ? "it is empty" : PprofInput.UNKNOWN_KIND);
    }

    /** Reading debug information takes as long as reading samples, so the two overlap. A failure comes again on use. */
    private void openAhead(NativeModule module) {
        var _ = Objects.requireNonNull(opener).submit(module::binary);
    }

    private Modules modules() {
        Modules made = modules != null ? modules : new Modules(symbolizer, List.copyOf(files), perfCache);
        modules = made;
        return made;
    }

    /**
     * Looks up the addresses of all the inputs. The reader is then used up.
     *
     * @throws IOException if the inputs have no value of the name that was given as the weight
     * @throws IllegalStateException if there has been no input
     */
    public Profile resolve() throws IOException {
        if (inputs.isEmpty()) {
            throw new IllegalStateException("no input has been added");
        }
        List<String> names =
                inputs.getFirst().types.stream().map(Samples.ValueType::name).toList();
        int type = weight == null ? inputs.getFirst().defaultType : names.indexOf(weight);
        if (type < 0) {
            throw new IOException("the samples have no value '" + weight + "', only " + String.join(", ", names));
        }
        locations.resolve();
        StubNames.addTo(locations, modules());
        return new Profile(new ResolvedSamples(List.copyOf(inputs), type, locations, modules()), List.copyOf(notes));
    }
}
