package org.dwarfline.cli.dropin;

import java.io.IOException;
import org.dwarfline.Binary;
import org.dwarfline.cli.Arguments;
import org.dwarfline.cli.Command;
import org.dwarfline.cli.Flag;
import org.dwarfline.cli.FollowedFile;
import org.dwarfline.cli.Main;
import org.dwarfline.cli.Session;
import org.dwarfline.cli.UsageException;
import org.dwarfline.model.DemanglingStyle;
import org.jspecify.annotations.Nullable;

/** GNU addr2line's flags. */
public final class Addr2line extends Command {
    static final Flag EXE = Flag.of("-e, --exe=FILE", "the program or library (default a.out)");
    static final Flag FUNCTIONS = Flag.of("-f, --functions", "show function names");
    static final Flag INLINES = Flag.of("-i, --inlines", "show the functions that the code is inlined in");
    static final Flag DEMANGLE = Flag.of(
            "-C, --demangle[=STYLE]", "make names readable: auto (default), gnu-v3, java, gnat, dlang, rust or none");
    static final Flag ADDRESSES = Flag.of("-a, --addresses", "show each address before its frames");
    static final Flag PRETTY_PRINT = Flag.of("-p, --pretty-print", "one line for each frame");
    static final Flag BASENAMES = Flag.of("-s, --basenames", "leave out directories");
    static final Flag SECTION = Flag.of("-j, --section=NAME", "addresses are offsets in this section");
    static final Flag TARGET =
            Flag.of("-b, --target=NAME", "mach-o-ARCH picks from a universal file; any other file says what it is");

    public Addr2line() {
        super(
                "addr2line",
                "takes GNU addr2line's flags, and gives its output",
                """
            [OPTIONS] [ADDRESS | SYMBOL[+OFFSET]]...
            Turns hexadecimal addresses, from the arguments or else from standard input, into files and lines.
            """,
                EXE,
                FUNCTIONS,
                INLINES,
                DEMANGLE,
                ADDRESSES,
                PRETTY_PRINT,
                BASENAMES,
                SECTION,
                TARGET,
                Flag.hidden("-R, --recurse-limit"),
                Flag.hidden("-r, --no-recurse-limit"));
    }

    @Override
    public boolean run(Arguments arguments, Session session) throws IOException, UsageException {
        String file = arguments.value(EXE, "a.out");
        DemanglingStyle style = styleOf(arguments.has(DEMANGLE) ? arguments.value(DEMANGLE, "auto") : "none");
        String architecture = architectureOf(arguments.value(TARGET, "default"));
        FollowedFile followed = new FollowedFile(() -> session.open(file, architecture));
        Binary binary = followed.current();
        String section = arguments.value(SECTION);
        if (section != null && !binary.hasSection(section)) {
            throw new IOException(file + ": cannot find section " + section);
        }
        new RequestLoop<>(new Addr2lineProtocol(followed, arguments, style, session.console()), session)
                .run(arguments.operands());
        return true;
    }

    @Override
    public int misuseStatus() {
        return Main.FAILED;
    }

    private static DemanglingStyle styleOf(String name) throws UsageException {
        return switch (name) {
            case "auto" -> DemanglingStyle.AUTO;
            case "gnu-v3" -> DemanglingStyle.GNU_V3;
            case "java" -> DemanglingStyle.JAVA;
            case "gnat" -> DemanglingStyle.GNAT;
            case "dlang" -> DemanglingStyle.DLANG;
            case "rust" -> DemanglingStyle.RUST;
            case "none" -> DemanglingStyle.NONE;
            default -> throw new UsageException("unknown demangling style '" + name + "'");
        };
    }

    private static @Nullable String architectureOf(String target) throws UsageException {
        if (target.startsWith("mach-o-")) {
            return target.substring("mach-o-".length()).replace("x86-64", "x86_64");
        }
        if (!target.startsWith("elf") && !target.startsWith("pe") && !target.equals("default")) {
            throw new UsageException("target '" + target + "' is not an ELF, Mach-O or PE target");
        }
        return null;
    }
}
