package org.dwarfline.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.lang3.EnumUtils;
import org.dwarfline.trace.Enricher;
import org.dwarfline.trace.TimeWindow;
import org.dwarfline.trace.TraceListing;

/** Lists CTF traces, with debug information. */
final class Trace extends Command {
    private static final Flag FORMAT = Flag.of(
            "--format=FORMAT", "text (default), or jsonl, which also has inlined frames, call sites and misses");
    private static final Flag BEGIN =
            Flag.of("--begin=TIME", "leave out earlier events. TIME is [YYYY-MM-DD ]HH:MM[:SS[.NS]], or SECONDS[.NS]");
    private static final Flag END = Flag.of("--end=TIME", "leave out later events");
    private static final Flag DEBUG_INFO_FULL_PATH = Flag.of("--debug-info-full-path", "whole paths in bin and src");

    Trace() {
        super(
                "trace",
                "lists an LTTng trace, with each event's function and line",
                """
            [OPTIONS] DIR...
            Lists the events of the CTF traces below each folder, as babeltrace2 does. Those of LTTng's user-space tracer
            get their binary, function and line.
            """,
                FORMAT,
                BEGIN,
                END,
                DEBUG_INFO_FULL_PATH,
                Session.DEBUG_DIR.alias("--debug-info-dir=DIR"),
                Session.SYSROOT.alias("--debug-info-target-prefix=DIR"),
                Flag.hidden("--debug-info"));
    }

    /** Damage does not stop the rest. */
    @Override
    public boolean run(Arguments arguments, Session session) throws IOException, UsageException {
        TraceListing.Format format =
                EnumUtils.getEnumIgnoreCase(TraceListing.Format.class, arguments.choice(FORMAT, "text", "jsonl"));
        TimeWindow window;
        try {
            window = new TimeWindow(arguments.value(BEGIN), arguments.value(END));
        } catch (IllegalArgumentException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
        if (arguments.operands().isEmpty()) {
            throw new UsageException("give the folder of a trace");
        }
        TraceListing listing = new TraceListing(
                arguments.operands().stream().map(Path::of).toList(),
                Enricher.builder(session.symbolizer()).fullPaths(arguments.has(DEBUG_INFO_FULL_PATH)),
                window,
                session.console()::report);
        boolean isWhole = listing.write(format, session.console().out());
        if (listing.hasEnriched()) {
            session.noteIfPureJava();
        }
        return isWhole;
    }
}
