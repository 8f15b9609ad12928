package org.dwarfline.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.dwarfline.bytes.Output;
import org.dwarfline.model.Frame;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Text;
import org.dwarfline.model.Variable;
import org.dwarfline.support.FileNames;
import org.dwarfline.support.Unsigned;
import org.jspecify.annotations.Nullable;

/** llvm-symbolizer's JSON output style. Keys are in alphabetical order, as LLVM writes them. */
final class LlvmJson {
    private static final JsonFactory FACTORY = new JsonFactory();

    private final LlvmOptions options;
    private final JsonGenerator json;

    private LlvmJson(LlvmOptions options, Output out) throws IOException {
        this.options = options;
        json = FACTORY.createGenerator(out);
        if (options.pretty) {
            Separators separators = Separators.createDefaultInstance()
                    .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                    .withArrayEmptySeparator("");
            json.setPrettyPrinter(
                    new DefaultPrettyPrinter(separators).withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));
        }
    }

    static void writeOne(LlvmOptions options, LlvmRequest request, List<Frame> frames, Output out) throws IOException {
        LlvmJson writer = new LlvmJson(options, out);
        writer.writeAnswer(request, frames);
        writer.finish();
    }

    static void writeArray(
            LlvmOptions options, List<LlvmRequest> requests, Function<LlvmRequest, List<Frame>> frames, Output out)
            throws IOException {
        LlvmJson writer = new LlvmJson(options, out);
        writer.json.writeStartArray();
        for (LlvmRequest request : requests) {
            writer.writeAnswer(request, frames.apply(request));
        }
        writer.json.writeEndArray();
        writer.finish();
    }

    private void finish() throws IOException {
        json.writeRaw('\n');
        json.close();
    }

    private void writeAnswer(LlvmRequest request, List<Frame> frames) throws IOException {
        json.writeStartObject();
        if (request.hasAddress()) {
            json.writeStringField("Address", Unsigned.hex(request.address() + options.adjustment));
        }
        boolean hasFrames = request.error() == null
                && (request.hasAddress() || "".equals(request.word()))
                && request.kind() == LlvmRequest.Kind.CODE;
        if (!hasFrames) {
            writeOtherThanFrames(request);
        }
        json.writeStringField("ModuleName", request.module());
        String word = request.word();
        if (word != null && !word.isEmpty()) {
            json.writeStringField("SymName", word);
        }
        if (hasFrames) {
            json.writeArrayFieldStart("Symbol");
            for (Frame frame : frames) {
                writeFrame(frame);
            }
            json.writeEndArray();
        }
        json.writeEndObject();
    }

    private void writeOtherThanFrames(LlvmRequest request) throws IOException {
        if (request.error() != null) {
            json.writeObjectFieldStart("Error");
            json.writeStringField("Message", request.error());
            json.writeEndObject();
        } else if (request.kind() == LlvmRequest.Kind.DATA) {
            json.writeObjectFieldStart("Data");
            Variable variable = request.variable();
            json.writeStringField(
                    "Name",
                    variable == null
                            ? ""
                            : options.demangles
                                    ? variable.name()
                                    : variable.linkageName().toString());
            json.writeStringField("Size", Unsigned.hex(variable == null ? 0 : variable.size()));
            json.writeStringField("Start", Unsigned.hex(variable == null ? 0 : variable.start()));
            json.writeEndObject();
        } else {
            json.writeArrayFieldStart(request.kind() == LlvmRequest.Kind.FRAME ? "Frame" : "Loc");
            json.writeEndArray();
        }
    }

    private void writeFrame(Frame frame) throws IOException {
        SourceLocation location = frame.location();
        Text name = options.nameOf(frame);
        json.writeStartObject();
        writeUnsigned("Column", location == null ? 0 : location.column());
        writeUnsigned("Discriminator", location == null ? 0 : location.discriminator());
        writePath("FileName", location == null ? null : location.path());
        json.writeStringField("FunctionName", name == null ? "" : name.toString());
        writeUnsigned("Line", location == null ? 0 : location.line());
        long start = frame.startAddress();
        json.writeStringField("StartAddress", start == Frame.NO_ADDRESS ? "" : Unsigned.hex(start));
        writePath("StartFileName", frame.subprogram().declarationFile());
        writeUnsigned("StartLine", frame.declarationLine());
        json.writeEndObject();
    }

    private void writeUnsigned(String key, int number) throws IOException {
        json.writeNumberField(key, Integer.toUnsignedLong(number));
    }

    private void writePath(String key, @Nullable Text path) throws IOException {
        String full = path == null ? "" : path.toString();
        json.writeStringField(key, options.baseNames ? FileNames.baseName(full) : full);
    }
}
