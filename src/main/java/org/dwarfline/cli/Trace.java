package org.dwarfline.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import org.apache.commons.lang3.EnumUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.dwarfline.trace.TraceReader;
import org.dwarfline.trace.TraceReader.TimeFormat;

/** Lists CTF traces, with debug information. */
final class Trace extends Command {
    private static final Flag FORMAT = Flag.of(
            "--format=FORMAT",
            "text (default); jsonl, which also has inlined frames, call sites and misses;\nor perfetto, a timeline for ui.perfetto.dev");
    private static final Flag EVENT =
            Flag.of("--event=GLOB", "only events with such a name, as in 'my_app:*'; may be repeated");
    private static final Flag PID = Flag.of("--pid=N", "only the events of this process; may be repeated");
    private static final Flag BEGIN =
            Flag.of("--begin=TIME", "leave out earlier events. TIME is [YYYY-MM-DD ]HH:MM[:SS[.NS]], or SECONDS[.NS]");
    private static final Flag END = Flag.of("--end=TIME", "leave out later events");
    private static final Flag DEBUG_INFO_FULL_PATH = Flag.of("--debug-info-full-path", "whole paths in bin and src");

    private static final Flag CLOCK_SECONDS =
            Flag.of("--clock-seconds", "show times as seconds since the clock's origin");
    private static final Flag CLOCK_DATE = Flag.of("--clock-date", "show times with their dates");
    private static final Flag CLOCK_CYCLES = Flag.of("--clock-cycles", "show times as the clock counted them");
    private static final Flag CLOCK_GMT = Flag.of("--clock-gmt", "show and read times in UTC, and not in local time");
    private static final Flag NO_DELTA = Flag.of("--no-delta", "leave out the time since the event before");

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
                EVENT,
                PID,
                BEGIN,
                END,
                CLOCK_SECONDS,
                CLOCK_DATE,
                CLOCK_CYCLES,
                CLOCK_GMT,
                NO_DELTA,
                DEBUG_INFO_FULL_PATH,
                Session.DEBUG_DIR.alias("--debug-info-dir=DIR"),
                Session.SYSROOT.alias("--debug-info-target-prefix=DIR"),
                Flag.hidden("--debug-info"));
    }

    /** Damage does not stop the rest. */
    @Override
    public boolean run(Arguments arguments, Session session) throws IOException, UsageException {
        String format = arguments.choice(FORMAT, "text", "jsonl", "perfetto");
        if (arguments.operands().isEmpty()) {
            throw new UsageException("give the folder of a trace");
        }
        TraceReader reader;
        try {
            reader = settings(arguments, session)
                    .open(arguments.operands().stream().map(Path::of).toArray(Path[]::new));
        } catch (IllegalArgumentException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
        reader.write(
                EnumUtils.getEnumIgnoreCase(TraceReader.Format.class, format),
                session.console().out());
        if (reader.hasAddresses()) {
            session.noteIfPureJava();
        }
        return reader.damage().isEmpty();
    }

    private static TraceReader.Builder settings(Arguments arguments, Session session) throws UsageException {
        TraceReader.Builder settings = TraceReader.builder(session.symbolizer())
                .warnings(session.console()::report)
                .fullPaths(arguments.has(DEBUG_INFO_FULL_PATH))
                .timeFormat(timeFormat(arguments))
                .deltas(!arguments.has(NO_DELTA));
        arguments.values(EVENT).forEach(settings::event);
        arguments.values(BEGIN).forEach(settings::begin);
        arguments.values(END).forEach(settings::end);
        for (String pid : arguments.values(PID)) {
            long number = NumberUtils.toLong(pid, -1);
            if (number < 0) {
                throw new UsageException(PID + " takes a process id, not '" + pid + "'");
            }
            settings.pid(number);
        }
        return arguments.has(CLOCK_GMT) ? settings.zone(ZoneOffset.UTC) : settings;
    }

    /** Of several, babeltrace2 takes the first in this order. */
    private static TimeFormat timeFormat(Arguments arguments) {
        if (arguments.has(CLOCK_CYCLES)) {
            return TimeFormat.CYCLES;
        }
        if (arguments.has(CLOCK_SECONDS)) {
            return TimeFormat.SECONDS;
        }
        return arguments.has(CLOCK_DATE) ? TimeFormat.DATE : TimeFormat.TIME_OF_DAY;
    }
}
