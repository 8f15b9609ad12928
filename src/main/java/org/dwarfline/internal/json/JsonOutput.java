package org.dwarfline.internal.json;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.dwarfline.internal.io.Output;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/**
 * Writes JSON Lines into a buffer, and answers in the shape that all commands share. Names and paths are copied as the
 * bytes that they are, which a generator cannot do; Jackson escapes the few that need it.
 */
public final class JsonOutput implements FrameFields {
    private final Output out;
    private boolean needsComma;

    public JsonOutput(Output out) {
        this.out = out;
    }

    /** Goes on with an object that the caller has begun in the buffer. */
    public void resume(boolean hasMembers) {
        needsComma = hasMembers;
    }

    private void separate() {
        if (needsComma) {
            out.write(',');
        }
        needsComma = true;
    }

    /** One of our own, which needs no escapes. */
    public JsonOutput key(String name) {
        separate();
        out.write('"');
        out.ascii(name);
        out.ascii("\":");
        needsComma = false;
        return this;
    }

    public JsonOutput key(Text name) {
        string(name);
        out.write(':');
        needsComma = false;
        return this;
    }

    /** {@code bracket} starts an object or an array. */
    public void open(char bracket) {
        separate();
        out.write(bracket);
        needsComma = false;
    }

    public void close(char bracket) {
        out.write(bracket);
        needsComma = true;
    }

    /** Closes the object that is a line. */
    public void endLine() {
        out.ascii("}\n");
        needsComma = false;
    }

    public void string(String value) {
        string(value.getBytes(StandardCharsets.UTF_8));
    }

    public void string(Text value) {
        int start = openString();
        out.text(value);
        closeString(start);
    }

    /** Bytes that are not UTF-8 become U+FFFD. */
    public void string(byte[] utf8) {
        int start = openString();
        out.write(utf8, 0, utf8.length);
        closeString(start);
    }

    private int openString() {
        separate();
        out.write('"');
        return out.size();
    }

    private void closeString(int start) {
        if (!out.isPlainFrom(start)) {
            byte[] escaped = JsonStringEncoder.getInstance().quoteAsUTF8(out.takeFrom(start));
            out.write(escaped, 0, escaped.length);
        }
        out.write('"');
    }

    public void unsigned(long value) {
        separate();
        out.decimal(value);
    }

    public void signed(long value) {
        separate();
        out.signedDecimal(value);
    }

    /** True, false, null or a number. */
    public void literal(String text) {
        separate();
        out.ascii(text);
    }

    /** Adds "frames" and "miss" to the object that is open. What is unknown is left out. */
    public void answer(List<Frame> frames, @Nullable Miss miss) {
        key("frames").open('[');
        for (int i = 0; i < frames.size(); i++) {
            open('{');
            fieldsOf(frames.get(i));
            close('}');
        }
        close(']');
        if (miss != null) {
            key("miss").string(miss.reason().code());
        }
    }

    @Override
    public void text(String name, @Nullable Text value) {
        if (value != null) {
            key(name).string(value);
        }
    }

    @Override
    public void flag(String name, boolean value) {
        key(name).literal(value ? "true" : "false");
    }

    @Override
    public void number(String name, int value) {
        if (value != 0) {
            key(name).unsigned(Integer.toUnsignedLong(value));
        }
    }
}
