package org.dwarfline.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.internal.io.RawPaths;
import org.dwarfline.internal.io.WholeFile;
import org.dwarfline.profile.Profile;
import org.dwarfline.profile.ProfileReader;

/** Symbolizes profiles, and converts them. */
final class ProfileCommand extends Command {
    private static final Flag FORMAT =
            Flag.of("--format=FORMAT", "folded (default), html for a flame graph, pprof or autofdo");
    private static final Flag OUTPUT = Flag.of("-o, --output=FILE", "write to this file, and not to standard output");
    private static final Flag EXE = Flag.of(
            "-e, --exe=FILE",
            "use this file for the module of its build id or name; may be repeated.\nKernel frames get their lines from vmlinux, and autofdo is for the first");
    private static final Flag LINES = Flag.of("--lines", "add each frame's file and line, in folded and html");
    private static final Flag EVENT = Flag.of("--event=NAME", "take this event, and not the first");
    private static final Flag WEIGHT =
            Flag.of("--weight=VALUE", "weigh stacks by this value, such as samples or alloc_space");
    private static final Flag PID = Flag.of("--pid=PID", "take only this process; may be repeated, or a list");
    private static final Flag KALLSYMS =
            Flag.of("--kallsyms=FILE", "name kernel frames from this copy of /proc/kallsyms");

    ProfileCommand() {
        super(
                "profile",
                "turns profiles into folded stacks, flame graphs, pprof or AutoFDO",
                """
            [OPTIONS] INPUT...
            Adds up and symbolizes perf.data, pprof, the heap profiles of jemalloc and gperftools, async-profiler's JFR
            recordings, and the folders of LTTng function traces. The input "-" is standard input.
            """,
                FORMAT,
                OUTPUT,
                EXE,
                LINES,
                EVENT,
                WEIGHT,
                PID,
                KALLSYMS);
    }

    @Override
    public boolean run(Arguments arguments, Session session) throws IOException, UsageException {
        Console console = session.console();
        String format = arguments.choice(FORMAT, "folded", "html", "pprof", "autofdo");
        String output = arguments.value(OUTPUT, Console.STANDARD_STREAM);
        boolean isToFile = !output.equals(Console.STANDARD_STREAM);
        if (arguments.operands().isEmpty()) {
            throw new UsageException("give a profile, or - for standard input");
        }
        if (format.equals("autofdo") && !arguments.has(EXE)) {
            throw new UsageException("autofdo is for one binary; give it with -e");
        }
        if (format.equals("pprof") && !isToFile && console.isTerminal(1)) {
            throw new UsageException("pprof is not text; give a file with -o");
        }
        if (isToFile) {
            requireNoInput(RawPaths.recovered(Path.of(output)), arguments);
        }
        Profile profile = read(arguments, session);
        session.noteIfPureJava();
        profile.notes().forEach(console::report);
        if (isToFile) {
            WholeFile.write(Path.of(output), out -> write(profile, format, arguments, session, out));
        } else {
            write(profile, format, arguments, session, console.out());
        }
        report(profile.coverage(), console);
        return true;
    }

    private static void requireNoInput(Path output, Arguments arguments) throws IOException {
        for (String input : Stream.of(arguments.operands(), arguments.values(EXE), arguments.values(KALLSYMS))
                .flatMap(List::stream)
                .toList()) {
            if (Files.isRegularFile(output)
                    && Files.exists(RawPaths.recovered(Path.of(input)))
                    && Files.isSameFile(output, RawPaths.recovered(Path.of(input)))) {
                throw new IOException(output + ": it is also an input, which would be lost");
            }
        }
    }

    private static Profile read(Arguments arguments, Session session) throws IOException, UsageException {
        Progress progress = new Progress(session.console());
        ProfileReader reader = reader(arguments, session);
        try {
            for (String input : arguments.operands()) {
                reader.progress(count -> progress.show(input + ": " + count + " samples read", false));
                if (input.equals(Console.STANDARD_STREAM)) {
                    reader.add("standard input", session.console().in());
                } else {
                    reader.add(RawPaths.recovered(Path.of(input)));
                }
            }
            return reader.resolve();
        } finally {
            progress.end();
        }
    }

    private static ProfileReader reader(Arguments arguments, Session session) throws IOException, UsageException {
        ProfileReader reader = Profile.reader(session.symbolizer());
        Map<String, String> environment = session.console().environment();
        Optional.ofNullable(environment.get("HOME")).ifPresent(home -> reader.perfCache(Path.of(home, ".debug")));
        Optional.ofNullable(environment.get("PERF_BUILDID_DIR")).map(Path::of).ifPresent(reader::perfCache);
        arguments.values(EVENT).forEach(reader::event);
        arguments.values(WEIGHT).forEach(reader::weight);
        for (String pids : arguments.values(PID)) {
            if (!pids.matches("\\d{1,10}(, ?\\d{1,10})*")) {
                throw new UsageException("--pid takes numbers of processes, not '" + pids + "'");
            }
            Arrays.stream(StringUtils.split(pids, ", ")).map(Long::valueOf).forEach(reader::pid);
        }
        // A mistyped name is better refused now than reported after the last sample.
        for (String file : arguments.values(KALLSYMS)) {
            reader.kallsyms(existing(file));
        }
        for (String file : arguments.values(EXE)) {
            if (!file.endsWith(".map")) {
                session.open(file, null);
            }
            reader.file(existing(file));
        }
        return reader;
    }

    private static Path existing(String file) throws IOException {
        if (!Files.exists(Path.of(file))) {
            throw new IOException(file + ": No such file or directory");
        }
        return Path.of(file);
    }

    private static void report(Profile.Coverage coverage, Console console) {
        coverage.shortfalls().forEach(shortfall -> console.report(shortfall.describe("sample")));
        long all = coverage.samples();
        console.report(
                all <= 0
                        ? "there are no samples"
                        : all + (all == 1 ? " sample: " : " samples: ") + percent(coverage.fullyResolved(), all)
                                + " fully resolved, " + percent(coverage.named(), all)
                                + " with a name for every frame");
    }

    /** Rounded down, so that 100% means all. */
    private static String percent(long part, long all) {
        long tenths = part == all ? 1000 : Math.min(999, (long) (1000.0 * part / all));
        return tenths / 10 + "." + tenths % 10 + "%";
    }

    private static void write(Profile profile, String format, Arguments arguments, Session session, OutputStream out)
            throws IOException {
        switch (format) {
            case "html" -> profile.writeHtml(out, String.join(", ", arguments.operands()), arguments.has(LINES));
            case "pprof" -> profile.writePprof(out);
            case "autofdo" -> {
                String file = arguments.values(EXE).getFirst();
                long used = profile.writeAutoFdo(out, session.open(file, null));
                session.console()
                        .report(used + " samples were taken on a line of " + file + "; the others were left out");
            }
            default -> profile.writeFolded(out, arguments.has(LINES));
        }
    }
}
