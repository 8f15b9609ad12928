package org.dwarfline.internal.object;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/**
 * In 64-bit PowerPC's first ABI a function's symbol points at a descriptor in .opd, whose first word points at the code.
 * A debug file has the symbols, but only the program has the descriptors' bytes.
 */
final class FunctionDescriptors {
    static final long NONE = -1;

    private static final String SECTION = ".opd";
    private static final int RELOCATION_SIZE = 24;

    private final Section section;
    private final ByteReader descriptors;
    /** By offset, for a file that is not linked, where the words are still zeros. */
    private final Map<Long, Long> relocated = new HashMap<>();

    private final boolean isLinked;

    private FunctionDescriptors(ElfFile file, Section section, ByteReader descriptors) {
        this.section = section;
        this.descriptors = descriptors;
        isLinked = file.isLinked();
    }

    /** Null if the file has none. {@code program} is the file itself, or the one that it is the debug file of. */
    static @Nullable FunctionDescriptors of(ElfFile file, ObjectFile program) throws IOException {
        if (file.machine() != ElfMachine.PPC64) {
            return null;
        }
        if (file.sections().isEmpty() && !file.segments().isEmpty()) {
            Section data = new LoadedImage(file).segmentsAsSections().getLast();
            return data.isCode() ? null : new FunctionDescriptors(file, data, file.read(data));
        }
        for (Section section : file.sections()) {
            if (section.name().equals(SECTION)) {
                FunctionDescriptors found = new FunctionDescriptors(file, section, bytesOf(section, file, program));
                if (!file.isLinked()) {
                    found.relocate(file);
                }
                return found;
            }
        }
        return null;
    }

    private static ByteReader bytesOf(Section section, ElfFile file, ObjectFile program) throws IOException {
        Section inProgram = program.section(SECTION);
        if (section.hasBytes() || inProgram != null) {
            return inProgram == null ? file.read(section) : program.read(inProgram);
        }
        LoadedImage image = new LoadedImage(program);
        return image.read(SECTION, section.address(), Unsigned.min(section.size(), image.available(section.address())));
    }

    private void relocate(ElfFile file) throws IOException {
        Section table = file.section(".rela" + SECTION);
        if (table == null) {
            return;
        }
        ElfSymbolCursor target = new ElfSymbolCursor(file, file.linkOf(table));
        for (ByteReader entries = file.read(table); entries.remaining() >= RELOCATION_SIZE; ) {
            long offset = entries.unsigned(8);
            target.read(entries.unsigned(8) >>> 32);
            long addend = entries.unsigned(8);
            Section code = target.section;
            if (code != null && code.isCode()) {
                relocated.put(offset, code.address() + target.value + addend);
            }
        }
    }

    boolean areIn(Section other) {
        return other.index() == section.index();
    }

    /** Where the code of the descriptor at this address starts, or {@link #NONE}. */
    long entryPoint(long address) throws FormatException {
        long offset = address - section.address();
        if (!isLinked) {
            return relocated.getOrDefault(offset, NONE);
        }
        if (!Unsigned.fits(offset, Long.BYTES, descriptors.size())) {
            return NONE;
        }
        descriptors.seek(offset);
        return descriptors.unsigned(Long.BYTES);
    }
}
