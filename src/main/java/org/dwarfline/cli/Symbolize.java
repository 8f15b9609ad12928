package org.dwarfline.cli;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.dwarfline.backtrace.Annotator;
import org.dwarfline.backtrace.NotTextException;
import org.dwarfline.internal.io.TextInput;
import org.dwarfline.internal.locate.Archives;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.Shortfall;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.AddressSpace;

/** Annotates the backtraces in files, or in standard input. */
final class Symbolize extends Command {
    private static final Flag EXE = Flag.of("-e, --exe=FILE", """
            use this file for the module of its name or build id, or with NAME=FILE for
            the module NAME; may be repeated. Bare addresses are in the first, and
            kernel frames need vmlinux""");
    private static final Flag MAPS = Flag.of("--maps=FILE", "place run-time addresses by this copy of /proc/PID/maps");
    private static final Flag PID = Flag.of("--pid=N", "place them by this running process");
    private static final Flag LOAD_ADDRESS =
            Flag.of("--load-address=HEX", "place them in the first -e file, whose first byte was here");
    private static final Flag RETURN_ADDRESSES =
            Flag.of("--return-addresses", "bare addresses are return addresses, so show the call before each");

    private static final int MAX_MAPS_SIZE = 64 << 20;

    Symbolize() {
        super(
                "symbolize",
                "adds functions and lines to the backtraces in any text",
                """
            [OPTIONS] [FILE... | ADDRESS...]
            Copies text, adding functions, lines and inlined calls to its native backtraces: those of glibc, sanitizers,
            JVM crash reports, systemd, debuggers, C++ and Rust programs, Android, the Linux kernel and more.
            """,
                EXE,
                MAPS,
                PID,
                LOAD_ADDRESS,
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
                in = isAddress(file)
                        ? new ByteArrayInputStream((file + "\n").getBytes(StandardCharsets.US_ASCII))
                        : console.open(file);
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
            } catch (NotTextException e) {
                console.report((file.equals(Console.STANDARD_STREAM) ? "standard input" : file) + ": " + e.getMessage()
                        + (e.isCoreDump() ? "; use 'dwarfline core'" : ""));
                succeeded = false;
            }
        }
        session.noteIfPureJava();
        shortfalls.all().forEach(shortfall -> console.report(shortfall.describe("frame") + remedy(shortfall)));
        if (annotator.framesFound() > 0) {
            annotator
                    .unusedFiles()
                    .forEach(file -> console.report(
                            file + " was not used: no module has its name or build id; name its module with -e NAME="
                                    + file));
        } else if (succeeded) {
            console.report("no frames were found: no line has the form of a backtrace that dwarfline knows");
        }
        return succeeded;
    }

    private static boolean isAddress(String operand) {
        return operand.matches("0[xX]\\p{XDigit}{1,16}|(?=.*\\d)\\p{XDigit}{4,16}") && !Files.exists(Path.of(operand));
    }

    private static String remedy(Shortfall shortfall) {
        return switch (shortfall.miss().reason()) {
            case NO_BINARY -> "; give its file with -e";
            case UNKNOWN_LOAD_ADDRESS -> "; give --maps, --pid or --load-address";
            default -> "";
        };
    }

    private static Annotator annotator(Arguments arguments, Session session, FrameFlags flags)
            throws IOException, UsageException {
        Annotator.Builder builder = Annotator.builder(session.symbolizer())
                .bareAddresses(arguments.has(RETURN_ADDRESSES) ? AddressKind.RETURN : AddressKind.EXACT)
                .coloured(flags.isColoured());
        flags.context().ifPresent(builder::context);
        place(arguments, session, builder);
        for (String value : arguments.values(EXE)) {
            int split = Files.exists(Path.of(value)) ? -1 : value.indexOf('=');
            String file = value.substring(split + 1);
            // A mistyped name is better refused now than reported after the last frame.
            if (Archives.isArchive(Path.of(file))) {
                Archives.requireReadable(Path.of(file));
            } else {
                session.open(file, null);
            }
            if (split > 0) {
                builder.file(value.substring(0, split), Path.of(file));
            } else {
                builder.file(Path.of(file));
            }
        }
        return builder.build();
    }

    private static void place(Arguments arguments, Session session, Annotator.Builder builder)
            throws IOException, UsageException {
        if (Stream.of(MAPS, PID, LOAD_ADDRESS).filter(arguments::has).count() > 1) {
            throw new UsageException("give only one of --maps, --pid and --load-address");
        }
        if (arguments.value(MAPS) instanceof String file) {
            builder.addressSpace(readMaps(file, session));
        }
        if (arguments.value(PID) instanceof String pid) {
            if (!pid.matches("\\d{1,10}")) {
                throw new UsageException("--pid takes a process's number, not '" + pid + "'");
            }
            builder.addressSpace(AddressSpace.ofProcess(session.symbolizer(), Long.parseLong(pid)));
        }
        if (arguments.value(LOAD_ADDRESS) instanceof String address) {
            if (!arguments.has(EXE)) {
                throw new UsageException("--load-address needs its file; give it with -e");
            }
            try {
                builder.loadAddress(Numbers.hex(address));
            } catch (IllegalArgumentException _) {
                throw new UsageException(
                        "--load-address takes the start of a page, such as 0x555555554000, not '" + address + "'");
            }
        }
    }

    private static AddressSpace readMaps(String file, Session session) throws IOException {
        InputStream in = session.console().open(file);
        try (in) {
            byte[] text = TextInput.open(in).readNBytes(MAX_MAPS_SIZE + 1);
            if (text.length == 0 || text.length > MAX_MAPS_SIZE) {
                throw new IOException(text.length == 0 ? "it is empty" : "it exceeds the limit of 64 MiB");
            }
            return AddressSpace.ofMaps(session.symbolizer(), new String(text, StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new IOException(file + ": " + e.getMessage(), e);
        }
    }
}
