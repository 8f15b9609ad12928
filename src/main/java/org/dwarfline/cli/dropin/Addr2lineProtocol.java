package org.dwarfline.cli.dropin;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.Binary;
import org.dwarfline.cli.Arguments;
import org.dwarfline.cli.Console;
import org.dwarfline.cli.FollowedFile;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.text.Line;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.Address;
import org.dwarfline.model.DemanglingStyle;
import org.dwarfline.model.Frame;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.SymbolMatch;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** GNU addr2line's input and output. */
final class Addr2lineProtocol implements Protocol<Addr2lineProtocol.Query> {
    record Query(
            @Nullable Binary binary, long address, @Nullable String section) implements Protocol.Request {}

    /** Compiled on first use. */
    private static final class Pasted {
        /** With the punctuation of a list or a table after it, where GNU addr2line stops reading too. */
        static final Pattern ADDRESS = Pattern.compile("((?:0[xX])?\\p{XDigit}{1,16})(?:[,;)\\]\"'\\h]|:(?!:))");
    }

    private final FollowedFile file;
    private final Console console;

    /** Null while the file cannot be read. */
    private @Nullable Binary binary;

    private volatile int addressSize;
    private final @Nullable String section;
    private final boolean showsAddresses;
    private final boolean showsFunctions;
    private final boolean showsCallers;
    private final DemanglingStyle style;
    private final boolean pretty;
    private final boolean baseNames;

    Addr2lineProtocol(FollowedFile file, Arguments arguments, DemanglingStyle style, Console console) {
        this.file = file;
        this.console = console;
        this.style = style;
        section = arguments.value(Addr2line.SECTION);
        showsAddresses = arguments.has(Addr2line.ADDRESSES);
        showsFunctions = arguments.has(Addr2line.FUNCTIONS);
        showsCallers = arguments.has(Addr2line.INLINES);
        pretty = arguments.has(Addr2line.PRETTY_PRINT);
        baseNames = arguments.has(Addr2line.BASENAMES);
    }

    @Override
    public void refresh() {
        try {
            binary = file.current();
            addressSize = binary.addressSize();
        } catch (IOException e) {
            if (binary != null) {
                console.report(String.valueOf(e.getMessage()));
            }
            binary = null;
        }
    }

    /** A client waits for an answer, whatever fails. */
    private List<SymbolMatch> symbolsNamed(String name) {
        try {
            return binary == null ? List.of() : binary.symbolsNamed(name);
        } catch (UncheckedIOException e) {
            console.report(String.valueOf(e.getMessage()));
            return List.of();
        }
    }

    @Override
    public Query parse(Line line) {
        if (line.takeNumber(16)) {
            return queryOf(line.number());
        }
        String request = line.takeRest();
        Matcher pasted = Pasted.ADDRESS.matcher(request);
        return pasted.lookingAt() ? queryOf(Numbers.hex(pasted.group(1))) : parseSymbol(request);
    }

    private Query queryOf(long address) {
        return new Query(binary, addressSize == 4 ? address & 0xffffffffL : address, section);
    }

    /** SYMBOL or SYMBOL+OFFSET, where the offset is written as in C and may end in the kernel's "/SIZE". */
    private Query parseSymbol(String request) {
        int plus = request.lastIndexOf('+');
        String name = (plus < 0 ? request : request.substring(0, plus)).strip();
        Line offset = Line.of(plus < 0 ? "0" : request.substring(plus + 1).split("/", -1)[0]);
        // Clients end each request with a word such as "," and wait for the unknown answer to address 0.
        boolean mayBeSymbol = !name.isEmpty() && !name.equals(",") && offset.takeNumber(10);
        List<SymbolMatch> symbols = mayBeSymbol ? symbolsNamed(name) : List.of();
        if (symbols.size() != 1) {
            return new Query(null, 0, null);
        }
        Address address = symbols.get(0).start().plus(offset.number());
        return new Query(binary, address.value(), address.section());
    }

    @Override
    public void answer(Query query, Output out) {
        if (showsAddresses) {
            out.hex(query.address(), 2 * addressSize);
            out.ascii(pretty ? ": " : "\n");
        }
        List<Frame> frames = query.binary() == null
                ? List.of()
                : query.binary()
                        .resolve(new Address(query.address(), query.section()))
                        .frames();
        if (frames.isEmpty()) {
            out.ascii(!showsFunctions ? "??:0\n" : pretty ? "?? ??:0\n" : "??\n??:0\n");
            return;
        }
        SourceLocation innermost = frames.get(0).location();
        // GNU addr2line repeats the innermost frame's discriminator on its callers.
        int discriminator = innermost == null ? 0 : innermost.discriminator();
        int count = showsCallers ? frames.size() : 1;
        for (int i = 0; i < count; i++) {
            if (i > 0 && pretty) {
                out.ascii(" (inlined by) ");
            }
            Frame frame = frames.get(i);
            if (showsFunctions) {
                writeFunction(frame.subprogram().linkageName(), out);
            }
            writeLocation(frame.location(), discriminator, out);
        }
    }

    private void writeFunction(@Nullable Text name, Output out) {
        if (name == null) {
            out.ascii("??");
        } else {
            out.text(name.demangled(style));
        }
        if (pretty) {
            out.ascii(" at ");
        } else {
            out.write('\n');
        }
    }

    private void writeLocation(@Nullable SourceLocation location, int discriminator, Output out) {
        if (location == null) {
            out.ascii("??:?\n");
            return;
        }
        out.path(location.path(), baseNames);
        out.write(':');
        if (location.line() == 0) {
            out.write('?');
        } else {
            out.decimal(location.line());
            writeDiscriminator(discriminator, out);
        }
        out.write('\n');
    }

    static void writeDiscriminator(int discriminator, Output out) {
        if (discriminator != 0) {
            out.ascii(" (discriminator ");
            out.decimal(discriminator);
            out.write(')');
        }
    }
}
