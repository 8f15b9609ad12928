package org.dwarfline.internal.object;

import java.io.IOException;
import java.nio.ByteOrder;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;

/**
 * How a section is stored.
 *
 * @param headerSize the bytes before the compressed stream
 * @param size the section's size once inflated
 */
record Compression(Method method, long headerSize, long size) {
    enum Method {
        NONE,
        ZLIB,
        ZSTD
    }

    private static final int ELFCOMPRESS_ZLIB = 1;
    private static final int ELFCOMPRESS_ZSTD = 2;
    private static final int GNU_HEADER_SIZE = 12;
    /** The most that zlib can do, and far more than zstd does to real DWARF. */
    private static final int BEST_RATIO = 1032;

    private static final long ALWAYS_PLAUSIBLE = 16 << 20;

    static Compression of(ObjectFile file, Section section) throws IOException {
        ObjectFile.requireInside(file.source(), section.name(), section.offset(), section.size());
        Compression stated = section.isCompressed()
                ? readElfHeader(file, section)
                : section.name().startsWith(".zdebug_")
                        ? readGnuHeader(file, section)
                        : new Compression(Method.NONE, 0, section.size());
        if (Unsigned.less(Math.max(ALWAYS_PLAUSIBLE, section.size() * BEST_RATIO), stated.size)) {
            throw new FormatException(section.name() + " claims to inflate from " + section.size() + " to "
                    + Long.toUnsignedString(stated.size) + " bytes, past the limit of " + BEST_RATIO + " times");
        }
        return stated;
    }

    /** The section's compressed stream. */
    ByteSource packed(ObjectFile file, Section section) {
        return file.source().slice(section.offset() + headerSize, section.size() - headerSize);
    }

    private static Compression readElfHeader(ObjectFile file, Section section) throws IOException {
        int word = file.addressSize();
        ByteReader header = file.read(section.name(), section.offset(), Math.min(3L * word, section.size()));
        long method = header.u32();
        header.seek(word);
        long size = header.unsigned(word);
        header.skip(word);
        if (method != ELFCOMPRESS_ZLIB && method != ELFCOMPRESS_ZSTD) {
            throw new FormatException(section.name() + " is compressed by the unknown method " + method);
        }
        return new Compression(method == ELFCOMPRESS_ZLIB ? Method.ZLIB : Method.ZSTD, 3L * word, size);
    }

    private static Compression readGnuHeader(ObjectFile file, Section section) throws IOException {
        long size = Math.min(GNU_HEADER_SIZE, section.size());
        ByteReader header =
                ObjectFile.read(file.source(), ByteOrder.BIG_ENDIAN, section.name(), section.offset(), size);
        if (!header.paddedName(4).equals("ZLIB")) {
            throw new FormatException(section.name() + " does not start with \"ZLIB\"");
        }
        return new Compression(Method.ZLIB, GNU_HEADER_SIZE, header.unsigned(8));
    }
}
