package org.dwarfline.backtrace;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.lang3.Validate;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.print.SourceLines;
import org.dwarfline.model.Shortfall;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.AddressSpace;
import org.jspecify.annotations.Nullable;

/**
 * Adds functions, lines and inlined calls to the native backtraces in any text. Safe for any number of threads.
 *
 * <pre>{@code
 * String readable = Annotator.create(symbolizer).annotate(Files.readString(Path.of("hs_err_pid42.log")));
 * }</pre>
 */
public final class Annotator {
    /** Settings for an {@link Annotator}. */
    public static final class Builder {
        private final Symbolizer symbolizer;
        private final List<Path> files = new ArrayList<>();
        private final Map<String, Path> filesByName = new HashMap<>();
        private @Nullable AddressSpace space;
        private @Nullable Long loadAddress;
        private AddressKind bareKind = AddressKind.EXACT;
        private boolean coloured;
        private int context = NO_SOURCE;

        private Builder(Symbolizer symbolizer) {
            this.symbolizer = symbolizer;
        }

        /**
         * Adds a file that stands for the module of its name or build id, whatever path the text gives. Bare addresses
         * are in the first, and a kernel's frames need its vmlinux.
         */
        public Builder file(Path file) {
            files.add(file);
            return this;
        }

        /** Adds a file for the module that the text calls by this name or path. A build id in the text must still match. */
        public Builder file(String module, Path file) {
            filesByName.put(module, file);
            return file(file);
        }

        /** Where the modules lay, for frames that have only a run-time address. Bare addresses are then such frames. */
        public Builder addressSpace(AddressSpace modules) {
            space = modules;
            return this;
        }

        /**
         * The same for the first file alone: the run-time address of its first byte.
         *
         * @throws IllegalArgumentException if that is not the start of a page
         */
        public Builder loadAddress(long address) {
            Validate.isTrue(
                    (address & LoadAddresses.PAGE_MASK) == 0,
                    "the load address %#x is not the start of a page",
                    address);
            loadAddress = address;
            return this;
        }

        /** What bare addresses point at. They are exact by default, as for addr2line. */
        public Builder bareAddresses(AddressKind kind) {
            bareKind = kind;
            return this;
        }

        /** Whether what is added has a terminal's colour codes. */
        public Builder coloured(boolean isColoured) {
            coloured = isColoured;
            return this;
        }

        /** Shows each frame's source line, and so many lines before and after it. */
        public Builder context(int lines) {
            Validate.isTrue(lines >= 0, "the number of lines is negative: %d", lines);
            context = lines;
            return this;
        }

        /** Throws {@link IllegalStateException} if there is a load address, and no file. */
        public Annotator build() {
            Validate.validState(loadAddress == null || !files.isEmpty(), "a load address needs a file");
            return new Annotator(this);
        }
    }

    private static final int NO_SOURCE = -1;

    private final Symbolizer symbolizer;
    private final ModuleSettings settings;
    private final Set<Path> unused = ConcurrentHashMap.newKeySet();
    private final boolean coloured;
    private final int context;
    private final AtomicLong framesFound = new AtomicLong();

    private Annotator(Builder builder) {
        symbolizer = builder.symbolizer;
        settings = new ModuleSettings(
                List.copyOf(builder.files),
                Map.copyOf(builder.filesByName),
                builder.space,
                builder.loadAddress,
                builder.bareKind);
        unused.addAll(builder.files);
        coloured = builder.coloured;
        context = builder.context;
    }

    public static Annotator create(Symbolizer symbolizer) {
        return builder(symbolizer).build();
    }

    public static Builder builder(Symbolizer symbolizer) {
        return new Builder(symbolizer);
    }

    /** The text, with its frames annotated. */
    public String annotate(String text) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            scanText(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)), annotations(out));
        } catch (IOException e) {
            throw new AssertionError("arrays cannot fail", e);
        }
        return out.toString(StandardCharsets.UTF_8);
    }

    /**
     * Copies every byte, annotating frames, and flushes whenever the input pauses. It closes neither stream. Input in gzip or zstd is unpacked.
     *
     * @return the modules that have frames with no line, and why
     * @throws NotTextException if the input is a binary file, or UTF-16
     */
    public List<Shortfall> annotate(InputStream in, OutputStream out) throws IOException {
        return scan(in, annotations(out));
    }

    private Annotations annotations(OutputStream out) {
        return new Annotations(out, coloured, context == NO_SOURCE ? null : new SourceLines(context));
    }

    /** The same for a program that wants the frames as values. */
    public List<Shortfall> scan(InputStream in, BacktraceListener listener) throws IOException {
        return scanText(LogInput.open(in), listener);
    }

    private List<Shortfall> scanText(InputStream in, BacktraceListener listener) throws IOException {
        BacktraceScanner scanner = new BacktraceScanner(in, listener, new NamedModules(symbolizer, settings, unused));
        scanner.run();
        framesFound.addAndGet(scanner.frameCount);
        return scanner.shortfalls.all();
    }

    /** The files that no frame so far has been in, or has named. */
    public List<Path> unusedFiles() {
        return settings.files().stream().distinct().filter(unused::contains).toList();
    }

    /** In all texts that it has finished, with or without an answer. */
    public long framesFound() {
        return framesFound.get();
    }
}
