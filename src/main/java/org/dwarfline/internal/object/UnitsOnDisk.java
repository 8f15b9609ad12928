package org.dwarfline.internal.object;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.ByteWriter;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.io.Memory;
import org.dwarfline.internal.io.Storage;
import org.jspecify.annotations.Nullable;

/**
 * A large .debug_info that stays in its file, to be read a unit at a time. It is most of the DWARF, and few jobs need
 * all of it. Safe for any number of threads.
 */
public final class UnitsOnDisk implements AutoCloseable {
    /** A smaller section is read sooner whole, and then needs no descriptor. */
    private static final long MIN_SECTION_SIZE = 8 << 20;

    /** Room for a unit's header and root entry. */
    private static final int HEAD_SIZE = 1024;

    /** Sections of many small units would save too little. */
    private static final int MIN_SAVING = 4;

    private static final int BUFFER_SIZE = 1 << 17;
    private static final int WIDE_LENGTH_SIZE = 12;

    private final ObjectFile file;
    private final Section section;
    private final Closeable hold;
    private final LongList bounds = LongList.of(0);

    /**
     * Time stamps prove nothing, so these and the build id show that the file is the same. They are of each unit's head,
     * since tools such as dwz keep the id; or of the whole unit, if there is no id.
     */
    private final LongList checksums = new LongList();

    private ByteWriter heads = new ByteWriter();

    private UnitsOnDisk(ObjectFile file, Section section, Closeable hold) {
        this.file = file;
        this.section = section;
        this.hold = hold;
    }

    /** Null if the section has to be read whole: it is small, compressed, relocated or damaged, or is in an image. */
    public static @Nullable UnitsOnDisk survey(ObjectFile file) throws IOException {
        Section section = file.section(DebugSection.INFO.elfName());
        if (section == null || section.size() < MIN_SECTION_SIZE || section.isCompressed() || !file.isLinked()) {
            return null;
        }
        for (Section other : file.sections()) {
            if (DebugSection.INFO.isNamed(other.name(), "") && other.index() != section.index()) {
                return null;
            }
        }
        ObjectFile.requireInside(file.source(), section.name(), section.offset(), section.size());
        Closeable hold = file.source().hold();
        UnitsOnDisk units = hold == null ? null : new UnitsOnDisk(file, section, hold);
        boolean isWorthwhile = false;
        try {
            isWorthwhile = units != null && units.readHeads();
            return isWorthwhile ? units : null;
        } finally {
            if (units != null && !isWorthwhile) {
                units.close();
            }
        }
    }

    private boolean readHeads() throws IOException {
        ByteBuffer head = ByteBuffer.allocate(HEAD_SIZE).order(file.order());
        for (long offset = 0; offset < section.size(); offset = start(count())) {
            long left = section.size() - offset;
            if (left < WIDE_LENGTH_SIZE || heads.size() > (MIN_SECTION_SIZE + offset) / MIN_SAVING) {
                return false;
            }
            file.source().read(section.offset() + offset, head.clear().limit((int) Math.min(HEAD_SIZE, left)));
            boolean isWide = head.getInt(0) == -1;
            int lengthSize = isWide ? WIDE_LENGTH_SIZE : Integer.BYTES;
            long length = isWide ? head.getLong(Integer.BYTES) : Integer.toUnsignedLong(head.getInt(0));
            if (length == 0 || !Unsigned.fits(lengthSize, length, left)) {
                return false;
            }
            int kept = (int) Math.min(HEAD_SIZE, lengthSize + length);
            bounds.add(offset + lengthSize + length);
            checksums.add(checksum(List.of(head.slice(0, kept))));
            if (isWide) {
                head.putLong(Integer.BYTES, kept - lengthSize);
            } else {
                head.putInt(0, kept - lengthSize);
            }
            heads.bytes(Arrays.copyOf(head.array(), kept));
        }
        if (file.buildId() == null) {
            checksumWholeUnits();
        }
        return true;
    }

    private void checksumWholeUnits() throws IOException {
        AtomicInteger next = new AtomicInteger();
        Parallel.forEach(Parallel.width(), _ -> {
            ByteBuffer buffer = ByteBuffer.allocate(BUFFER_SIZE);
            for (int unit = next.getAndIncrement(); unit < count(); unit = next.getAndIncrement()) {
                ByteSource bytes = file.source().slice(section.offset() + start(unit), start(unit + 1) - start(unit));
                checksums.set(unit, bytes.crc(buffer));
            }
        });
    }

    private static long checksum(List<ByteBuffer> parts) {
        CRC32 crc = new CRC32();
        parts.forEach(crc::update);
        return crc.getValue();
    }

    /** A section of the same units, each cut short after its first entries. Call it once. */
    Storage takeHeads(Memory memory) throws IOException {
        Storage storage = memory.allocate(heads.size());
        storage.put(0, heads.toArray());
        heads = new ByteWriter();
        return storage;
    }

    public int count() {
        return checksums.size();
    }

    /** Where a unit starts in the whole section, which is where the one before it ends. */
    public long start(int unit) {
        return bounds.get(unit);
    }

    /** Fills the storage, which has the unit's size. */
    public void read(int unit, Storage target) throws IOException {
        target.fillFrom(file.source(), section.offset() + start(unit));
        long checked = file.buildId() == null ? target.size() : Math.min(HEAD_SIZE, target.size());
        // The build id comes early in a file, so it is overwritten before any unit is.
        if (!file.keepsBuildId() || checksum(target.views(0, checked)) != checksums.get(unit)) {
            throw FileSource.changed();
        }
    }

    /** The whole section, which the caller owns. */
    public Storage readAll(Memory memory) throws IOException {
        Storage whole = memory.allocate(section.size());
        try {
            Parallel.forEach(count(), unit -> read(unit, whole.slice(start(unit), start(unit + 1) - start(unit))));
            return whole;
        } catch (IOException | RuntimeException | Error e) {
            whole.close();
            throw e;
        }
    }

    @Override
    public void close() {
        try {
            hold.close();
        } catch (IOException _) {
            // Nothing was written, so nothing is lost.
        }
    }
}
