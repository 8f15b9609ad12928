package org.dwarfline.cli.dropin;

import java.util.List;
import java.util.function.Function;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.text.FileNames;
import org.dwarfline.model.Frame;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Text;
import org.dwarfline.model.Variable;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/** llvm-symbolizer's JSON output style. Keys are in alphabetical order, as LLVM writes them. */
final class LlvmJson {
    private static final JsonFactory FACTORY = new JsonFactory();

    private final LlvmOptions options;
    private final JsonGenerator json;

    private static final class Indented extends ObjectWriteContext.Base {
        @Override
        public PrettyPrinter getPrettyPrinter() {
            Separators separators = Separators.createDefaultInstance()
                    .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                    .withArrayEmptySeparator("");
            return new DefaultPrettyPrinter(separators).withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
        }
    }

    private LlvmJson(LlvmOptions options, Output out) {
        this.options = options;
        json = FACTORY.createGenerator(options.pretty ? new Indented() : ObjectWriteContext.empty(), out);
    }

    static void writeOne(LlvmOptions options, LlvmRequest request, List<Frame> frames, Output out) {
        LlvmJson writer = new LlvmJson(options, out);
        writer.writeAnswer(request, frames);
        writer.finish();
    }

    static void writeArray(
            LlvmOptions options, List<LlvmRequest> requests, Function<LlvmRequest, List<Frame>> frames, Output out) {
        LlvmJson writer = new LlvmJson(options, out);
        writer.json.writeStartArray();
        for (LlvmRequest request : requests) {
            writer.writeAnswer(request, frames.apply(request));
        }
        writer.json.writeEndArray();
        writer.finish();
    }

    private void finish() {
        json.writeRaw('\n');
        json.close();
    }

    private void writeAnswer(LlvmRequest request, List<Frame> frames) {
        json.writeStartObject();
        if (request.hasAddress()) {
            json.writeStringProperty("Address", Unsigned.hex(request.address() + options.adjustment));
        }
        boolean hasFrames = request.error() == null
                && (request.hasAddress() || "".equals(request.word()))
                && request.kind() == LlvmRequest.Kind.CODE;
        if (!hasFrames) {
            writeOtherThanFrames(request);
        }
        json.writeStringProperty("ModuleName", request.module());
        String word = request.word();
        if (word != null && !word.isEmpty()) {
            json.writeStringProperty("SymName", word);
        }
        if (hasFrames) {
            json.writeArrayPropertyStart("Symbol");
            for (Frame frame : frames) {
                writeFrame(frame);
            }
            json.writeEndArray();
        }
        json.writeEndObject();
    }

    private void writeOtherThanFrames(LlvmRequest request) {
        if (request.error() != null) {
            json.writeObjectPropertyStart("Error");
            json.writeStringProperty("Message", request.error());
            json.writeEndObject();
        } else if (request.kind() == LlvmRequest.Kind.DATA) {
            json.writeObjectPropertyStart("Data");
            Variable variable = request.variable();
            json.writeStringProperty(
                    "Name",
                    variable == null
                            ? ""
                            : variable.linkageName().demangled(options.spelling).toString());
            json.writeStringProperty("Size", Unsigned.hex(variable == null ? 0 : variable.size()));
            json.writeStringProperty("Start", Unsigned.hex(variable == null ? 0 : variable.start()));
            json.writeEndObject();
        } else {
            json.writeArrayPropertyStart(request.kind() == LlvmRequest.Kind.FRAME ? "Frame" : "Loc");
            json.writeEndArray();
        }
    }

    private void writeFrame(Frame frame) {
        SourceLocation location = frame.location();
        Text name = options.nameOf(frame);
        json.writeStartObject();
        writeUnsigned("Column", location == null ? 0 : location.column());
        writeUnsigned("Discriminator", location == null ? 0 : location.discriminator());
        writePath("FileName", location == null ? null : location.path());
        json.writeStringProperty("FunctionName", name == null ? "" : name.toString());
        writeUnsigned("Line", location == null ? 0 : location.line());
        String source = options.context == null || location == null ? "" : options.context.text(location);
        if (!source.isEmpty()) {
            json.writeStringProperty("Source", source);
        }
        long start = frame.startAddress();
        json.writeStringProperty("StartAddress", start == Frame.NO_ADDRESS ? "" : Unsigned.hex(start));
        writePath("StartFileName", frame.subprogram().declarationFile());
        writeUnsigned("StartLine", frame.declarationLine());
        json.writeEndObject();
    }

    private void writeUnsigned(String key, int number) {
        json.writeNumberProperty(key, Integer.toUnsignedLong(number));
    }

    private void writePath(String key, @Nullable Text path) {
        String full = path == null ? "" : path.toString();
        json.writeStringProperty(key, options.baseNames ? FileNames.baseName(full) : full);
    }
}
