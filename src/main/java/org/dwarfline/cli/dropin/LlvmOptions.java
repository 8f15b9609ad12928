package org.dwarfline.cli.dropin;

import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.EnumUtils;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.Symbolizer;
import org.dwarfline.cli.Arguments;
import org.dwarfline.cli.Flag;
import org.dwarfline.cli.UsageException;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.text.Line;
import org.dwarfline.model.DemanglingStyle;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** llvm-symbolizer's flags. Of two that disagree, the later holds. */
final class LlvmOptions {
    private static final Flag OBJ = Flag.of("-e, --obj, --exe=FILE", "the program or library");
    private static final Flag INLINES =
            Flag.of("-i, --inlines, --inlining[=BOOL]", "show the functions that the code is inlined in (default)");
    private static final Flag NO_INLINES = Flag.of("--no-inlines", "show one frame");
    private static final Flag DEMANGLE = Flag.of("-C, --demangle[=BOOL]", "make C++ and Rust names readable (default)");
    private static final Flag NO_DEMANGLE = Flag.of("--no-demangle", "show linkage names");
    private static final Flag FUNCTIONS = Flag.of("-f, --functions[=KIND]", "linkage (default), short or none");
    private static final Flag STYLE = Flag.of("--output-style=STYLE", "LLVM (default), GNU or JSON");
    private static final Flag VERBOSE = Flag.of("--verbose", "one line for each field");
    private static final Flag ADDRESSES =
            Flag.of("-a, --addresses, --print-address", "show each address before its frames");
    private static final Flag PRETTY = Flag.of("-p, --pretty-print", "one line for each frame, or indented JSON");
    private static final Flag BASENAMES = Flag.of("-s, --basenames", "leave out directories");
    private static final Flag RELATIVE_NAMES = Flag.of("--relativenames", "leave out the compilation directory");
    private static final Flag CONTEXT =
            Flag.of("--print-source-context-lines=N", "show so many lines of source for each frame");
    private static final Flag ADJUST_VMA = Flag.of("--adjust-vma=OFFSET", "subtract this from each address");
    private static final Flag RELATIVE = Flag.of("--relative-address", "add a PE file's image base to each address");
    private static final Flag BY_ID =
            Flag.of("-b, --build-id=ID", "in place of --obj: the debug file with this build id");
    private static final Flag ARCH =
            Flag.of("--default-arch=NAME", "the architecture to take from universal Mach-O files");
    private static final Flag DWP = Flag.of("--dwp=FILE", "a package of split DWARF");
    private static final Flag DIRECTORY = Flag.of("--debug-file-directory=DIR", "the same as --debug-dir");
    private static final Flag FALLBACK = Flag.of("--fallback-debug-path=DIR", "the same as --debug-dir");
    private static final Flag DSYM_HINT = Flag.of("--dsym-hint=BUNDLE", "a dSYM bundle to try for Mach-O files");
    private static final Flag DEBUGINFOD = Flag.hidden("--debuginfod");
    private static final Flag NO_DEBUGINFOD = Flag.of("--no-debuginfod", "ignore DEBUGINFOD_URLS");

    static final Flag[] FLAGS = {
        OBJ,
        INLINES,
        NO_INLINES,
        DEMANGLE,
        NO_DEMANGLE,
        FUNCTIONS,
        STYLE,
        VERBOSE,
        ADDRESSES,
        PRETTY,
        BASENAMES,
        RELATIVE_NAMES,
        CONTEXT,
        ADJUST_VMA,
        RELATIVE,
        BY_ID,
        ARCH,
        DWP,
        DIRECTORY,
        FALLBACK,
        DSYM_HINT,
        NO_DEBUGINFOD,
        DEBUGINFOD,
        // None of these can change the output.
        Flag.hidden("--cache-size=BYTES"),
        Flag.hidden("--color[=WHEN]"),
        Flag.hidden("--dia"),
        Flag.hidden("--disable-gsym"),
        Flag.hidden("--gsym-file-directory=DIR"),
        Flag.hidden("--untag-addresses"),
        Flag.hidden("--no-untag-addresses")
    };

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

    final @Nullable LlvmModule module;
    final Style style;
    final Names names;
    final boolean showsCallers;
    final DemanglingStyle spelling;
    final boolean verbose;
    final boolean showsAddresses;
    final boolean pretty;
    final boolean baseNames;
    final boolean relativeNames;
    final @Nullable SourceContext context;
    final long adjustment;
    final boolean addsImageBase;
    final @Nullable String architecture;

    LlvmOptions(Arguments arguments) throws UsageException {
        Arguments.Given named = arguments.last(OBJ, BY_ID);
        module = named == null
                ? null
                : LlvmModule.of(String.valueOf(named.value()), named.flag().equals(BY_ID));
        style = Style.valueOf(arguments.choice(STYLE, "LLVM", "GNU", "JSON"));
        names = EnumUtils.getEnumIgnoreCase(Names.class, arguments.choice(FUNCTIONS, "linkage", "short", "none"));
        showsCallers = isOn(arguments, INLINES, NO_INLINES);
        spelling = isOn(arguments, DEMANGLE, NO_DEMANGLE) ? DemanglingStyle.LLVM : DemanglingStyle.NONE;
        verbose = arguments.has(VERBOSE);
        showsAddresses = arguments.has(ADDRESSES);
        pretty = arguments.has(PRETTY);
        Arguments.Given paths = arguments.last(BASENAMES, RELATIVE_NAMES);
        baseNames = paths != null && paths.flag().equals(BASENAMES);
        relativeNames = paths != null && !baseNames;
        long contextLines = Unsigned.min(number(arguments.value(CONTEXT, "0")), Integer.MAX_VALUE);
        context = contextLines == 0 ? null : new SourceContext((int) contextLines, baseNames);
        adjustment = number(arguments.value(ADJUST_VMA, "0"));
        addsImageBase = arguments.has(RELATIVE);
        architecture = StringUtils.defaultIfEmpty(arguments.value(ARCH), null);
    }

    /** LLVM lets these paths name nothing. */
    static void configure(Arguments arguments, Symbolizer.Builder symbolizer) {
        for (Flag flag : List.of(DSYM_HINT, DIRECTORY, FALLBACK)) {
            for (String directory : arguments.values(flag)) {
                symbolizer.debugDirectory(Path.of(directory));
            }
        }
        for (String file : arguments.values(DWP)) {
            symbolizer.dwp(Path.of(file));
        }
        Arguments.Given servers = arguments.last(DEBUGINFOD, NO_DEBUGINFOD);
        if (servers != null && servers.flag().equals(NO_DEBUGINFOD)) {
            symbolizer.debuginfod(List.of());
        }
    }

    private static boolean isOn(Arguments arguments, Flag on, Flag off) throws UsageException {
        Arguments.Given last = arguments.last(on, off);
        return last == null
                || (last.flag().equals(on)
                        && List.of("true", "1").contains(arguments.choice(on, "true", "false", "1", "0")));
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
        return names == Names.NONE || name == null ? null : name.demangled(spelling);
    }
}
