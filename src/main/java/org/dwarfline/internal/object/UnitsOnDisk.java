package org.dwarfline.internal.object;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import org.apache.commons.lang3.function.FailableIntConsumer;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.ByteWriter;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.io.InflatedSource;
import org.dwarfline.internal.io.Memory;
import org.dwarfline.internal.io.Storage;
import org.dwarfline.internal.io.ZstdInflation;
import org.jspecify.annotations.Nullable;

/**
 * A large .debug_info that stays in its file, plain or compressed, to be read a unit at a time. It is most of the DWARF,
 * and no job needs all of it at once. Safe for any number of threads.
 *
 * <p>Each unit is found from the length of the one before, in a survey that keeps its head. A plain section is surveyed
 * at once. A compressed one is surveyed only as far as it has been asked for, since that means inflating it.
 */
public final class UnitsOnDisk implements AutoCloseable {
    /** A smaller section is read sooner whole, and then needs no descriptor. */
    public static final long MIN_SECTION_SIZE = 8 << 20;

    /** Room for a unit's header and root entry. */
    public static final int HEAD_SIZE = 1024;

    /** Room for a unit's header. */
    private static final int HEADER_SIZE = 40;

    /** Plain sections of many small units would save too little. */
    private static final int MIN_SAVING = 4;

    private static final int BUFFER_SIZE = 1 << 17;
    private static final int WIDE_LENGTH_SIZE = 12;

    /**
     * A surveyed unit.
     *
     * @param checksum time stamps prove nothing, so this and the build id show that the file is the same. It is of the
     *     unit's head, since tools such as dwz keep the id; or of the whole unit, if there is no id.
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Extent(long start, long end, byte[] header, long checked, long checksum) {}

    private final ObjectFile file;
    private final ByteSource section;
    private final Closeable hold;
    private final List<Extent> units = Collections.synchronizedList(new ArrayList<>());
    private final ByteBuffer head;
    /** A section of the same units, each cut short after its first entries. */
    private ByteWriter heads = new ByteWriter();

    private volatile long surveyedSize;
    private volatile boolean isSurveyed;

    private UnitsOnDisk(ObjectFile file, ByteSource section, Closeable hold) {
        this.file = file;
        this.section = section;
        this.hold = hold;
        head = ByteBuffer.allocate(HEAD_SIZE).order(file.order());
    }

    /**
     * Null if the section has to be read whole: it is small, relocated or damaged, or is in an image.
     *
     * @param memory asked for only if the section is compressed
     */
    public static @Nullable UnitsOnDisk open(ObjectFile file, Supplier<Memory> memory) throws IOException {
        Section section = soleSection(file);
        Compression stored = section == null ? null : Compression.of(file, section);
        Closeable hold = stored == null || stored.size() < MIN_SECTION_SIZE
                ? null
                : file.source().hold();
        if (section == null || stored == null || hold == null) {
            return null;
        }
        ByteSource packed = stored.packed(file, section);
        ByteSource source = switch (stored.method()) {
            case NONE -> packed;
            case ZLIB -> new InflatedSource(section.name(), memory.get().zlib(packed), stored.size());
            case ZSTD -> new InflatedSource(section.name(), ZstdInflation.startOf(packed), stored.size());
        };
        UnitsOnDisk units = new UnitsOnDisk(file, source, hold);
        boolean isWorthwhile = false;
        try {
            isWorthwhile = units.has(0) && units.startsAsUsual() && (units.isCompressed() || units.savesEnough());
            return isWorthwhile ? units : null;
        } finally {
            if (!isWorthwhile) {
                units.close();
            }
        }
    }

    private static @Nullable Section soleSection(ObjectFile file) {
        List<Section> named = new ArrayList<>();
        for (Section section : file.sections()) {
            if (DebugSection.INFO.isNamed(section.name(), "")) {
                named.add(section);
            }
        }
        return file.isLinked() && named.size() == 1 && named.getFirst().hasBytes() ? named.getFirst() : null;
    }

    /** Other versions, and two-byte addresses, are dealt with in the whole section. */
    private boolean startsAsUsual() throws FormatException {
        ByteReader first = new ByteReader(Arrays.copyOf(header(0), HEADER_SIZE), file.order(), "a unit header", 0);
        int offsetSize = first.u32() == 0xffffffffL ? Long.BYTES : Integer.BYTES;
        first.skip(offsetSize == Long.BYTES ? Long.BYTES : 0);
        int version = first.u16();
        first.skip(version == 5 ? 1 : offsetSize);
        return version >= 2 && version <= 5 && first.u8() >= Integer.BYTES;
    }

    private boolean savesEnough() throws IOException {
        while (heads.size() <= (MIN_SECTION_SIZE + surveyedSize) / MIN_SAVING && !isSurveyed) {
            surveyNext();
        }
        return surveyedSize == size();
    }

    /** It ends at the section's end, or at a length that cannot be right. */
    private synchronized void surveyNext() throws IOException {
        long start = surveyedSize;
        long left = size() - start;
        if (isSurveyed || left < WIDE_LENGTH_SIZE) {
            isSurveyed = true;
            return;
        }
        read(start, head.clear().limit((int) Math.min(HEAD_SIZE, left)));
        boolean isWide = head.getInt(0) == -1;
        int lengthSize = isWide ? WIDE_LENGTH_SIZE : Integer.BYTES;
        long length = isWide ? head.getLong(Integer.BYTES) : Integer.toUnsignedLong(head.getInt(0));
        if (length == 0 || !Unsigned.fits(lengthSize, length, left)) {
            isSurveyed = true;
            return;
        }
        int kept = (int) Math.min(HEAD_SIZE, lengthSize + length);
        byte[] header = Arrays.copyOf(head.array(), Math.min(kept, HEADER_SIZE));
        long end = start + lengthSize + length;
        units.add(new Extent(start, end, header, kept, checksum(List.of(head.slice(0, kept)))));
        if (isWide) {
            head.putLong(Integer.BYTES, kept - lengthSize);
        } else {
            head.putInt(0, kept - lengthSize);
        }
        heads.bytes(Arrays.copyOf(head.array(), kept));
        surveyedSize = end;
    }

    /** A file with no build id can be told from another only by all its bytes. Call it before any unit is read. */
    public void checksumIfUnidentified() throws IOException {
        if (file.buildId() == null) {
            forEachUnit(unit -> {
                ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(BUFFER_SIZE, sizeOf(unit)));
                long checksum = section.slice(start(unit), sizeOf(unit)).crc(buffer);
                units.set(unit, new Extent(start(unit), end(unit), header(unit), sizeOf(unit), checksum));
            });
        }
    }

    private static long checksum(List<ByteBuffer> parts) {
        CRC32 crc = new CRC32();
        for (ByteBuffer part : parts) {
            crc.update(part);
        }
        return crc.getValue();
    }

    /** Whether there is a unit of this number. It surveys that far. */
    public boolean has(int unit) throws IOException {
        while (unit >= count() && !isSurveyed) {
            surveyNext();
        }
        return unit < count();
    }

    /** The number of the unit that holds an offset, or -1. It surveys that far. */
    public int unitAt(long offset) throws IOException {
        while (offset >= surveyedSize && !isSurveyed) {
            surveyNext();
        }
        int low = 0;
        for (int high = count(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (end(middle) <= offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return offset < surveyedSize ? low : -1;
    }

    /** Finishes the survey, and gives the heads as a section; null if they are not all there. The caller owns it. */
    public synchronized @Nullable Storage heads(Memory memory) throws IOException {
        if (unitAt(size() - 1) < 0) {
            return null;
        }
        // The survey needs only the last unit's head, but a stream's checksum is at its end.
        read(size() - 1, ByteBuffer.allocate(1));
        requireSameBuild();
        isSurveyed = true;
        Storage storage = memory.allocate(heads.size());
        storage.put(0, heads.toArray());
        return storage;
    }

    /** Frees the heads, which may then not be asked for. */
    public synchronized void dropHeads() {
        heads = new ByteWriter();
    }

    public boolean isCompressed() {
        return section instanceof InflatedSource;
    }

    /** Whether a unit that has been surveyed can be read in milliseconds. */
    public boolean isSeekable() {
        return !(section instanceof InflatedSource inflated) || inflated.isSeekable();
    }

    public boolean isSurveyed() {
        return isSurveyed;
    }

    /** Of the whole section. */
    public long size() {
        return section.size();
    }

    /** In bytes. */
    public long footprint() {
        return section instanceof InflatedSource inflated ? inflated.footprint() : 0;
    }

    /** Of the units surveyed so far. */
    public int count() {
        return units.size();
    }

    public long start(int unit) {
        return units.get(unit).start();
    }

    public long end(int unit) {
        return units.get(unit).end();
    }

    public long sizeOf(int unit) {
        return end(unit) - start(unit);
    }

    /** The unit's first bytes, which hold its header. They must not be changed. */
    public byte[] header(int unit) {
        return units.get(unit).header();
    }

    /** Fills the storage, which has the unit's size. */
    public void read(int unit, Storage target) throws IOException {
        Extent extent = units.get(unit);
        readAt(extent.start(), target);
        if (checksum(target.views(0, extent.checked())) != extent.checksum()) {
            throw FileSource.changed();
        }
    }

    /** The whole section, which the caller owns. */
    public Storage readAll(Memory memory) throws IOException {
        Storage whole = memory.allocate(size());
        try {
            forEachUnit(unit -> read(unit, whole.slice(start(unit), sizeOf(unit))));
            readAt(surveyedSize, whole.slice(surveyedSize, size() - surveyedSize));
            return whole;
        } catch (IOException | RuntimeException | Error e) {
            whole.close();
            throw e;
        }
    }

    /** A stream is read in order, on one thread. */
    private void forEachUnit(FailableIntConsumer<IOException> reading) throws IOException {
        if (!isCompressed()) {
            Parallel.forEach(count(), reading);
            return;
        }
        for (int unit = 0; has(unit); unit++) {
            reading.accept(unit);
        }
    }

    private void readAt(long offset, Storage target) throws IOException {
        long at = offset;
        for (ByteBuffer view : target.views(0, target.size())) {
            read(at, view);
            at += view.capacity();
        }
        requireSameBuild();
    }

    private void read(long offset, ByteBuffer target) throws IOException {
        try {
            section.read(offset, target);
        } catch (FormatException e) {
            // Another file's bytes do not inflate either.
            requireSameBuild();
            file.source().requireUnchanged();
            throw e;
        }
    }

    /** The build id comes early in a file, so it is overwritten before any unit is. */
    private void requireSameBuild() throws IOException {
        if (!file.keepsBuildId()) {
            throw FileSource.changed();
        }
    }

    @Override
    public void close() {
        try (hold) {
            section.close();
        } catch (IOException _) {
            // Nothing was written, so nothing is lost.
        }
    }
}
