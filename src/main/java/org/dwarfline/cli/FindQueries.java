package org.dwarfline.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.Binary;
import org.dwarfline.internal.concurrent.OrderedPipeline;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.text.Line;
import org.dwarfline.internal.text.LineReader;
import org.dwarfline.model.Address;
import org.dwarfline.model.Frame;
import org.dwarfline.model.FunctionMatch;
import org.dwarfline.model.LineMatch;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** Reads a batch of the queries of {@link Find}, and prints their addresses. Each thread has its own. */
final class FindQueries implements OrderedPipeline.Runner {
    /** Compilers and editors add a column, and a message. */
    private static final Pattern SOURCE_LINE = Pattern.compile("(.*?[^:]):([0-9]{1,9})(:[0-9]+)?(:|:? .*)?");

    /** Few, since one name may have megabytes of inlined calls. */
    private static final int BATCH = 16;

    private final FollowedFile file;
    private Binary binary;
    private final Console console;
    private final AtomicBoolean hasFailed;
    private final Output out = new Output();

    private final LineReader input;
    private final List<String> queries = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    FindQueries(FollowedFile file, Binary binary, Console console, LineReader input, AtomicBoolean hasFailed) {
        this.hasFailed = hasFailed;
        this.file = file;
        this.input = input;
        this.binary = binary;
        this.console = console;
    }

    /** Takes the queries that are waiting, and waits only for the first. */
    @Override
    public boolean read() throws IOException {
        queries.clear();
        for (Line line = input.nextWords(true);
                line != null;
                line = queries.size() < BATCH ? input.nextWords(false) : null) {
            queries.add(line.takeRest());
        }
        if (queries.isEmpty()) {
            return false;
        }
        try {
            binary = file.current();
        } catch (IOException e) {
            queries.forEach(query -> fail(query, e));
            queries.clear();
        }
        return true;
    }

    /** The file may be half deployed, so later queries are still read. */
    private void fail(String query, Exception cause) {
        notes.add(query + ": " + cause.getMessage());
        hasFailed.set(true);
    }

    @Override
    public void work() throws IOException {
        for (String query : queries) {
            try {
                if (!query.isEmpty()) {
                    answer(query);
                }
            } catch (UncheckedIOException e) {
                fail(query, e);
            }
        }
    }

    @Override
    public void write() throws IOException {
        notes.forEach(console::report);
        notes.clear();
        out.drainTo(console.out());
    }

    private void answer(String query) throws IOException {
        Matcher sourceLine = SOURCE_LINE.matcher(query);
        if (sourceLine.matches()) {
            answerLine(sourceLine.group(1), Integer.parseInt(sourceLine.group(2)));
        } else {
            answerName(query);
        }
    }

    private void answerLine(String file, int line) throws IOException {
        LineMatch match = binary.addressesOf(file, Math.max(1, line));
        if (match.copies().isEmpty()) {
            boolean isKnown = !binary.addressesOf(file, 1).copies().isEmpty();
            reportNothing(file + ":" + line
                    + (isKnown
                            ? ": no code at or after this line"
                            : ": no source file with code has a path that ends so"));
        } else if (match.line() != line) {
            notes.add(file + ":" + line + " has no code; moved to line " + match.line());
        }
        for (LineMatch.Copy copy : match.copies()) {
            writeAddress(copy.address());
            writePlace(copy.path(), match.line());
            writeHolder(" in ", copy.address());
            out.write('\n');
        }
    }

    private void answerName(String name) throws IOException {
        List<FunctionMatch> matches = binary.functionsNamed(name);
        if (matches.isEmpty()) {
            reportNothing(name + ": no function of this name");
        }
        for (FunctionMatch match : matches) {
            for (FunctionMatch.Instance instance : match.instances()) {
                for (int i = 0; i < instance.pieces().size(); i++) {
                    writePiece(match.subprogram(), instance.pieces().get(i));
                    out.ascii(i > 0 ? ", continued" : "");
                    if (instance.inlined()) {
                        writeHolder(", inlined in ", instance.pieces().get(i).start());
                    }
                    out.write('\n');
                }
            }
        }
    }

    private void reportNothing(String message) {
        notes.add(message + (binary.hasDebugInformation() ? "" : "; see 'dwarfline info', since there is no DWARF"));
    }

    private void writePiece(Subprogram function, FunctionMatch.Piece piece) {
        writeAddress(piece.start());
        writeName(function.linkageName());
        if (function.declarationFile() instanceof Text file) {
            out.ascii(" at ");
            writePlace(file, function.declarationLine());
        }
        out.ascii(", " + piece.size() + " bytes");
    }

    private void writeAddress(Address address) {
        out.hex(address.value(), 1);
        String section = address.section();
        out.text(Text.of(section == null ? " " : " (" + section + ") "));
    }

    private void writePlace(Text path, int line) {
        out.text(path);
        if (line != 0) {
            out.write(':');
            out.decimal(line);
        }
    }

    /** The function that the code physically lies in. */
    private void writeHolder(String lead, Address address) {
        out.ascii(lead);
        writeName(
                binary.resolve(address).outermost() instanceof Frame holder
                        ? holder.subprogram().linkageName()
                        : null);
    }

    private void writeName(@Nullable Text name) {
        out.text(name == null ? Text.of("??") : name.demangled());
    }
}
