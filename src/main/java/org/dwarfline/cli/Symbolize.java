package org.dwarfline.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.dwarfline.backtrace.Annotator;
import org.dwarfline.model.Shortfall;
import org.dwarfline.process.AddressKind;

/** Annotates the backtraces in files, or in standard input. */
final class Symbolize {
    private static final String HELP = """
            Usage: dwarfline symbolize [OPTIONS] [FILE...]
            Copies text, adding functions, lines and inlined calls to its native backtraces: those of glibc, sanitizers,
            JVM crash reports, symbolizer markup, Android and the Linux kernel.

              -e, --exe=FILE          use this file for the module of its name or build id; may be repeated.
                                      Bare addresses are in the first, and kernel frames need vmlinux
              --return-addresses      bare addresses are return addresses, so show the call before each
              --context=N             show each frame's source line, and N lines around it
              --color=WHEN            auto (default: on a terminal, unless NO_COLOR is set), always or never
              --format=FORMAT         text (default), or jsonl for one object a frame and no other text
            """;

    private Symbolize() {}

    /** A file that cannot be read does not stop the others. Returns whether all could be. */
    static boolean run(String[] args, Console console) throws IOException, UsageException {
        CommandLine flags = Session.flags()
                .addWithValue("e", "exe")
                .add(null, "return-addresses")
                .addWithValue(null, "context")
                .addWithValue(null, "color")
                .addWithValue(null, "format")
                .parse(args);
        if (Session.showsNotice(flags, HELP, console)) {
            return true;
        }
        boolean isJson = Flags.choice(flags, "format", "text", "jsonl").equals("jsonl");
        Session session = new Session(flags, console);
        Annotator annotator = annotator(flags, session, console);
        Shortfall.Tally shortfalls = new Shortfall.Tally();
        boolean succeeded = true;
        for (String file : flags.getArgList().isEmpty() ? List.of(Console.STANDARD_STREAM) : flags.getArgList()) {
            InputStream in;
            try {
                in = console.open(file);
            } catch (IOException e) {
                console.report(String.valueOf(e.getMessage()));
                succeeded = false;
                continue;
            }
            try (in) {
                (isJson ? annotator.scan(in, new FrameRecords(console.out())) : annotator.annotate(in, console.out()))
                        .forEach(shortfalls::add);
            }
        }
        session.noteIfPureJava();
        shortfalls.all().forEach(shortfall -> console.report(shortfall.describe("frame")));
        if (succeeded && annotator.framesFound() == 0) {
            console.report("no frames were found; text must be UTF-8 and not compressed, and bare addresses need -e");
        }
        return succeeded;
    }

    private static Annotator annotator(CommandLine flags, Session session, Console console)
            throws IOException, UsageException {
        String colour = Flags.choice(flags, "color", "auto", "always", "never");
        Annotator.Builder builder = Annotator.builder(session.symbolizer())
                .bareAddresses(flags.hasOption("return-addresses") ? AddressKind.RETURN : AddressKind.EXACT)
                .coloured(colour.equals("auto") ? console.wantsColour() : colour.equals("always"));
        String lines = Flags.value(flags, "context");
        if (lines != null) {
            if (!lines.matches("\\d{1,6}")) {
                throw new UsageException("--context takes a number of lines, not '" + lines + "'");
            }
            builder.context(Integer.parseInt(lines));
        }
        for (String file : flags.hasOption("exe") ? flags.getOptionValues("exe") : new String[0]) {
            // A mistyped name is better refused now than reported after the last frame.
            session.open(file, null);
            builder.file(Path.of(file));
        }
        return builder.build();
    }
}
