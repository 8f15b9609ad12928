package org.dwarfline.cli;

import java.util.List;
import java.util.Locale;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** llvm-symbolizer's flags. Of two that disagree, the later holds. */
final class LlvmOptions {
    static final String HELP = """
            Usage: dwarfline llvm-symbolizer [OPTIONS] [REQUEST...]
            Answers requests, from the arguments or else from standard input. A request is [CODE|DATA] [FILE] ADDRESS,
            with no FILE if --obj is given. An address without 0x is decimal.

              -e, --obj=FILE          the program or library
              --[no-]inlines          show the functions that the code is inlined in (default on)
              --[no-]demangle         make C++ and Rust names readable (default on)
              --functions=KIND        linkage (default), short or none
              --output-style=STYLE    LLVM (default), GNU or JSON
              --verbose               one line for each field
              -a, --addresses         show each address before its answer
              -p, --pretty-print      one line for each frame, or indented JSON
              -s, --basenames         leave out directories
              --adjust-vma=OFFSET     subtract this from each address
              --relative-address      add a PE file's image base to each address
              --build-id=ID           in place of --obj: the debug file with this build id
              --default-arch=NAME     the architecture to take from universal Mach-O files
              --dwp=FILE              a package of split DWARF
              --debug-file-directory=DIR  the same as --debug-dir
              --no-debuginfod         ignore DEBUGINFOD_URLS
            """;

    /** Starts a module's name that is a build id. */
    static final String BUILD_ID = "BUILDID:";

    enum Style {
        LLVM,
        GNU,
        JSON
    }

    enum Names {
        NONE,
        SHORT,
        LINKAGE
    }

    final List<String> requests;

    @Nullable
    String file;

    Style style = Style.LLVM;
    Names names = Names.LINKAGE;
    boolean showsCallers = true;
    boolean demangles = true;
    boolean verbose;
    boolean showsAddresses;
    boolean pretty;
    boolean baseNames;
    long adjustment;
    boolean addsImageBase;

    @Nullable
    String architecture;

    static CommandLine parse(String[] args) throws UsageException {
        return Session.flags()
                .addWithValue("e", "obj")
                .addWithValue(null, "exe")
                .addWithOptionalValue("i", "inlines")
                .addWithOptionalValue(null, "inlining")
                .add(null, "no-inlines")
                .addWithOptionalValue("C", "demangle")
                .add(null, "no-demangle")
                .addWithOptionalValue("f", "functions")
                .addWithValue(null, "output-style")
                .add(null, "verbose")
                .add("a", "addresses")
                .add(null, "print-address")
                .add("p", "pretty-print")
                .add("s", "basenames")
                .addWithValue(null, "adjust-vma")
                .add(null, "relative-address")
                .addWithValue("b", "build-id")
                .addWithValue(null, "default-arch")
                .addWithValue(null, "dwp")
                .addWithValue(null, "debug-file-directory")
                .add(null, "no-debuginfod")
                // Clients pass these two, which change nothing.
                .add(null, "debuginfod")
                .addWithValue(null, "cache-size")
                .parse(args);
    }

    LlvmOptions(CommandLine flags) throws UsageException {
        requests = flags.getArgList();
        for (Option flag : flags.getOptions()) {
            apply(flag);
        }
    }

    private void apply(Option flag) throws UsageException {
        switch (flag.getLongOpt()) {
            case "obj", "exe" -> file = flag.getValue();
            case "inlines", "inlining" -> showsCallers = true;
            case "inlines" + Flags.VALUED, "inlining" + Flags.VALUED -> showsCallers = truth(flag.getValue());
            case "no-inlines" -> showsCallers = false;
            case "demangle" -> demangles = true;
            case "demangle" + Flags.VALUED -> demangles = truth(flag.getValue());
            case "no-demangle" -> demangles = false;
            case "functions" -> names = Names.LINKAGE;
            case "functions" + Flags.VALUED -> names = choice(Names.class, flag.getValue(), "none, short or linkage");
            case "output-style" -> style = choice(Style.class, flag.getValue(), "LLVM, GNU or JSON");
            case "verbose" -> verbose = true;
            case "addresses", "print-address" -> showsAddresses = true;
            case "pretty-print" -> pretty = true;
            case "basenames" -> baseNames = true;
            case "adjust-vma" -> adjustment = number(flag.getValue());
            case "relative-address" -> addsImageBase = true;
            case "build-id" -> file = BUILD_ID + flag.getValue();
            case "default-arch" -> architecture = flag.getValue().isEmpty() ? null : flag.getValue();
            default -> {}
        }
    }

    private static boolean truth(String value) throws UsageException {
        return switch (value) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw new UsageException("'" + value + "' is not true or false");
        };
    }

    private static <E extends Enum<E>> E choice(Class<E> type, String value, String choices) throws UsageException {
        try {
            return Enum.valueOf(type, value.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw new UsageException("'" + value + "' is not " + choices);
        }
    }

    private static long number(String value) throws UsageException {
        Line line = Line.of(value);
        if (!line.takeNumber(10)) {
            throw new UsageException("'" + value + "' is not a number");
        }
        return line.number();
    }

    /** The frame's name as these flags ask for it; null if it is unknown or unwanted. */
    @Nullable
    Text nameOf(Frame frame) {
        Text plain = frame.subprogram().plainName();
        Text name = names == Names.SHORT && plain != null
                ? plain
                : frame.subprogram().linkageName();
        return names == Names.NONE || name == null ? null : demangles ? name.demangled() : name;
    }
}
