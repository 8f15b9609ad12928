package org.dwarfline.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dwarfline.coredump.CoreDump;
import org.dwarfline.coredump.CoreThread;
import org.dwarfline.coredump.StackFrame;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.print.FrameText;
import org.dwarfline.model.Shortfall;
import org.dwarfline.process.NativeModule;

/** Prints the stacks of a core dump. */
final class Core extends Command {
    private static final Flag EXE =
            Flag.of("-e, --exe=FILE", "use this file for the module of its build id or name; may be repeated");
    private static final Flag MAX_FRAMES = Flag.of(
            "--max-frames=N", "show at most N frames of each thread (default " + CoreDump.DEFAULT_MAX_FRAMES + ")");

    Core() {
        super(
                "core",
                "shows the signal and every thread's stack in a core dump",
                """
            [OPTIONS] CORE
            Shows the signal and every thread's stack in a Linux core dump, the crashed thread first, with functions,
            lines and inlined calls. 'dwarfline info CORE' lists its modules and what they lack.
            """,
                EXE,
                FrameFlags.CONTEXT,
                FrameFlags.COLOR,
                FrameFlags.FORMAT,
                MAX_FRAMES);
    }

    @Override
    public boolean run(Arguments arguments, Session session) throws IOException, UsageException {
        if (arguments.operands().size() != 1) {
            throw new UsageException("give one core dump");
        }
        Console console = session.console();
        FrameFlags flags = FrameFlags.of(arguments, console);
        int maxFrames = maxFrames(arguments);
        String file = arguments.operands().getFirst();
        try (CoreDump core = CoreDump.open(session.symbolizer(), Path.of(file), given(arguments))) {
            List<CoreThread> threads = core.threads(maxFrames);
            if (flags.isJson()) {
                new CoreRecords(console.out()).write(core, threads);
            } else {
                new CoreText(console.out(), flags).write(core, threads);
            }
            session.noteIfPureJava();
            core.warnings().forEach(warning -> console.report(file + ": " + warning));
            shortfalls(threads).forEach(shortfall -> console.report(shortfall.describe("frame")));
        }
        return true;
    }

    private static int maxFrames(Arguments arguments) throws UsageException {
        String count = arguments.value(MAX_FRAMES);
        if (count != null && !count.matches("[1-9]\\d{0,8}")) {
            throw new UsageException("--max-frames takes a positive number, not '" + count + "'");
        }
        return count == null ? CoreDump.DEFAULT_MAX_FRAMES : Integer.parseInt(count);
    }

    private static List<Path> given(Arguments arguments) throws IOException {
        List<Path> files = new ArrayList<>();
        for (String name : arguments.values(EXE)) {
            // The search would pass over a mistyped name in silence.
            try {
                new FileSource(Path.of(name)).close();
            } catch (IOException e) {
                throw FileSource.failure(name, e);
            }
            files.add(Path.of(name));
        }
        return files;
    }

    private static List<Shortfall> shortfalls(List<CoreThread> threads) {
        Shortfall.Tally tally = new Shortfall.Tally();
        for (CoreThread thread : threads) {
            for (StackFrame frame : thread.frames()) {
                NativeModule module = frame.answer().module();
                if (module != null
                        && !frame.isSignalTrampoline()
                        && !FrameText.hasLine(frame.answer().frames())) {
                    tally.add(new Shortfall(
                            module.name(), 1, FrameText.whyNoLine(frame.answer().miss())));
                }
            }
        }
        return tally.all();
    }
}
