package org.dwarfline.internal.unwind;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.lang3.function.FailableSupplier;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.concurrent.Lazy;
import org.dwarfline.internal.object.ModuleImage;
import org.dwarfline.internal.object.ProgramHeaders;
import org.dwarfline.internal.object.Segment;
import org.dwarfline.internal.shim.Shim;
import org.dwarfline.model.Account;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.MissException;
import org.jspecify.annotations.Nullable;

/**
 * The call-frame information of one module: its .eh_frame, and where that is silent the .debug_frame of its executable
 * or debug file. Nothing is opened until it is needed. Safe for any number of threads.
 */
public final class CallFrames implements Closeable {
    /** What was read, or else why it could not be. */
    private record Outcome<T>(@Nullable T value, @Nullable String problem) {
        static <T> Outcome<T> of(FailableSupplier<T, IOException> reader) {
            try {
                return new Outcome<>(reader.get(), null);
            } catch (IOException | InvalidPathException e) {
                return new Outcome<>(null, String.valueOf(e.getMessage()));
            }
        }
    }

    private final String name;
    private final Supplier<@Nullable Binary> binary;
    private final Lazy<Outcome<ModuleImage>> image;
    private final Lazy<Outcome<FrameTable>> ehFrame = new Lazy<>(() -> Outcome.of(this::readEhFrame));
    private final Lazy<Outcome<FrameTable>> debugFrame = new Lazy<>(() -> Outcome.of(this::readDebugFrame));

    private volatile @Nullable ModuleImage opened;

    /**
     * @param executable asked at most once, for an image that this then owns
     * @param binary leads to the debug file; it gives null if there is none
     */
    public CallFrames(
            String name, FailableSupplier<ModuleImage, IOException> executable, Supplier<@Nullable Binary> binary) {
        this.name = name;
        this.binary = binary;
        image = new Lazy<>(() -> {
            Outcome<ModuleImage> outcome = Outcome.of(executable);
            opened = outcome.value;
            return outcome;
        });
    }

    /** Of the module that the symbolizer's search finds, with the user's files tried first. */
    public static CallFrames of(Symbolizer symbolizer, BinaryId id, List<Path> given) {
        return new CallFrames(
                id.name(), () -> ModuleImage.open(symbolizer.findExecutable(id, given), id.buildId()), () -> {
                    try {
                        return symbolizer.find(id);
                    } catch (MissException _) {
                        return null;
                    }
                });
    }

    public static CallFrames of(ModuleImage image) {
        return new CallFrames(image.toString(), () -> image, () -> null);
    }

    /** Null if the executable is not at hand. */
    public @Nullable ModuleImage image() {
        return image.get().value;
    }

    /** Why it is not at hand; null if it is. */
    public @Nullable String imageProblem() {
        return image.get().problem;
    }

    private ModuleImage requireImage() throws IOException {
        Outcome<ModuleImage> found = image.get();
        if (found.value == null) {
            throw new IOException(found.problem);
        }
        return found.value;
    }

    private FrameTable readEhFrame() throws IOException {
        ModuleImage executable = requireImage();
        return FrameTable.ofEhFrame(machineOf(executable), executable);
    }

    private FrameTable readDebugFrame() throws IOException {
        ModuleImage executable = image();
        byte[] own = executable == null ? new byte[0] : executable.debugFrame();
        Binary found = own.length == 0 ? binary.get() : null;
        List<String> sources = found == null ? List.of() : found.account().sourcesOf(Account.Part.DWARF);
        if (found == null || sources.isEmpty()) {
            return FrameTable.ofDebugFrame(machineOf(requireImage()), own);
        }
        // A downloaded file's address comes before its path.
        try (ModuleImage debugFile =
                ModuleImage.open(Path.of(sources.getLast()), found.buildId().orElse(null))) {
            return FrameTable.ofDebugFrame(machineOf(debugFile), debugFile.debugFrame());
        }
    }

    private static Machine machineOf(ModuleImage file) throws IOException {
        String architecture = file.headers().architecture();
        Machine machine = Machine.of(architecture);
        if (machine == null) {
            throw new IOException("code for " + architecture + " cannot be unwound");
        }
        if (Shim.problem() != null) {
            throw new IOException("reading it needs the native library: " + Shim.problem());
        }
        return machine;
    }

    /** Null if nothing covers the link-time address. */
    @Nullable
    FrameRules rulesAt(long address, Machine machine) throws DeadEnd {
        try {
            FrameTable usual = ehFrame.get().value;
            FrameRules rules = usual == null ? null : usual.rulesAt(address);
            if (rules == null) {
                FrameTable other = debugFrame.get().value;
                rules = other == null ? null : other.rulesAt(address);
            }
            if (rules != null && rules.machine != machine) {
                throw new IOException("it is for another processor");
            }
            return rules;
        } catch (IOException e) {
            throw new DeadEnd("the call-frame information of " + name + " cannot be read: " + e.getMessage());
        }
    }

    /** Whether an entry of .eh_frame starts at the link-time address. */
    boolean startsFunction(long address) {
        return ehFrame.get().value instanceof FrameTable table && table.startsFunction(address);
    }

    /** Why an address has no rules, as the start of a sentence. */
    String lack() {
        String problem = ehFrame.get().problem;
        return name + " has no call-frame information" + (problem == null ? " here" : " (" + problem + ")");
    }

    /** The link-time address of the first byte of an executable mapping. */
    long addressOfMapping(long fileOffset) {
        ModuleImage executable = image();
        if (executable != null) {
            // A mapping starts at a page, which may be before its segment.
            for (Segment segment : executable.headers().ofType(ProgramHeaders.LOAD)) {
                if (segment.executable() && Unsigned.less(fileOffset, segment.offset() + segment.fileSize())) {
                    return segment.address() + (fileOffset - segment.offset());
                }
            }
        }
        // No function is that high, so a debug file's rules are not applied at a guessed address.
        return Long.MIN_VALUE;
    }

    @Override
    public void close() throws IOException {
        ModuleImage executable = opened;
        if (executable != null) {
            executable.close();
        }
    }
}
