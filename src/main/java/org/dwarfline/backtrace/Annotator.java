package org.dwarfline.backtrace;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.lang3.Validate;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.print.SourceLines;
import org.dwarfline.model.Shortfall;
import org.dwarfline.process.AddressKind;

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

        public Annotator build() {
            return new Annotator(this);
        }
    }

    private static final int NO_SOURCE = -1;

    private final Symbolizer symbolizer;
    private final List<Path> files;
    private final AddressKind bareKind;
    private final boolean coloured;
    private final int context;
    private final AtomicLong framesFound = new AtomicLong();

    private Annotator(Builder builder) {
        symbolizer = builder.symbolizer;
        files = List.copyOf(builder.files);
        bareKind = builder.bareKind;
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
            annotate(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)), out);
        } catch (IOException e) {
            throw new AssertionError("arrays cannot fail", e);
        }
        return out.toString(StandardCharsets.UTF_8);
    }

    /**
     * Copies every byte, annotating frames, and flushes whenever the input pauses. It closes neither stream.
     *
     * @return the modules that have frames with no line, and why
     */
    public List<Shortfall> annotate(InputStream in, OutputStream out) throws IOException {
        return scan(in, new Annotations(out, coloured, context == NO_SOURCE ? null : new SourceLines(context)));
    }

    /** The same for a program that wants the frames as values. */
    public List<Shortfall> scan(InputStream in, BacktraceListener listener) throws IOException {
        BacktraceScanner scanner = new BacktraceScanner(in, listener, new NamedModules(symbolizer, files, bareKind));
        scanner.run();
        framesFound.addAndGet(scanner.frameCount);
        return scanner.shortfalls.all();
    }

    /** In all texts that it has finished, with or without an answer. */
    public long framesFound() {
        return framesFound.get();
    }
}
