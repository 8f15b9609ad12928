package org.dwarfline.cli;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.Arrays;
import java.util.Objects;
import org.dwarfline.Symbolizer;
import org.dwarfline.support.Parallel;

/** Picks the command, and turns its failure into one line and an exit status. */
public final class Main {
    private static final int FAILED = 1;
    private static final int MISUSED = 2;
    /** What a shell reports for a program that a closed pipe has ended. */
    private static final int PIPE_CLOSED = 141;

    private static final String HELP = """
            Usage: dwarfline COMMAND [ARGUMENTS]
            Turns native addresses into function, file, line and inlined calls.

              addr2line         takes GNU addr2line's flags, and gives its output
              llvm-symbolizer   takes llvm-symbolizer's flags, and gives its output

            Run 'dwarfline COMMAND --help' for a command's flags.
            """;

    /** Not a lambda, since linking the first one would delay the thread's start. */
    private record NativeWarmUp(Symbolizer symbolizer) implements Runnable {
        @Override
        public void run() {
            symbolizer.nativeProblem();
        }
    }

    private Main() {}

    public static void main(String[] args) {
        // Loading JNA takes as long as all else before the first read, so the two overlap.
        Symbolizer symbolizer = Symbolizer.create();
        Parallel.start(new NativeWarmUp(symbolizer), 0);
        Console console = new Console(
                new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.out), System.err);
        // The process is about to end, which frees the symbolizer faster than closing it would.
        System.exit(run(args, console, symbolizer));
    }

    static int run(String[] args, Console console, Symbolizer symbolizer) {
        if (args.length == 0) {
            console.err().print(HELP);
            return MISUSED;
        }
        String[] rest = Arrays.copyOfRange(args, 1, args.length);
        try {
            switch (args[0]) {
                case "addr2line" -> Addr2line.run(rest, console, symbolizer);
                case "llvm-symbolizer" -> LlvmSymbolizer.run(rest, console, symbolizer);
                case "-h", "--help", "help" -> console.print(HELP);
                case "-v", "--version" -> console.print(version());
                default -> {
                    console.report("unknown command '" + args[0] + "'; see 'dwarfline --help'");
                    return MISUSED;
                }
            }
            return 0;
        } catch (UsageException e) {
            // Both drop-ins exit as their originals do.
            console.report(e.getMessage() + "; see 'dwarfline " + args[0] + " --help'");
        } catch (IOException | InvalidPathException e) {
            if ("Broken pipe".equals(e.getMessage())) {
                return PIPE_CLOSED;
            }
            console.report(String.valueOf(e.getMessage()));
        } catch (OutOfMemoryError e) {
            console.report("out of memory; give Java more with DWARFLINE_JAVA_OPTS=-Xmx8g");
        }
        return FAILED;
    }

    static String version() {
        return "dwarfline "
                + Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(unpackaged)") + "\n";
    }

    /** Commands call this once, when they first have a binary to answer from. */
    static void reportPureJava(Symbolizer symbolizer, Console console) {
        symbolizer
                .nativeProblem()
                .ifPresent(
                        problem -> console.report("using pure Java, so no inlined frames or demangling: " + problem));
    }
}
