package org.dwarfline.coredump;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.format.core.CoreFile;
import org.dwarfline.internal.format.core.CoreNotes;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.object.ProgramHeaders;
import org.dwarfline.internal.unwind.Backtrace;
import org.dwarfline.internal.unwind.Registers;
import org.dwarfline.internal.unwind.Unwinder;
import org.dwarfline.process.RuntimeAddress;
import org.dwarfline.process.RuntimeResolution;

/**
 * A core dump of a Linux process on x86-64 or AArch64. Only its notes and the stacks are read, so its size does not
 * matter. Any number of threads may use it.
 *
 * <pre>{@code
 * try (CoreDump core = CoreDump.open(symbolizer, Path.of("core"))) {
 *     for (StackFrame frame : core.threads().getFirst().frames()) {
 *         System.out.println(frame.address() + " " + frame.answer().frames());
 *     }
 * }
 * }</pre>
 */
public final class CoreDump implements Closeable {
    /** How many frames of each thread {@link #threads()} gives. */
    public static final int DEFAULT_MAX_FRAMES = 1024;

    /** Of all threads together. A damaged core may give each of its threads the same deep stack. */
    private static final int MAX_TOTAL_FRAMES = 1 << 22;

    private final FileSource source;
    private final CoreFile core;
    private final List<LoadedModule> modules;
    private final ProcessCode code;
    private final List<Path> strangers;
    private volatile boolean isClosed;

    private CoreDump(Symbolizer symbolizer, Path path, List<Path> given, FileSource source) throws IOException {
        this.source = source;
        core = CoreFile.read(source);
        LayoutCheck check = new LayoutCheck(core);
        ModuleFiles files = new ModuleFiles(symbolizer, given, path, core.memory(), check);
        List<LoadedModule> found = ModuleScan.run(core, files, check);
        strangers = files.strangers(found);
        if (found.stream().anyMatch(LoadedModule::isUnverified)) {
            ProcessCode trial = new ProcessCode(core, found);
            found = ReturnCheck.run(core.machine(), found, trial, unwind(trial, DEFAULT_MAX_FRAMES));
        }
        modules = found;
        code = new ProcessCode(core, modules);
    }

    /**
     * Opens a core, whose modules the symbolizer will find by their paths and build ids.
     *
     * @throws IOException naming the file and the cause
     */
    public static CoreDump open(Symbolizer symbolizer, Path path) throws IOException {
        return open(symbolizer, path, List.of());
    }

    /** The same, trying these programs and libraries first. One that is of no module of the core is not used. */
    public static CoreDump open(Symbolizer symbolizer, Path path, List<Path> files) throws IOException {
        FileSource source = null;
        try {
            source = new FileSource(path);
            return new CoreDump(symbolizer, path, List.copyOf(files), source);
        } catch (IOException e) {
            if (source != null) {
                source.close();
            }
            throw FileSource.failure(path, e);
        }
    }

    /** Whether the file is an ELF core dump, of any processor. False too if it cannot be read. */
    public static boolean isCore(Path path) {
        try (FileSource source = new FileSource(path)) {
            return ProgramHeaders.isCore(source);
        } catch (IOException _) {
            return false;
        }
    }

    /** "x86_64" or "aarch64". */
    public String architecture() {
        return core.architecture();
    }

    public long pid() {
        return core.notes().pid();
    }

    /** The start of the process's command line. The kernel keeps 79 bytes of it. */
    public String command() {
        return core.notes().command();
    }

    /** Empty if the core was taken of a running process. */
    public Optional<Signal> signal() {
        return Signal.of(core.notes());
    }

    /** A line each on damage to the core, on files that no build id vouches for, and on given files of other builds. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>(core.problems());
        List<String> unverified = modules.stream()
                .filter(LoadedModule::isUnverified)
                .map(LoadedModule::path)
                .toList();
        if (!unverified.isEmpty()) {
            warnings.add("it holds no build id for " + String.join(", ", unverified)
                    + "; those files were checked only by their layout");
        }
        strangers.forEach(file -> warnings.add("none of its modules is the build in " + file + ", which is not used"));
        return List.copyOf(warnings);
    }

    /** Every thread with its stack, the crashed one first. Each call unwinds and resolves them anew, in parallel. */
    public List<CoreThread> threads() {
        return threads(DEFAULT_MAX_FRAMES);
    }

    /** The same, with at most so many frames in a stack, and about four million in all. */
    public List<CoreThread> threads(int maxFrames) {
        if (maxFrames < 1) {
            throw new IllegalArgumentException("a stack has at least one frame, not " + maxFrames);
        }
        requireOpen();
        List<Backtrace> stacks = unwind(code, maxFrames);
        Map<RuntimeAddress, Integer> numbers = new HashMap<>();
        List<RuntimeAddress> distinct = new ArrayList<>();
        for (Backtrace stack : stacks) {
            for (int i = 0; i < stack.size(); i++) {
                if (numbers.putIfAbsent(stack.address(i), distinct.size()) == null) {
                    distinct.add(stack.address(i));
                }
            }
        }
        List<RuntimeResolution> answers = code.resolve(distinct);
        List<CoreThread> threads = new ArrayList<>();
        for (Backtrace stack : stacks) {
            List<StackFrame> frames = new ArrayList<>();
            for (int i = 0; i < stack.size(); i++) {
                int number = Objects.requireNonNull(numbers.get(stack.address(i)));
                frames.add(new StackFrame(
                        distinct.get(number), answers.get(number), stack.isGuess(i), stack.isSignalTrampoline(i)));
            }
            long id = core.notes().threads().get(threads.size()).id();
            boolean isCrashed = threads.isEmpty() && signal().isPresent();
            threads.add(new CoreThread(id, isCrashed, List.copyOf(frames), stack.earlyEnd()));
        }
        return List.copyOf(threads);
    }

    private List<Backtrace> unwind(ProcessCode map, int maxFrames) {
        List<CoreNotes.ThreadStatus> statuses = core.notes().threads();
        Backtrace[] stacks = new Backtrace[statuses.size()];
        int share = Math.min(maxFrames, MAX_TOTAL_FRAMES / stacks.length);
        Parallel.forEach(stacks.length, i -> {
            Registers registers =
                    Registers.ofPtrace(core.machine(), statuses.get(i).registers());
            if (core.notes().authenticationBits() != 0) {
                registers.setAuthenticationBits(core.notes().authenticationBits());
            }
            // The crashed thread may be the one that overflowed its stack.
            int limit = i == 0 ? Math.min(maxFrames, MAX_TOTAL_FRAMES) : share;
            stacks[i] = Unwinder.unwind(registers, core.memory().words(), map, limit);
        });
        return List.of(stacks);
    }

    /** The program, its libraries and the vDSO, by address. This searches for the files of them all. */
    public List<CoreModule> modules() {
        requireOpen();
        CoreModule[] described = new CoreModule[modules.size()];
        Parallel.forEach(described.length, i -> described[i] = modules.get(i).describe());
        return List.of(described);
    }

    private void requireOpen() {
        if (isClosed) {
            throw new IllegalStateException("the core dump is closed");
        }
    }

    /** Closes the core and its modules' executables. Results stay valid, and the symbolizer keeps what it has read. */
    @Override
    public void close() throws IOException {
        isClosed = true;
        try (source) {
            for (LoadedModule module : modules) {
                module.frames().close();
            }
        }
    }
}
