package org.dwarfline.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.SourceLocation;
import org.jspecify.annotations.Nullable;

/** Writes answers in the shape that all commands share. What is unknown is left out. */
public final class JsonShape {
    /** One object a line, in streams that belong to the caller. */
    private static final JsonFactory FACTORY = new JsonFactoryBuilder()
            .rootValueSeparator((String) null)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();

    private static final SerializedString FRAMES = new SerializedString("frames");
    private static final SerializedString MISS = new SerializedString("miss");
    private static final SerializedString FUNCTION = new SerializedString("function");
    private static final SerializedString LINKAGE_NAME = new SerializedString("linkage_name");
    private static final SerializedString FILE = new SerializedString("file");
    private static final SerializedString LINE = new SerializedString("line");
    private static final SerializedString COLUMN = new SerializedString("column");
    private static final SerializedString DISCRIMINATOR = new SerializedString("discriminator");
    private static final SerializedString DECL_LINE = new SerializedString("decl_line");
    private static final SerializedString INLINED = new SerializedString("inlined");

    private JsonShape() {}

    public static JsonGenerator generator(OutputStream out) {
        try {
            return FACTORY.createGenerator(out);
        } catch (IOException e) {
            throw new AssertionError("nothing is written yet", e);
        }
    }

    /** Ends the object that is a line. */
    public static void endLine(JsonGenerator json) throws IOException {
        json.writeEndObject();
        json.writeRaw('\n');
    }

    /** Adds "frames" and "miss" to the object that is open. */
    public static void writeFields(JsonGenerator json, List<Frame> frames, @Nullable Miss miss) throws IOException {
        json.writeFieldName(FRAMES);
        json.writeStartArray();
        for (int i = 0; i < frames.size(); i++) {
            write(json, frames.get(i));
        }
        json.writeEndArray();
        writeString(json, MISS, miss == null ? null : miss.reason().code());
    }

    private static void write(JsonGenerator json, Frame frame) throws IOException {
        json.writeStartObject();
        writeString(json, FUNCTION, frame.function());
        writeString(json, LINKAGE_NAME, frame.linkageName());
        SourceLocation location = frame.location();
        if (location != null) {
            writeString(json, FILE, location.file());
            writeNumber(json, LINE, location.line());
            writeNumber(json, COLUMN, location.column());
            writeNumber(json, DISCRIMINATOR, location.discriminator());
        }
        writeNumber(json, DECL_LINE, frame.declarationLine());
        json.writeFieldName(INLINED);
        json.writeBoolean(frame.inlined());
        json.writeEndObject();
    }

    private static void writeString(JsonGenerator json, SerializedString key, @Nullable String value)
            throws IOException {
        if (value != null) {
            json.writeFieldName(key);
            json.writeString(value);
        }
    }

    private static void writeNumber(JsonGenerator json, SerializedString key, int value) throws IOException {
        if (value != 0) {
            json.writeFieldName(key);
            json.writeNumber(Integer.toUnsignedLong(value));
        }
    }
}
