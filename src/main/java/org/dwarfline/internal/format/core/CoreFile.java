package org.dwarfline.internal.format.core;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.ProgramHeaders;
import org.dwarfline.internal.object.Segment;
import org.dwarfline.internal.unwind.Machine;

/**
 * A core dump whose headers and notes have been read. Its memory stays in the file, which must stay open.
 *
 * @param problems what is wrong with it, a line each
 */
public record CoreFile(
        String architecture, Machine machine, CoreNotes notes, CoreMemory memory, List<String> problems) {
    public static CoreFile read(ByteSource file) throws IOException {
        if (!ProgramHeaders.isCore(file)) {
            throw new FormatException(refusal(file));
        }
        ProgramHeaders headers = ProgramHeaders.of(file);
        Machine machine = Machine.of(headers.architecture());
        if (machine == null) {
            throw new FormatException(
                    "it is a core dump of " + headers.architecture() + ", and only x86_64 and aarch64 are supported");
        }
        long wholeSize = 0;
        for (ProgramHeaders.Header header : headers.headers()) {
            Segment segment = header.segment();
            wholeSize = Unsigned.max(wholeSize, segment.fileSize() == 0 ? 0 : segment.offset() + segment.fileSize());
        }
        CoreNotes notes = readNotes(file, headers);
        List<String> problems = new ArrayList<>();
        if (Unsigned.less(file.size(), wholeSize)) {
            problems.add("it is cut short, at " + file.size() + " of " + Long.toUnsignedString(wholeSize) + " bytes");
        } else if (!notes.isWhole()) {
            problems.add("its notes are damaged, so threads or modules may be missing");
        }
        if (notes.threads().isEmpty()) {
            throw new FormatException(
                    "it holds no thread's registers" + (problems.isEmpty() ? "" : ": " + problems.getFirst()));
        }
        CoreMemory memory = new CoreMemory(file, headers.ofType(ProgramHeaders.LOAD));
        return new CoreFile(headers.architecture(), machine, notes, memory, problems);
    }

    private static CoreNotes readNotes(ByteSource file, ProgramHeaders headers) throws IOException {
        CoreNotes notes = new CoreNotes();
        long done = 0;
        for (Segment segment : headers.ofType(ProgramHeaders.NOTE)) {
            // Segments that overlap would have the same notes read again and again.
            if (segment.offset() >= done && segment.offset() < file.size()) {
                long size = Unsigned.min(segment.fileSize(), file.size() - segment.offset());
                notes.read(file.slice(segment.offset(), size));
                done = segment.offset() + size;
            }
        }
        return notes;
    }

    private static String refusal(ByteSource file) throws IOException {
        if (file.size() == 0) {
            return "the file is empty";
        }
        String start = ProgramHeaders.read(file, "the first bytes", 0, Math.min(4, file.size()))
                .hex(Math.min(4, file.size()));
        return switch (start) {
            case "28b52ffd", "04224d18", "fd377a58", "1f8b0800", "1f8b0808" ->
                "it is compressed; unpack it first, as 'coredumpctl dump' does";
            case "7f454c46" -> "it is an ELF file, but not a core dump";
            case "4d444d50" -> "it is a minidump, and only ELF core dumps are supported";
            default -> "it is not an ELF core dump";
        };
    }
}
