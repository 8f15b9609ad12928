package org.dwarfline.internal.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;

/** Returns what was pushed back at once. Its superclass first waits for more, which holds back a pipe's first lines. */
public final class PromptPushback extends PushbackInputStream {
    public PromptPushback(InputStream in, int size) {
        super(in, size);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        boolean hasPushedBack = buf != null && pos < buf.length;
        return super.read(bytes, offset, hasPushedBack ? Math.min(length, buf.length - pos) : length);
    }
}
