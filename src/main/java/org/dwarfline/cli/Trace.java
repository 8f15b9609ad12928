package org.dwarfline.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.cli.CommandLine;
import org.dwarfline.ctf.TraceReader;
import org.dwarfline.trace.Enricher;

/** Lists CTF traces, with debug information. */
final class Trace {
    private static final String HELP = """
            Usage: dwarfline trace [OPTIONS] DIR...
            Lists the events of the CTF traces below each folder, as babeltrace2 does. Those of LTTng's user-space tracer
            get their binary, function and line.

              --format=FORMAT         text (default), or jsonl, which also has inlined frames, call sites and misses
              --begin=TIME, --end=TIME  only these events. TIME is [YYYY-MM-DD ]HH:MM[:SS[.NS]], or SECONDS[.NS]
              --debug-info-full-path  whole paths in bin and src
              --debug-info-dir=DIR    the same as --debug-dir
              --debug-info-target-prefix=DIR  the same as --sysroot
            """;

    private Trace() {}

    /** Damage does not stop the rest. Returns whether there was none. */
    static boolean run(String[] args, Console console) throws IOException, UsageException {
        CommandLine flags = Session.flags()
                .addWithValue(null, "format")
                .addWithValue(null, "begin")
                .addWithValue(null, "end")
                .add(null, "debug-info")
                .add(null, "debug-info-full-path")
                .addWithValue(null, "debug-info-dir")
                .addWithValue(null, "debug-info-target-prefix")
                .parse(args);
        if (Session.showsNotice(flags, HELP, console)) {
            return true;
        }
        boolean isJson = Flags.choice(flags, "format", "text", "jsonl").equals("jsonl");
        TimeWindow window = new TimeWindow(Flags.value(flags, "begin"), Flags.value(flags, "end"));
        if (flags.getArgList().isEmpty()) {
            throw new UsageException("give the folder of a trace");
        }
        Session session = new Session(flags, console);
        Enricher.Builder settings = Enricher.builder(session.symbolizer())
                .fullPaths(flags.hasOption("debug-info-full-path"))
                .ipOnly(!isJson);
        TraceNotes notes = new TraceNotes(console);
        TraceReader reader =
                new TraceReader(flags.getArgList().stream().map(Path::of).toList(), notes);
        TraceListing listing = new TraceListing(reader, settings, window, notes);
        listing.write(out -> isJson ? new TraceJson(out) : new TraceText(out), console.out());
        if (listing.hasEnriched()) {
            session.noteIfPureJava();
        }
        return notes.finish();
    }
}
