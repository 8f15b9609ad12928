package org.dwarfline.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dwarfline.internal.format.ctf.TraceReader;
import org.dwarfline.trace.Enricher;

/** Lists CTF traces, with debug information. */
final class Trace implements Command {
    private static final Flag FORMAT = Flag.of(
            "--format=FORMAT", "text (default), or jsonl, which also has inlined frames, call sites and misses");
    private static final Flag BEGIN =
            Flag.of("--begin=TIME", "leave out earlier events. TIME is [YYYY-MM-DD ]HH:MM[:SS[.NS]], or SECONDS[.NS]");
    private static final Flag END = Flag.of("--end=TIME", "leave out later events");
    private static final Flag DEBUG_INFO_FULL_PATH = Flag.of("--debug-info-full-path", "whole paths in bin and src");

    private static final Usage USAGE = new Usage(
            "trace",
            "lists an LTTng trace, with each event's function and line",
            "[OPTIONS] DIR...",
            """
            Lists the events of the CTF traces below each folder, as babeltrace2 does. Those of LTTng's user-space tracer
            get their binary, function and line.
            """,
            List.of(
                    FORMAT,
                    BEGIN,
                    END,
                    DEBUG_INFO_FULL_PATH,
                    Session.DEBUG_DIR.alias("--debug-info-dir=DIR"),
                    Session.SYSROOT.alias("--debug-info-target-prefix=DIR"),
                    Flag.hidden("--debug-info")));

    @Override
    public Usage usage() {
        return USAGE;
    }

    /** Damage does not stop the rest. */
    @Override
    public boolean run(Arguments arguments, Session session) throws IOException, UsageException {
        Console console = session.console();
        boolean isJson = arguments.choice(FORMAT, "text", "jsonl").equals("jsonl");
        TimeWindow window = new TimeWindow(arguments.value(BEGIN), arguments.value(END));
        if (arguments.operands().isEmpty()) {
            throw new UsageException("give the folder of a trace");
        }
        Enricher.Builder settings = Enricher.builder(session.symbolizer())
                .fullPaths(arguments.has(DEBUG_INFO_FULL_PATH))
                .ipOnly(!isJson);
        TraceNotes notes = new TraceNotes(console);
        TraceReader reader =
                new TraceReader(arguments.operands().stream().map(Path::of).toList(), notes);
        TraceListing listing = new TraceListing(reader, settings, window, notes);
        listing.write(out -> isJson ? new TraceJson(out) : new TraceText(out), console.out());
        if (listing.hasEnriched()) {
            session.noteIfPureJava();
        }
        return notes.finish();
    }
}
