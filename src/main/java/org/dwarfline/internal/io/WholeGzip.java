package org.dwarfline.internal.io;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/** Reads every member of a gzip stream. The JDK takes one that has a damaged header for the end. */
final class WholeGzip extends GZIPInputStream {
    private static final int TRAILER_SIZE = 8;

    /** Counts the bytes that are read past the inflater, which are those of headers and trailers. */
    private static final class Source extends FilterInputStream {
        long sinceFill;

        Source(InputStream in) {
            super(in);
        }

        @Override
        public int read() throws IOException {
            int next = super.read();
            sinceFill += next < 0 ? 0 : 1;
            return next;
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            int count = super.read(target, offset, length);
            sinceFill += Math.max(0, count);
            return count;
        }
    }

    WholeGzip(InputStream in) throws IOException {
        super(new Source(in), 1 << 16);
    }

    @Override
    protected void fill() throws IOException {
        super.fill();
        ((Source) in).sinceFill = 0;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        int count = super.read(target, offset, length);
        if (count < 0 && inf.getRemaining() + ((Source) in).sinceFill > TRAILER_SIZE) {
            throw new IOException("the gzip stream is damaged: what follows a member is not another");
        }
        return count;
    }
}
