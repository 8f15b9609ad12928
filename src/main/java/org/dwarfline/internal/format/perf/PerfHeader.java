package org.dwarfline.internal.format.perf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.dwarfline.internal.collect.Numbering;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/** What a recording says of itself: a file in sections around its records, and a pipe in records of their own. */
public final class PerfHeader {
    private static final int FILE_HEADER_SIZE = 104;
    private static final int SECTION_SIZE = 16;
    private static final int MAX_SECTION_SIZE = 1 << 26;
    private static final int MAX_IDS = 1 << 22;
    private static final int BUILD_IDS = 2;
    private static final int OS_RELEASE = 4;
    private static final int ARCHITECTURE = 6;
    private static final int EVENT_NAMES = 12;
    private static final int DIRECTORY_FORMAT = 24;
    private static final int BUILD_ID_HAS_SIZE = 1 << 15;
    static final int MAX_BUILD_ID_SIZE = 20;

    private final List<PerfEvent> events = new ArrayList<>();
    private final Numbering ids = new Numbering();
    private final List<PerfEvent> eventOfId = new ArrayList<>();
    /** Modules are opened on another thread while a pipe still adds to it. */
    private final Map<String, Set<String>> buildIds = new ConcurrentHashMap<>();

    private volatile @Nullable String release;
    private @Nullable String architecture;

    long dataStart;
    /** 0 if perf was killed before it could write it. */
    long dataSize;

    public List<PerfEvent> events() {
        return events;
    }

    /** None if perf did not note one, and several if the file was replaced meanwhile. */
    public Set<String> buildIdsOf(String path) {
        return buildIds.getOrDefault(path, Set.of());
    }

    /** As {@code uname -r} gave it. */
    public @Nullable String release() {
        return release;
    }

    /** As {@code uname -m} gave it. */
    public @Nullable String architecture() {
        return architecture;
    }

    @Nullable
    PerfEvent eventWithId(long id) {
        int number = ids.find(id);
        return number < 0 ? null : eventOfId.get(number);
    }

    /** Returns false if the sections after the records, which are written last, are not all there. */
    boolean readFile(ByteSource file, ByteOrder order) throws IOException {
        ByteBuffer header = section(file, order, 0, FILE_HEADER_SIZE);
        long entrySize = header.getLong(16);
        ByteBuffer entries = section(file, order, header.getLong(24), header.getLong(32));
        if (entrySize <= SECTION_SIZE || entrySize > entries.limit()) {
            throw new FormatException("its header describes no event");
        }
        for (int end = (int) entrySize; end <= entries.limit(); end += (int) entrySize) {
            addEvent(
                    entries.slice(end - (int) entrySize, (int) entrySize - SECTION_SIZE)
                            .order(order),
                    section(file, order, entries.getLong(end - SECTION_SIZE), entries.getLong(end - Long.BYTES)));
        }
        dataStart = header.getLong(40);
        dataSize = header.getLong(48);
        if (Unsigned.less(file.size(), dataStart)) {
            throw new FormatException("it ends within its header");
        }
        long features = header.getLong(72);
        if ((features >>> DIRECTORY_FORMAT & 1) != 0) {
            throw new FormatException("it was recorded with --threads, whose folders are not read");
        }
        return dataSize != 0 && readFeatures(file, order, features);
    }

    private boolean readFeatures(ByteSource file, ByteOrder order, long features) throws IOException {
        try {
            ByteBuffer table =
                    section(file, order, dataStart + dataSize, SECTION_SIZE * (long) Long.bitCount(features));
            for (int feature : new int[] {BUILD_IDS, OS_RELEASE, ARCHITECTURE, EVENT_NAMES}) {
                if ((features >>> feature & 1) != 0) {
                    int entry = SECTION_SIZE * Long.bitCount(features & ((1L << feature) - 1));
                    addFeature(feature, section(file, order, table.getLong(entry), table.getLong(entry + Long.BYTES)));
                }
            }
            return true;
        } catch (FormatException _) {
            return false;
        }
    }

    private static ByteBuffer section(ByteSource file, ByteOrder order, long start, long size) throws IOException {
        if (!Unsigned.fits(start, size, file.size()) || size > MAX_SECTION_SIZE) {
            throw new FormatException("its header is cut short or damaged");
        }
        ByteBuffer bytes = ByteBuffer.allocate((int) size);
        file.read(start, bytes);
        return bytes.rewind().order(order);
    }

    void addEvent(ByteBuffer attribute, ByteBuffer itsIds) throws FormatException {
        PerfEvent event = new PerfEvent(attribute);
        events.add(event);
        while (itsIds.remaining() >= Long.BYTES) {
            if (ids.numberOf(itsIds.getLong()) == eventOfId.size()) {
                eventOfId.add(event);
            } else {
                throw new FormatException("two of its events have one id");
            }
        }
        if (eventOfId.size() > MAX_IDS) {
            throw new FormatException("its counters exceed the limit of " + MAX_IDS);
        }
    }

    void addFeature(long feature, ByteBuffer content) {
        if (feature == OS_RELEASE) {
            release = countedString(content);
        } else if (feature == ARCHITECTURE) {
            architecture = countedString(content);
        } else if (feature == EVENT_NAMES) {
            nameEvents(content);
        } else if (feature == BUILD_IDS) {
            while (content.hasRemaining()) {
                content.getInt();
                int flags = content.getChar();
                addBuildId(flags, take(content, content.getChar() - RecordStream.HEADER_SIZE));
            }
        }
    }

    private void nameEvents(ByteBuffer content) {
        int count = content.getInt();
        int attributeSize = content.getInt();
        for (int i = 0; i < Math.min(count, events.size()); i++) {
            take(content, attributeSize);
            int idCount = content.getInt();
            events.get(i).rename(countedString(content));
            take(content, idCount * Long.BYTES);
        }
    }

    void addBuildId(int flags, ByteBuffer body) {
        body.getInt();
        ByteBuffer field = take(body, 24);
        // Older versions pad an id with zeros, and do not say its size.
        int size = (flags & BUILD_ID_HAS_SIZE) != 0
                ? field.get(MAX_BUILD_ID_SIZE)
                : field.getInt(16) != 0 ? MAX_BUILD_ID_SIZE : field.getLong(8) != 0 ? 16 : 8;
        String id = hex(field, size);
        if (id != null) {
            buildIds.computeIfAbsent(string(body), _ -> ConcurrentHashMap.newKeySet())
                    .add(id);
        }
    }

    /** Null if the size is not that of a build id. */
    static @Nullable String hex(ByteBuffer field, int size) {
        if (size <= 0 || size > MAX_BUILD_ID_SIZE) {
            return null;
        }
        byte[] id = new byte[size];
        field.get(id);
        return HexFormat.of().formatHex(id);
    }

    /** The next bytes, which it moves past. */
    static ByteBuffer take(ByteBuffer bytes, int size) {
        ByteBuffer taken = bytes.slice(bytes.position(), size).order(bytes.order());
        bytes.position(bytes.position() + size);
        return taken;
    }

    private static String countedString(ByteBuffer bytes) {
        return string(take(bytes, bytes.getInt()));
    }

    /** What remains, up to the first zero. */
    static String string(ByteBuffer bytes) {
        int length = 0;
        while (length < bytes.remaining() && bytes.get(bytes.position() + length) != 0) {
            length++;
        }
        return new String(bytes.array(), bytes.arrayOffset() + bytes.position(), length, StandardCharsets.UTF_8);
    }
}
