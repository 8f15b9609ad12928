package org.dwarfline.cli.dropin;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.dwarfline.Binary;
import org.dwarfline.cli.Console;
import org.dwarfline.cli.FollowedFile;
import org.dwarfline.cli.Session;
import org.dwarfline.cli.dropin.LlvmRequest.Kind;
import org.dwarfline.internal.concurrent.Retry;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.text.Line;
import org.dwarfline.model.Frame;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** llvm-symbolizer's requests, and the frames that it shows for each. */
final class LlvmProtocol implements Protocol<LlvmRequest> {
    private static final List<Frame> UNKNOWN = List.of(new Frame(Subprogram.UNKNOWN, null, false, Frame.NO_ADDRESS));

    private static final String FILE = "FILE:";
    private static final String BUILD_ID = "BUILDID:";

    private static final int MAX_REMEMBERED = 1 << 12;

    private record Opened(@Nullable Binary binary, @Nullable String error) {}

    private final LlvmOptions options;
    private final Console console;
    private final Session session;
    private final Map<LlvmModule, Opened> modules = new HashMap<>();
    private long refreshed = System.nanoTime();
    private @Nullable FollowedFile givenFile;

    LlvmProtocol(LlvmOptions options, Session session) {
        this.options = options;
        console = session.console();
        this.session = session;
    }

    /** Answers the requests, or standard input if there are none. */
    void run(List<String> requests) throws IOException {
        LlvmModule module = options.module;
        if (module != null) {
            givenFile = new FollowedFile(() -> module.open(session, options.architecture));
        }
        if (options.style == LlvmOptions.Style.JSON && !requests.isEmpty()) {
            answerAsArray(requests);
        } else {
            new RequestLoop<>(this, session).run(requests);
        }
    }

    @Override
    public void refresh() {
        if (Retry.isDue(refreshed) || modules.size() > MAX_REMEMBERED) {
            modules.clear();
            refreshed = System.nanoTime();
        }
    }

    private Opened tryToOpen(LlvmModule module) {
        try {
            return new Opened(
                    givenFile != null ? givenFile.current() : module.open(session, options.architecture), null);
        } catch (IOException | InvalidPathException e) {
            report(String.valueOf(e.getMessage()));
            String reason = e instanceof FileSystemException named ? named.getReason() : e.getMessage();
            return new Opened(null, module.isBuildId() ? "could not find build ID" : reason);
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
        boolean isBuildId = line.takePrefix(BUILD_ID);
        if (isBuildId || line.takePrefix(FILE)) {
            if (options.module != null) {
                return malformed(
                        kind,
                        options.module.isBuildId() ? "" : options.module.name(),
                        "a request names a file, and so do the flags");
            }
            if (line.takePrefix(BUILD_ID) || line.takePrefix(FILE)) {
                return malformed(kind, "", "a request has more than one of FILE: and BUILDID:");
            }
        }
        LlvmModule module = options.module != null ? options.module : LlvmModule.of(line.takeWord(), isBuildId);
        String name = module.name();
        if (isBuildId && !name.chars().allMatch(HexFormat::isHexDigit)) {
            return malformed(kind, "", "'" + name + "' is not a build id in hexadecimal");
        }
        if (line.isAtEnd()) {
            return malformed(
                    kind,
                    options.module == null ? name : "",
                    name.isEmpty() ? "a request names no file" : name + ": a request has no address");
        }
        Opened opened = modules.get(module);
        if (opened == null) {
            opened = tryToOpen(module);
            modules.put(module, opened);
        }
        if (!line.takeNumber(10)) {
            String word = line.takeWord();
            report("'" + word + "' is not an address; give a decimal number, or a hexadecimal one after 0x");
            return new LlvmRequest(kind, name, null, 0, word, opened.error());
        }
        Binary binary = opened.binary();
        return new LlvmRequest(kind, name, binary, line.number() - options.adjustment, null, opened.error());
    }

    private LlvmRequest malformed(Kind kind, String module, String problem) {
        report(problem);
        return new LlvmRequest(kind, module, null, 0, "", null);
    }

    @Override
    public void answer(LlvmRequest request, Output out) {
        int start = out.size();
        try {
            write(request, out);
        } catch (UncheckedIOException e) {
            // A client waits for an answer, whatever fails.
            out.takeFrom(start);
            report(String.valueOf(e.getMessage()));
            write(
                    new LlvmRequest(request.kind(), request.module(), null, request.address(), null, e.getMessage()),
                    out);
        }
    }

    private void write(LlvmRequest request, Output out) {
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

    private static Frame withPaths(Frame frame, UnaryOperator<Text> change) {
        Subprogram function = frame.subprogram();
        Text declared = function.declarationFile();
        SourceLocation at = frame.location();
        return new Frame(
                new Subprogram(
                        function.linkageName(),
                        function.plainName(),
                        declared == null ? null : change.apply(declared),
                        function.declarationLine()),
                at == null
                        ? null
                        : new SourceLocation(change.apply(at.path()), at.line(), at.column(), at.discriminator()),
                frame.inlined(),
                frame.startAddress());
    }

    private List<Frame> frames(LlvmRequest request) {
        Binary binary = request.binary();
        if (binary == null || request.kind() != Kind.CODE) {
            return UNKNOWN;
        }
        long address = request.address() + (options.addsImageBase ? binary.imageBase() : 0);
        List<Frame> frames = binary.resolve(address).frames();
        if (frames.isEmpty()) {
            return UNKNOWN;
        }
        if (options.relativeNames) {
            frames = frames.stream()
                    .map(frame -> withPaths(frame, path -> binary.relativePath(address, path)))
                    .toList();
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
