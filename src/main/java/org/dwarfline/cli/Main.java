package org.dwarfline.cli;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Objects;
import org.dwarfline.cli.dropin.Addr2line;
import org.dwarfline.cli.dropin.LlvmSymbolizer;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.io.NamedOutput;
import org.dwarfline.internal.shim.Shim;

/** Picks the command, and turns its failure into one line and an exit status. */
public final class Main {
    public static final int FAILED = 1;
    static final int MISUSED = 2;
    /** What a shell reports for a program that a closed pipe has ended. */
    private static final int PIPE_CLOSED = 141;

    private static final List<Command> COMMANDS = List.of(
            new Symbolize(),
            new Core(),
            new Trace(),
            new ProfileCommand(),
            new Batch(),
            new Addr2line(),
            new LlvmSymbolizer(),
            new Find(),
            new Index(),
            new Info());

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
                new NamedOutput(FileDescriptor.out, "standard output"),
                System.err,
                System.getenv());
        System.exit(run(List.of(args), console));
    }

    static int run(List<String> words, Console console) {
        if (words.isEmpty()) {
            console.err().print(overview());
            return MISUSED;
        }
        try {
            return dispatch(words.getFirst(), words.subList(1, words.size()), console);
        } catch (IOException | UncheckedIOException | InvalidPathException e) {
            if (isBrokenPipe(e)) {
                return PIPE_CLOSED;
            }
            console.report(String.valueOf(e.getMessage()));
        } catch (OutOfMemoryError _) {
            console.report("out of memory; give Java more with DWARFLINE_JAVA_OPTS=-Xmx8g");
        }
        return FAILED;
    }

    static boolean isBrokenPipe(Exception e) {
        return String.valueOf(e.getMessage()).endsWith("Broken pipe");
    }

    private static int dispatch(String name, List<String> rest, Console console) throws IOException {
        for (Command command : COMMANDS) {
            if (command.name.equals(name)) {
                return run(command, rest, console);
            }
        }
        switch (name) {
            case "-h", "--help", "help" -> {
                if (!rest.isEmpty()) {
                    return dispatch(
                            rest.getFirst(), rest.getFirst().equals("help") ? List.of() : List.of("--help"), console);
                }
                console.print(overview());
            }
            case "-v", "--version" -> console.print(version());
            default -> {
                console.report("unknown command '" + name + "'; see 'dwarfline --help'");
                return MISUSED;
            }
        }
        return 0;
    }

    private static int run(Command command, List<String> words, Console console) throws IOException {

        try {
            Arguments arguments = new Arguments(command.flags, command.expand(words, console.environment()));
            if (arguments.has(Session.HELP) || arguments.has(Session.VERSION)) {
                console.print(arguments.has(Session.HELP) ? command.help() : version());
                return 0;
            }
            return command.run(arguments, new Session(command, arguments, console)) ? 0 : FAILED;
        } catch (UsageException e) {
            console.report(e.getMessage() + "; see 'dwarfline " + command.name + " --help'");
            return command.misuseStatus();
        }
    }

    private static String overview() {
        StringBuilder text = new StringBuilder(
                "Usage: dwarfline COMMAND [ARGUMENTS]\nTurns native addresses into function, file, line and inlined calls.\n\n");
        for (Command command : COMMANDS) {
            text.append("  %-18s%s\n".formatted(command.name, command.summary));
        }
        return text + "\nRun 'dwarfline help COMMAND' for a command's flags.\n";
    }

    private static String version() {
        return "dwarfline "
                + Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(unpackaged)") + "\n";
    }
}
