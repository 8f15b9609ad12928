package org.dwarfline.cli;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.Arrays;
import java.util.Objects;
import org.dwarfline.shim.Shim;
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

              symbolize         adds functions and lines to the backtraces in any text
              trace             lists an LTTng trace, with each event's function and line
              batch             adds frames to records in JSON Lines
              addr2line         takes GNU addr2line's flags, and gives its output
              llvm-symbolizer   takes llvm-symbolizer's flags, and gives its output
              find              finds the addresses of source lines and of functions
              index             saves a file's answers, so that its DWARF is read only once
              info              shows what debug information a file has, and where it was looked for

            Run 'dwarfline COMMAND --help' for a command's flags.
            """;

    /** Not a lambda, since linking the first one would delay the thread's start. */
    private static final class NativeWarmUp implements Runnable {
        @Override
        public void run() {
            Shim.problem();
        }
    }

    private Main() {}

    public static void main(String[] args) {
        // Loading JNA takes as long as all else before the first read, so the two overlap.
        Parallel.start(new NativeWarmUp());
        Console console = new Console(
                new FileInputStream(FileDescriptor.in),
                new FileOutputStream(FileDescriptor.out),
                System.err,
                System.getenv());
        System.exit(run(args, console));
    }

    static int run(String[] args, Console console) {
        if (args.length == 0) {
            console.err().print(HELP);
            return MISUSED;
        }
        String[] rest = Arrays.copyOfRange(args, 1, args.length);
        try {
            switch (args[0]) {
                case "addr2line" -> Addr2line.run(rest, console);
                case "llvm-symbolizer" -> LlvmSymbolizer.run(rest, console);
                case "symbolize" -> {
                    return Symbolize.run(rest, console) ? 0 : FAILED;
                }
                case "trace" -> {
                    return Trace.run(rest, console) ? 0 : FAILED;
                }
                case "batch" -> {
                    return Batch.run(rest, console) ? 0 : FAILED;
                }
                case "find" -> Find.run(rest, console);
                case "index" -> {
                    return Index.run(rest, console) ? 0 : FAILED;
                }
                case "info" -> Info.run(rest, console);
                case "-h", "--help", "help" -> console.print(HELP);
                case "-v", "--version" -> console.print(version());
                default -> {
                    console.report("unknown command '" + args[0] + "'; see 'dwarfline --help'");
                    return MISUSED;
                }
            }
            return 0;
        } catch (UsageException e) {

            console.report(e.getMessage() + "; see 'dwarfline " + args[0] + " --help'");
            // Both drop-ins exit as their originals do.
            return args[0].equals("addr2line") || args[0].equals("llvm-symbolizer") ? FAILED : MISUSED;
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
}
