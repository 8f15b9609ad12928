package org.dwarfline.internal.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** The Java heap, and the JDK's zlib. */
public final class HeapMemory implements Memory {
    @Override
    public Storage allocate(long size) throws IOException {
        try {
            if (size <= Runtime.getRuntime().maxMemory()) {
                return Storage.onHeap(size);
            }
        } catch (OutOfMemoryError _) {
            // One large request failed, so the heap is no worse off than before.
        }
        throw new IOException("the Java heap has no room for a section of " + size + " bytes; raise -Xmx");
    }

    @Override
    public void inflate(Storage in, Storage out) throws FormatException {
        try (Inflater inflater = new Inflater()) {
            Iterator<ByteBuffer> input = in.views(0, in.size()).iterator();
            for (ByteBuffer output : out.views(0, out.size())) {
                fill(inflater, input, output);
            }
            // Asking for one byte more makes zlib reach the checksum.
            fill(inflater, input, ByteBuffer.allocate(1));
            if (!inflater.finished() || inflater.getBytesWritten() != out.size()) {
                throw new FormatException("the zlib stream does not have its declared size");
            }
        } catch (DataFormatException e) {
            throw new FormatException("the zlib stream is damaged: " + e.getMessage());
        }
    }

    private static void fill(Inflater inflater, Iterator<ByteBuffer> input, ByteBuffer output)
            throws DataFormatException {
        while (output.hasRemaining() && !inflater.finished() && !inflater.needsDictionary()) {
            if (inflater.inflate(output) == 0 && inflater.needsInput()) {
                if (!input.hasNext()) {
                    return;
                }
                inflater.setInput(input.next());
            }
        }
    }
}
