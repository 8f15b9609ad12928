package org.dwarfline.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
              --memory=SIZE           what open binaries may take, such as 512m or 2g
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
                .addWithValue(null, "memory")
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

    Session(CommandLine flags, Console console) throws IOException, UsageException {
        this.console = console;
        Symbolizer.Builder builder = Symbolizer.builder().environment(console.environment());
        for (Option flag : flags.getOptions()) {
            switch (flag.getLongOpt()) {
                case "debug-dir", "debug-info-dir" -> builder.debugDirectory(folder(flag));
                case "sysroot", "debug-info-target-prefix" -> builder.sysroot(folder(flag));
                case "memory" -> builder.memoryBudget(size(flag.getValue()));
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

    private static long size(String text) throws UsageException {
        Matcher size = Pattern.compile("(?i)(\\d{1,12}(?:\\.\\d+)?) ?(?:([kmgt])i?)?b?")
                .matcher(text.strip());
        if (!size.matches()) {
            throw new UsageException("--memory takes a size such as 512m or 2g, not '" + text + "'");
        }
        int power = size.group(2) == null ? 0 : 1 + "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT));
        return (long) Math.scalb(Double.parseDouble(size.group(1)), 10 * power);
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
