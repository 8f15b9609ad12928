package org.dwarfline.internal.object;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/**
 * What a Go program keeps for its own stack traces, found as its runtime finds it: from {@code runtime.moduledata}.
 * That has no symbol in a stripped file, and the function table has no section in many, so it is known by its shape.
 *
 * @param table the bytes of {@code runtime.pclntab}
 * @param functionData the bytes from {@code go:func.*} on, which hold the inlined calls
 * @param text where the code is, by offset; one piece unless the program is too large for its machine's branches
 */
@SuppressWarnings("ArrayRecordComponent") // It is only handed to GoTable.
record GoModule(byte[] table, byte[] functionData, List<TextPiece> text) {
    record TextPiece(long offset, long address) {}

    static final long GO_1_18 = 0xfffffff0L;
    static final long GO_1_20 = 0xfffffff1L;

    private static final String NAME = "Go's module data";
    private static final Set<String> SECTIONS = Set.of(".go.module", "__go_module", ".noptrdata", "__noptrdata");
    private static final int CHUNK_SIZE = 1 << 18;
    private static final int MAX_CANDIDATES = 16;
    private static final int MAX_TEXT_PIECES = 256;

    // Its words. After the first come six slices, each a pointer, a length and a capacity.
    private static final int HEADER = 0;
    private static final int SLICE_COUNT = 6;
    private static final int FUNCTIONS = 13;
    private static final int TEXT = 22;
    private static final int GO_FUNC_1_18 = 38;
    private static final int GO_FUNC_1_20 = 40;
    private static final int WORD_COUNT = 45;

    /** Null if this is no Go program. */
    static @Nullable GoModule find(ObjectFile file) throws IOException {
        List<Long> candidates = new ArrayList<>();
        boolean isGo = false;
        for (Section section : placesIn(file)) {
            isGo |= SECTIONS.contains(section.name());
            if (Unsigned.fits(section.offset(), section.size(), file.source().size())) {
                addCandidates(file, section, candidates);
            }
        }
        for (long address : candidates) {
            Pointers pointers = new Pointers(file);
            long[] words = pointers.read(NAME, address, WORD_COUNT);
            LoadedImage image = new LoadedImage(file);
            long header = pointers.target(words[HEADER]);
            long magic = image.available(header) < 4
                    ? 0
                    : image.read(NAME, header, 4).u32();
            if (magic == GO_1_18 || magic == GO_1_20) {
                return read(image, pointers, words, magic == GO_1_18 ? GO_FUNC_1_18 : GO_FUNC_1_20);
            }
        }
        if (isGo) {
            throw new FormatException("it is damaged, or is not from Go 1.18 to 1.26");
        }
        return null;
    }

    private static List<Section> placesIn(ObjectFile file) {
        if (file.sections().isEmpty()) {
            return file.segments().isEmpty()
                    ? List.of()
                    : List.of(new LoadedImage(file).segmentsAsSections().getLast());
        }
        Map<String, Section> places = new TreeMap<>();
        for (Section section : file.sections()) {
            boolean isPeData =
                    file.format().equals(ObjectFile.PE) && section.name().equals(".data");
            if (section.hasBytes() && (isPeData || SECTIONS.contains(section.name()))) {
                places.putIfAbsent(section.name(), section);
            }
        }
        return List.copyOf(places.values());
    }

    private static void addCandidates(ObjectFile file, Section section, List<Long> candidates) throws IOException {
        int word = file.addressSize();
        int size = WORD_COUNT * word;
        for (long done = -section.address() & (word - 1); done + size <= section.size(); done += CHUNK_SIZE) {
            ByteReader chunk = file.read(
                    section.name(), section.offset() + done, Math.min(CHUNK_SIZE + size - word, section.size() - done));
            for (int at = 0; at + size <= chunk.size() && candidates.size() < MAX_CANDIDATES; at += word) {
                if (hasItsShape(chunk, at, word)) {
                    candidates.add(section.address() + done + at);
                }
            }
        }
    }

    /** Pointers may be zeros until the file is loaded, so only lengths count. The last table is inside the one before. */
    private static boolean hasItsShape(ByteReader chunk, int at, int word) throws FormatException {
        long previous = 0;
        for (int slice = 0; slice < SLICE_COUNT; slice++) {
            chunk.seek(at + (1 + 3L * slice) * word);
            long pointer = chunk.unsigned(word);
            long length = chunk.unsigned(word);
            if (length <= 0
                    || length != chunk.unsigned(word)
                    || length == pointer
                    || (slice == SLICE_COUNT - 1 && length > previous / 8)) {
                return false;
            }
            previous = length;
        }
        return true;
    }

    private static GoModule read(LoadedImage image, Pointers pointers, long[] words, int goFunc) throws IOException {
        long header = pointers.target(words[HEADER]);
        long size = pointers.target(words[FUNCTIONS]) + words[FUNCTIONS + 1] - header;
        long data = pointers.target(words[goFunc]);
        // The list of the code's pieces follows go:func.*, since Go 1.26 with a word between. It confirms the layout.
        for (int slice = goFunc + 1; slice <= goFunc + 2; slice++) {
            long count = words[slice + 1];
            if (count > 0 && count <= MAX_TEXT_PIECES && count == words[slice + 2]) {
                long[] pieces = pointers.read(NAME, pointers.target(words[slice]), 3 * (int) count);
                List<TextPiece> text = new ArrayList<>();
                for (int i = 0; i < pieces.length; i += 3) {
                    text.add(new TextPiece(pieces[i], pointers.target(pieces[i + 2])));
                }
                if (text.getFirst().equals(new TextPiece(0, pointers.target(words[TEXT])))) {
                    // Nothing states its size, which in real programs is well below the table's.
                    long dataSize = Unsigned.min(image.available(data), 4 * size);
                    return new GoModule(bytesAt(image, header, size), bytesAt(image, data, dataSize), text);
                }
            }
        }
        throw new FormatException("it is damaged, or is from a Go later than 1.26");
    }

    private static byte[] bytesAt(LoadedImage image, long address, long size) throws IOException {
        return ObjectFile.readBytes(
                image.file().source(), GoTable.NAME, image.offsetOf(GoTable.NAME, address, size), size);
    }
}
