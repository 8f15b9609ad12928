package org.dwarfline.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.dwarfline.backtrace.Annotator;
import org.dwarfline.internal.locate.Archives;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Shortfall;
import org.dwarfline.process.AddressKind;

/** Annotates the backtraces in files, or in standard input. */
final class Symbolize extends Command {
    private static final Flag EXE = Flag.of(
            "-e, --exe=FILE",
            "use this file for the module of its name or build id; may be repeated.\n"
                    + "Bare addresses are in the first, and kernel frames need vmlinux");
    private static final Flag RETURN_ADDRESSES =
            Flag.of("--return-addresses", "bare addresses are return addresses, so show the call before each");

    Symbolize() {
        super(
                "symbolize",
                "adds functions and lines to the backtraces in any text",
                """
            [OPTIONS] [FILE...]
            Copies text, adding functions, lines and inlined calls to its native backtraces: those of glibc, sanitizers,
            JVM crash reports, symbolizer markup, Android and the Linux kernel.
            """,
                EXE,
                RETURN_ADDRESSES,
                FrameFlags.CONTEXT,
                FrameFlags.COLOR,
                FrameFlags.FORMAT);
    }

    /** A file that cannot be read does not stop the others. */
    @Override
    public boolean run(Arguments arguments, Session session) throws IOException, UsageException {
        Console console = session.console();
        FrameFlags flags = FrameFlags.of(arguments, console);
        Annotator annotator = annotator(arguments, session, flags);
        Shortfall.Tally shortfalls = new Shortfall.Tally();
        boolean succeeded = true;
        for (String file : arguments.inputs()) {
            InputStream in;
            try {
                in = console.open(file);
            } catch (IOException e) {
                console.report(String.valueOf(e.getMessage()));
                succeeded = false;
                continue;
            }
            try (in) {
                (flags.isJson()
                                ? annotator.scan(in, new FrameRecords(console.out()))
                                : annotator.annotate(in, console.out()))
                        .forEach(shortfalls::add);
            }
        }
        session.noteIfPureJava();
        shortfalls
                .all()
                .forEach(shortfall -> console.report(shortfall.describe("frame")
                        + (shortfall.miss().reason() == Miss.Reason.NO_BINARY ? "; give its file with -e" : "")));
        if (succeeded && annotator.framesFound() == 0) {
            console.report("no frames were found; text must be UTF-8 and not compressed, and bare addresses need -e");
        }
        return succeeded;
    }

    private static Annotator annotator(Arguments arguments, Session session, FrameFlags flags) throws IOException {
        Annotator.Builder builder = Annotator.builder(session.symbolizer())
                .bareAddresses(arguments.has(RETURN_ADDRESSES) ? AddressKind.RETURN : AddressKind.EXACT)
                .coloured(flags.isColoured());
        flags.context().ifPresent(builder::context);
        for (String file : arguments.values(EXE)) {
            // A mistyped name is better refused now than reported after the last frame.
            if (Archives.isArchive(Path.of(file))) {
                Archives.requireReadable(Path.of(file));
            } else {
                session.open(file, null);
            }
            builder.file(Path.of(file));
        }
        return builder.build();
    }
}
