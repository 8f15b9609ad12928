package org.dwarfline.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import org.dwarfline.backtrace.BacktraceListener;
import org.dwarfline.backtrace.NativeFrame;
import org.dwarfline.json.JsonShape;
import org.dwarfline.model.Address;
import org.dwarfline.support.Unsigned;

/** Writes one JSON object for each frame of a text. */
final class FrameRecords implements BacktraceListener {
    private final JsonGenerator json;

    FrameRecords(OutputStream out) {
        json = JsonShape.generator(out);
    }

    @Override
    public void text(byte[] bytes, int start, int end) {}

    @Override
    public void line(long number, byte[] bytes, int start, int end, List<NativeFrame> frames) throws IOException {
        String text = new String(bytes, start, end - start, StandardCharsets.UTF_8).stripTrailing();
        for (NativeFrame frame : frames) {
            json.writeStartObject();
            json.writeNumberField("input_line", number);
            json.writeStringField("text", text);
            json.writeStringField("format", frame.format().name().toLowerCase(Locale.ROOT));
            json.writeStringField("module", frame.module());
            Address address = frame.answer().address();
            if (address != null) {
                json.writeStringField("address", Unsigned.hex(address.value()));
                if (address.section() != null) {
                    json.writeStringField("section", address.section());
                }
            }
            JsonShape.writeFields(json, frame.answer().frames(), frame.answer().miss());
            JsonShape.endLine(json);
        }
    }

    @Override
    public void flush() throws IOException {
        json.flush();
    }
}
