package org.dwarfline.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import org.dwarfline.backtrace.BacktraceListener;
import org.dwarfline.backtrace.NativeFrame;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.json.JsonOutput;
import org.dwarfline.model.Address;

/** Writes one JSON object for each frame of a text. */
final class FrameRecords implements BacktraceListener {
    private static final int WRITE_SIZE = 1 << 16;

    private final OutputStream out;
    private final Output pending = new Output();
    private final JsonOutput json = new JsonOutput(pending);

    FrameRecords(OutputStream out) {
        this.out = out;
    }

    @Override
    public void text(byte[] bytes, int start, int end) {}

    @Override
    public void line(long number, byte[] bytes, int start, int end, List<NativeFrame> frames) throws IOException {
        String text = new String(bytes, start, end - start, StandardCharsets.UTF_8).stripTrailing();
        for (NativeFrame frame : frames) {
            json.open('{');
            json.key("input_line").unsigned(number);
            json.key("text").string(text);
            json.key("format").string(frame.format().name().toLowerCase(Locale.ROOT));
            json.key("module").string(frame.module());
            if (frame.answer().address() instanceof Address address) {
                json.key("address").string(Unsigned.hex(address.value()));
                if (address.section() != null) {
                    json.key("section").string(address.section());
                }
            }
            json.answer(frame.answer().frames(), frame.answer().miss());
            json.endLine();
            if (pending.size() >= WRITE_SIZE) {
                flush();
            }
        }
    }

    @Override
    public void flush() throws IOException {
        pending.drainTo(out);
    }
}
