package org.dwarfline.cli;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.cli.LlvmRequest.Kind;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Subprogram;
import org.jspecify.annotations.Nullable;

/** llvm-symbolizer's requests, and the frames that it shows for each. */
final class LlvmSymbolizer implements Protocol<LlvmRequest> {
    private static final List<Frame> UNKNOWN = List.of(new Frame(Subprogram.UNKNOWN, null, false, Frame.NO_ADDRESS));

    private record Opened(@Nullable Binary binary, @Nullable String error) {}

    private final LlvmOptions options;
    private final Console console;
    private final Symbolizer symbolizer;
    private final Map<String, Opened> modules = new HashMap<>();
    private boolean hasOpenedOne;

    private LlvmSymbolizer(LlvmOptions options, Console console, Symbolizer symbolizer) {
        this.options = options;
        this.console = console;
        this.symbolizer = symbolizer;
    }

    static void run(String[] args, Console console, Symbolizer symbolizer) throws IOException, UsageException {
        LlvmOptions options = new LlvmOptions(args);
        if (options.notice != null) {
            console.print(options.notice);
            return;
        }
        LlvmSymbolizer protocol = new LlvmSymbolizer(options, console, symbolizer);
        String file = options.file;
        if (file != null) {
            protocol.modules.put(file, protocol.open(file));
        }
        if (options.style == LlvmOptions.Style.JSON && !options.requests.isEmpty()) {
            protocol.answerArgumentsAsArray();
        } else {
            new RequestLoop<>(protocol, console).run(options.requests);
        }
    }

    private Opened open(String module) throws IOException {
        Binary binary = symbolizer.open(Path.of(module));
        if (!hasOpenedOne) {
            hasOpenedOne = true;
            Main.reportPureJava(symbolizer, console);
        }
        return new Opened(binary, null);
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
            String error =
                    module.isEmpty() ? "no input filename has been specified" : "no module offset has been specified";
            report(module.isEmpty() ? error : module + ": " + error);
            return new LlvmRequest(kind, module, null, 0, "", error);
        }
        Opened opened = modules.get(module);
        if (opened == null) {
            opened = tryToOpen(module);
            modules.put(module, opened);
        }
        if (!line.takeNumber(10)) {
            return new LlvmRequest(kind, module, null, 0, line.takeWord(), opened.error());
        }
        Binary binary = kind == Kind.CODE ? opened.binary() : null;
        return new LlvmRequest(kind, module, binary, line.number() - options.adjustment, null, opened.error());
    }

    @Override
    public void answer(LlvmRequest request, Output out) throws IOException {
        if (options.style == LlvmOptions.Style.JSON) {
            LlvmJson.writeOne(options, request, frames(request), out);
        } else {
            LlvmText.write(options, request, frames(request), out);
        }
    }

    private void answerArgumentsAsArray() throws IOException {
        List<LlvmRequest> requests = new ArrayList<>();
        for (String argument : options.requests) {
            requests.add(parse(Line.of(argument)));
        }
        Output out = new Output();
        LlvmJson.writeArray(options, requests, this::frames, out);
        out.drainTo(console.out());
    }

    private List<Frame> frames(LlvmRequest request) {
        Binary binary = request.binary();
        List<Frame> frames =
                binary == null ? UNKNOWN : binary.resolve(request.address()).frames();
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
