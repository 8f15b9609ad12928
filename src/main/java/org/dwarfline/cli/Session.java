package org.dwarfline.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.io.RawPaths;
import org.dwarfline.internal.locate.Archives;
import org.jspecify.annotations.Nullable;

/**
 * The flags that all commands share, and the symbolizer that they set up. It is never closed: the process ends with the
 * command, which frees it faster.
 */
public final class Session {
    static final Flag DEBUG_DIR =
            Flag.of("--debug-dir=DIR", "a debug directory, to search for debug files; may be repeated");
    static final Flag SYSROOT = Flag.of("--sysroot=DIR", "also search the file system mounted here");
    static final Flag MEMORY = Flag.of("--memory=SIZE", "what open binaries may take, such as 512m or 2g");
    static final Flag HELP = Flag.of("-h, --help", "show this text");
    static final Flag VERSION = Flag.of("-v, --version", "show the version");
    static final Flag[] FLAGS = {DEBUG_DIR, SYSROOT, MEMORY, HELP, VERSION};

    /** For the commands that take one binary. */
    static final Flag ARCH = Flag.of("--arch=NAME", "the architecture to take from a universal Mach-O file");

    private final Console console;
    private final Symbolizer symbolizer;
    private boolean hasSaidPureJava;

    Session(Command command, Arguments arguments, Console console) throws IOException, UsageException {
        this.console = console;
        Symbolizer.Builder builder = Symbolizer.builder()
                .environment(console.environment())
                .downloadListener(new Progress(console))
                .warnings(console::report);
        for (String directory : arguments.values(DEBUG_DIR)) {
            builder.debugDirectory(folder(DEBUG_DIR, directory));
        }
        for (String root : arguments.values(SYSROOT)) {
            builder.sysroot(folder(SYSROOT, root));
        }
        for (String size : arguments.values(MEMORY)) {
            builder.memoryBudget(size(size));
        }
        command.configure(arguments, builder);
        symbolizer = builder.build();
    }

    public Console console() {
        return console;
    }

    private static long size(String text) throws UsageException {
        Matcher size = Pattern.compile("(?i)(\\d{1,12}(?:\\.\\d+)?) ?(?:([kmgt])i?)?b?")
                .matcher(text.strip());
        if (!size.matches()) {
            throw new UsageException("--memory takes a size such as 512m or 2g, not '" + text + "'");
        }
        int power = size.group(2) == null ? 0 : 1 + "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT));
        return (long) Math.scalb(Double.parseDouble(size.group(1)), 10 * power);
    }

    private static Path folder(Flag flag, String name) throws IOException {
        Path path = RawPaths.recovered(Path.of(name));
        if (!Files.isDirectory(path) && !(flag.equals(DEBUG_DIR) && Archives.isArchive(path))) {
            throw new IOException(flag + " " + path + ": not a directory");
        }
        return path;
    }

    public Binary open(String file, @Nullable String architecture) throws IOException {
        return open(Path.of(file), architecture);
    }

    Binary open(Path file, @Nullable String architecture) throws IOException {
        return opened(architecture == null ? symbolizer.open(file) : symbolizer.open(file, architecture));
    }

    public Binary openBuildId(String id) throws IOException {
        return opened(symbolizer.openBuildId(id));
    }

    public Symbolizer symbolizer() {
        return symbolizer;
    }

    private Binary opened(Binary binary) {
        // An index lacks nothing but demangling in pure Java, which is not worth waiting for the library to load.
        if (!binary.isIndexed()) {
            noteIfPureJava();
        }
        return binary;
    }

    /** Says it at most once. */
    void noteIfPureJava() {
        String problem = symbolizer.nativeProblem().orElse(null);
        if (problem != null && !hasSaidPureJava) {
            hasSaidPureJava = true;
            console.report("using pure Java, so no inlined frames or demangling: " + problem);
        }
    }
}
