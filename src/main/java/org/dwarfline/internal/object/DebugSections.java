package org.dwarfline.internal.object;

import java.nio.ByteOrder;
import java.util.EnumMap;
import java.util.Map;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.io.Storage;
import org.jspecify.annotations.Nullable;

/** A file's DWARF sections, inflated, in private memory. A section that is absent reads as empty. */
public final class DebugSections implements AutoCloseable {
    /** The limit on one name or path. */
    public static final int MAX_STRING_LENGTH = 1 << 20;

    private static final int MAX_WINDOW_SIZE = 1 << 30;

    private final Map<DebugSection, Storage> sections;
    private final ByteOrder order;

    private @Nullable DebugSections supplement;
    private @Nullable UnitsOnDisk onDisk;

    /** Takes ownership of the sections. */
    public DebugSections(Map<DebugSection, Storage> sections, ByteOrder order) {
        this.sections = sections;
        this.order = order;
    }

    public ByteOrder order() {
        return order;
    }

    /** The sections of the file that dwz moved shared entries and strings to. */
    public @Nullable DebugSections supplement() {
        return supplement;
    }

    /** Takes ownership of them. Call it before any other thread has these sections. */
    public void supplementWith(DebugSections shared) {
        supplement = shared;
    }

    /** If there are any, .debug_info is not among these sections. */
    public @Nullable UnitsOnDisk unitsOnDisk() {
        return onDisk;
    }

    void leaveOnDisk(UnitsOnDisk units) {
        onDisk = units;
    }

    /** The same sections with another .debug_info. The result owns nothing, and is not to be closed. */
    public DebugSections withInfo(Storage info) {
        DebugSections view = new DebugSections(new EnumMap<>(sections), order);
        view.sections.put(DebugSection.INFO, info);
        view.supplement = supplement;
        return view;
    }

    /** Adds a section that something else owns. */
    public void borrow(DebugSection section, Storage storage) {
        sections.put(section, storage.slice(0, storage.size()));
    }

    /** Takes ownership of a section's new bytes, and frees the old. */
    public void replace(DebugSection section, Storage storage) {
        drop(section);
        sections.put(section, storage);
    }

    public void drop(DebugSection section) {
        get(section).close();
        sections.remove(section);
        if (section == DebugSection.INFO && onDisk != null) {
            onDisk.close();
            onDisk = null;
        }
    }

    /** In bytes, with the supplement. */
    public long size() {
        long size = supplement == null ? 0 : supplement.size();
        for (Storage storage : sections.values()) {
            size += storage.size();
        }
        return size;
    }

    public boolean has(DebugSection section) {
        return get(section).size() > 0;
    }

    public Storage get(DebugSection section) {
        return sections.getOrDefault(section, Storage.EMPTY);
    }

    /** A reader over exactly these bytes. */
    public ByteReader window(DebugSection section, long offset, long length) throws FormatException {
        return new ByteReader(copy(section, offset, length), order, section.elfName(), offset);
    }

    public byte[] copy(DebugSection section, long offset, long length) throws FormatException {
        Storage storage = get(section);
        if (!Unsigned.fits(offset, length, storage.size()) || length > MAX_WINDOW_SIZE) {
            throw new FormatException(section.elfName() + " has no record of " + Long.toUnsignedString(length)
                    + " bytes at offset " + Unsigned.hex(offset));
        }
        return storage.copy(offset, (int) length);
    }

    /** A reader over as many of these bytes as the section has. */
    public ByteReader windowUpTo(DebugSection section, long offset, long length) throws FormatException {
        return window(section, offset, Unsigned.min(length, get(section).size() - offset));
    }

    public byte[] string(DebugSection section, long offset) throws FormatException {
        Storage storage = get(section);
        int length = storage.stringLength(offset, MAX_STRING_LENGTH);
        if (length < 0) {
            throw new FormatException(section.elfName() + " has no string at offset " + Unsigned.hex(offset));
        }
        return storage.copy(offset, length);
    }

    /** The string that libdw points at; empty if it has no end or is too long. */
    public byte[] stringAt(long pointer) {
        for (Storage storage : sections.values()) {
            if (storage.holds(pointer)) {
                long offset = pointer - storage.address();
                return storage.copy(offset, Math.max(0, storage.stringLength(offset, MAX_STRING_LENGTH)));
            }
        }
        return supplement == null ? new byte[0] : supplement.stringAt(pointer);
    }

    /** The block that libdw points at. */
    public byte[] blockAt(long pointer, long length) throws FormatException {
        for (Storage storage : sections.values()) {
            long offset = pointer - storage.address();
            if (Unsigned.fits(offset, length, storage.size()) && length <= MAX_WINDOW_SIZE) {
                return storage.copy(offset, (int) length);
            }
        }
        if (supplement != null) {
            return supplement.blockAt(pointer, length);
        }
        throw new FormatException("a block of " + Long.toUnsignedString(length) + " bytes leaves its section");
    }

    @Override
    public void close() {
        drop(DebugSection.INFO);
        sections.values().forEach(Storage::close);
        sections.clear();
        if (supplement != null) {
            supplement.close();
        }
    }
}
