package org.dwarfline.internal.object;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Set;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.io.HeapMemory;
import org.dwarfline.internal.io.Storage;
import org.jspecify.annotations.Nullable;

/**
 * The loaded bytes of a 64-bit ELF program or library, by link-time address: its code and call-frame information, which
 * a debug file or an index lacks. Any number of threads may read it.
 */
public final class ModuleImage implements Closeable {
    private final String name;
    private final Closeable opened;
    private final ByteSource source;
    private final ProgramHeaders headers;
    /** Null if there is only what the loader mapped, which has no section headers. */
    private final @Nullable ObjectFile file;

    private ModuleImage(String name, ByteSource source, @Nullable ObjectFile file) throws IOException {
        this.name = name;
        opened = source;
        // A file that is compressed whole has been unpacked.
        this.source = file == null ? source : file.source();
        this.file = file;
        headers = ProgramHeaders.of(this.source);
    }

    /** Opens a file that a search has found, and checks that it is still of that build. */
    public static ModuleImage open(Path path, @Nullable String buildId) throws IOException {
        ByteSource source = null;
        try {
            source = FileSource.open(path);
            ObjectFile file = Formats.open(source, null);
            if (buildId != null && !buildId.equals(file.buildId())) {
                throw FileSource.changed();
            }
            return new ModuleImage(path.toString(), source, file);
        } catch (IOException e) {
            if (source != null) {
                source.close();
            }
            throw FileSource.failure(path, e);
        }
    }

    /** A whole file in memory, such as the vDSO. */
    public static ModuleImage of(String name, ByteBuffer image) throws IOException {
        ByteSource source = ByteSource.of(image);
        return new ModuleImage(name, source, Formats.open(source, null));
    }

    /** The parts of a file that a process had mapped, by their offsets in the file. */
    public static ModuleImage ofMapped(String name, ByteSource parts) throws IOException {
        return new ModuleImage(name, parts, null);
    }

    /** False for a separate debug file, which keeps the headers of the code and leaves out its bytes. */
    public static boolean hasCode(ObjectFile file) {
        for (Section section : file.sections()) {
            if (section.isCode() && section.hasBytes()) {
                return true;
            }
        }
        return file.sections().isEmpty();
    }

    public ProgramHeaders headers() {
        return headers;
    }

    /** So many bytes from an address on, or fewer if their segment ends first. */
    public byte[] bytesAt(long address, int count) throws IOException {
        ByteSource rest = from(address);
        return ObjectFile.readBytes(rest, name, 0, Unsigned.min(count, rest.size()));
    }

    /** Up to so many bytes that end just before an address, within one segment. */
    public byte[] bytesBefore(long address, int count) throws IOException {
        Segment segment = headers.holding(address - 1);
        int present = segment == null ? 0 : (int) Unsigned.min(count, address - segment.address());
        return bytesAt(address - present, present);
    }

    /** The bytes from an address to the end of its segment; none if nothing is loaded there. */
    public ByteSource from(long address) throws IOException {
        Segment segment = headers.holding(address);
        if (segment == null) {
            return source.slice(0, 0);
        }
        ObjectFile.requireInside(source, "a segment", segment.offset(), segment.fileSize());
        long skipped = address - segment.address();
        return source.slice(segment.offset() + skipped, segment.fileSize() - skipped);
    }

    public @Nullable Section section(String sectionName) {
        return file == null ? null : file.section(sectionName);
    }

    /** Its .debug_frame, inflated; empty if it has none. */
    public byte[] debugFrame() throws IOException {
        if (file == null) {
            return new byte[0];
        }
        try (DebugSections sections = SectionLoader.load(file, Set.of(DebugSection.FRAME), "", new HeapMemory())) {
            Storage bytes = sections.get(DebugSection.FRAME);
            if (bytes.size() > Integer.MAX_VALUE / 2) {
                throw new IOException(".debug_frame exceeds the limit of 1 GiB");
            }
            return bytes.copy(0, (int) bytes.size());
        }
    }

    @Override
    public void close() throws IOException {
        opened.close();
    }

    @Override
    public String toString() {
        return name;
    }
}
