package org.dwarfline.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.jspecify.annotations.Nullable;

/**
 * The flags that all commands share, and the symbolizer that they set up. It is never closed: the process ends with the
 * command, which frees it faster.
 */
final class Session {
    static final String HELP = """
              --debug-dir=DIR         search this folder for debug files; may be repeated
              --sysroot=DIR           also search the file system mounted here
              -h, --help              show this text
              -v, --version           show the version
            """;

    private final Console console;
    private final Symbolizer symbolizer;
    private boolean hasSaidPureJava;

    static Flags flags() {
        return new Flags()
                .addWithValue(null, "debug-dir")
                .addWithValue(null, "sysroot")
                .add("h", "help")
                .add("v", "version");
    }

    /** Shows the help or the version, if the flags ask for either. */
    static boolean showsNotice(CommandLine flags, String help, Console console) throws IOException {
        boolean isAsked = flags.hasOption("help") || flags.hasOption("version");
        if (isAsked) {
            console.print(flags.hasOption("help") ? help + HELP : Main.version());
        }
        return isAsked;
    }

    Session(CommandLine flags, Console console) throws IOException {
        this.console = console;
        Symbolizer.Builder builder = Symbolizer.builder().environment(console.environment());
        for (Option flag : flags.getOptions()) {
            switch (flag.getLongOpt()) {
                case "debug-dir", "debug-info-dir" -> builder.debugDirectory(folder(flag));
                case "sysroot", "debug-info-target-prefix" -> builder.sysroot(folder(flag));
                // LLVM lets these two name nothing.
                case "debug-file-directory" -> builder.debugDirectory(Path.of(flag.getValue()));
                case "dwp" -> builder.dwp(Path.of(flag.getValue()));
                case "no-debuginfod" -> builder.debuginfod(List.of());
                default -> {}
            }
        }
        symbolizer = builder.downloadListener(new Progress(console))
                .warnings(console::report)
                .build();
    }

    private static Path folder(Option flag) throws IOException {
        Path path = Path.of(flag.getValue());
        if (!Files.isDirectory(path)) {
            throw new IOException("--" + flag.getLongOpt() + " " + path + ": not a directory");
        }
        return path;
    }

    Binary open(String file, @Nullable String architecture) throws IOException {
        return opened(
                architecture == null ? symbolizer.open(Path.of(file)) : symbolizer.open(Path.of(file), architecture));
    }

    Binary openBuildId(String id) throws IOException {
        return opened(symbolizer.openBuildId(id));
    }

    Symbolizer symbolizer() {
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
            console.report("using pure Java, so no inlined frames or demangling: " + problem);
        }
        hasSaidPureJava |= problem != null;
    }
}
