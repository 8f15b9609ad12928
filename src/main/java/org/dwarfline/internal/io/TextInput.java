package org.dwarfline.internal.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;

/** Opens the text that a user gives: UTF-8, plain or compressed. */
public final class TextInput {
    private static final int GZIP = 0x1f8b;
    private static final int ZSTD = 0x28b5;

    private TextInput() {}

    /** Unpacks gzip and zstd, and refuses UTF-16. It waits for no more than the first line. */
    public static InputStream open(InputStream raw) throws IOException {
        PushbackInputStream in = new PromptPushback(raw, 2);
        int start = peek(in);
        if (start == GZIP || start == ZSTD) {
            in = new PromptPushback(start == GZIP ? new WholeGzip(in) : unpackZstd(in), 2);
            start = peek(in);
        }
        boolean hasOneZero = start > 0 && (start >> 8 == 0 || (start & 0xff) == 0);
        if (start == 0xfffe || start == 0xfeff || hasOneZero) {
            throw new IOException("the input is UTF-16; convert it with 'iconv -f UTF-16 -t UTF-8'");
        }
        return in;
    }

    private static InputStream unpackZstd(InputStream packed) throws IOException {
        try {
            return CompressedFiles.Zstandard.open(packed);
        } catch (LinkageError e) {
            throw new IOException("zstd: " + LoadFailure.explain(e), e);
        }
    }

    /** The first two bytes, or -1 if the first line has fewer. */
    private static int peek(PushbackInputStream in) throws IOException {
        int first = in.read();
        int second = first < 0 || first == '\n' || first == '\r' ? -1 : in.read();
        if (second >= 0) {
            in.unread(second);
        }
        if (first >= 0) {
            in.unread(first);
        }
        return second < 0 ? -1 : first << 8 | second;
    }
}
