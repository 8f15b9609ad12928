package org.dwarfline.cli.dropin;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.Binary;
import org.dwarfline.cli.Console;
import org.dwarfline.cli.Session;
import org.dwarfline.cli.dropin.LlvmRequest.Kind;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.text.Line;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Subprogram;
import org.jspecify.annotations.Nullable;

/** llvm-symbolizer's requests, and the frames that it shows for each. */
final class LlvmProtocol implements Protocol<LlvmRequest> {
    private static final List<Frame> UNKNOWN = List.of(new Frame(Subprogram.UNKNOWN, null, false, Frame.NO_ADDRESS));

    private record Opened(@Nullable Binary binary, @Nullable String error) {}

    private final LlvmOptions options;
    private final Console console;
    private final Session session;
    private final Map<String, Opened> modules = new HashMap<>();

    LlvmProtocol(LlvmOptions options, Session session) {
        this.options = options;
        console = session.console();
        this.session = session;
    }

    /** Answers the requests, or standard input if there are none. */
    void run(List<String> requests) throws IOException {
        String file = options.file;
        if (file != null) {
            modules.put(file, open(file));
        }
        if (options.style == LlvmOptions.Style.JSON && !requests.isEmpty()) {
            answerAsArray(requests);
        } else {
            new RequestLoop<>(this, console).run(requests);
        }
    }

    /** A module is FILE, FILE:ARCHITECTURE or BUILDID:ID. */
    private Opened open(String module) throws IOException {
        if (module.startsWith(LlvmOptions.BUILD_ID)) {
            return new Opened(session.openBuildId(module.substring(LlvmOptions.BUILD_ID.length())), null);
        }
        int colon = module.lastIndexOf(':');
        boolean namesArchitecture = colon > 0 && module.substring(colon + 1).matches("(arm|aarch|x86_|i386)\\w*");
        return new Opened(
                namesArchitecture
                        ? session.open(module.substring(0, colon), module.substring(colon + 1))
                        : session.open(module, options.architecture),
                null);
    }

    private Opened tryToOpen(String module) {
        try {
            return open(module);
        } catch (IOException | InvalidPathException e) {
            report(String.valueOf(e.getMessage()));
            return new Opened(null, e instanceof FileSystemException named ? named.getReason() : e.getMessage());
        }
    }

    /** JSON answers carry their own errors. */
    private void report(String message) {
        if (options.style != LlvmOptions.Style.JSON) {
            console.report(message);
        }
    }

    @Override
    public LlvmRequest parse(Line line) {
        Kind kind = line.take("DATA") ? Kind.DATA : line.take("FRAME") ? Kind.FRAME : Kind.CODE;
        if (kind == Kind.CODE) {
            line.take("CODE");
        }
        String module = options.file != null ? options.file : line.takeWord();
        if (line.isAtEnd()) {
            report(module.isEmpty() ? "a request names no file" : module + ": a request has no address");
            return new LlvmRequest(kind, options.file == null ? module : "", null, 0, "", null);
        }
        Opened opened = modules.get(module);
        if (opened == null) {
            opened = tryToOpen(module);
            modules.put(module, opened);
        }
        if (!line.takeNumber(10)) {
            String word = line.takeWord();
            report("'" + word + "' is not an address; give a decimal number, or a hexadecimal one after 0x");
            return new LlvmRequest(kind, module, null, 0, word, opened.error());
        }
        Binary binary = opened.binary();
        return new LlvmRequest(kind, module, binary, line.number() - options.adjustment, null, opened.error());
    }

    @Override
    public void answer(LlvmRequest request, Output out) {
        if (options.style == LlvmOptions.Style.JSON) {
            LlvmJson.writeOne(options, request, frames(request), out);
        } else {
            LlvmText.write(options, request, frames(request), out);
        }
    }

    private void answerAsArray(List<String> arguments) throws IOException {
        List<LlvmRequest> requests = new ArrayList<>();
        for (String argument : arguments) {
            requests.add(parse(Line.of(argument)));
        }
        Output out = new Output();
        LlvmJson.writeArray(options, requests, this::frames, out);
        out.drainTo(console.out());
    }

    private List<Frame> frames(LlvmRequest request) {
        Binary binary = request.binary();
        List<Frame> frames = binary == null || request.kind() != Kind.CODE
                ? UNKNOWN
                : binary.resolve(request.address() + (options.addsImageBase ? binary.imageBase() : 0))
                        .frames();
        if (frames.isEmpty()) {
            return UNKNOWN;
        }
        if (options.showsCallers) {
            return frames;
        }
        Frame innermost = frames.get(0);
        if (options.style == LlvmOptions.Style.GNU || options.names != LlvmOptions.Names.LINKAGE) {
            return List.of(innermost);
        }
        // LLVM takes the name and start from the symbol, and all else from the innermost frame.
        Frame outermost = frames.get(frames.size() - 1);
        Subprogram inlined = innermost.subprogram();
        Subprogram mixed = new Subprogram(
                outermost.subprogram().linkageName(), null, inlined.declarationFile(), inlined.declarationLine());
        return List.of(new Frame(mixed, innermost.location(), false, outermost.startAddress()));
    }
}
