package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.io.FormatException;
import org.jspecify.annotations.Nullable;

/** What a trace's metadata says, in either version. */
public final class Metadata {
    private static final int MAX_SIZE = 256 << 20;
    // A reader of the metadata fills these.
    final Map<String, Object> environment = new HashMap<>();
    final Map<Long, StreamClass> streams = new HashMap<>();
    ByteOrder order = ByteOrder.LITTLE_ENDIAN;

    @Nullable
    StructClass packetHeader;

    /** The chunks of a rotated trace share its UUID. One with none has its path. */
    String identity;

    private Metadata(Path file) {
        identity = file.toString();
    }

    static Metadata read(Path file) throws IOException {
        byte[] bytes = FileSource.readAll(file, MAX_SIZE);
        try {
            String text = new String(MetadataPackets.unwrap(bytes), StandardCharsets.UTF_8);
            Metadata metadata = new Metadata(file);
            if (text.indexOf(JsonMetadata.SEPARATOR) >= 0 && text.indexOf(JsonMetadata.SEPARATOR) < text.indexOf('{')) {
                JsonMetadata.read(text, metadata);
            } else {
                TsdlMetadata.read(text, metadata);
            }
            return metadata;
        } catch (IOException e) {
            throw FileSource.failure(file, e);
        }
    }

    /** What an id stands for where none is stated. */
    static long onlyKey(Map<Long, ?> byId) {
        return byId.size() == 1 ? byId.keySet().iterator().next() : 0;
    }

    void add(long id, StreamClass stream) throws FormatException {
        if (streams.put(id, stream) != null) {
            throw new FormatException("two streams have the id " + id);
        }
    }

    StreamClass stream(long id) throws FormatException {
        StreamClass stream = streams.get(id);
        if (stream == null) {
            throw new FormatException("the metadata has no stream with the id " + Long.toUnsignedString(id));
        }
        return stream;
    }

    /** A {@code String} or a {@code Long}; null if the environment has no such entry. */
    public @Nullable Object environment(String name) {
        return environment.get(name);
    }

    /** LTTng lists in them only the events that were enabled. */
    public Collection<StreamClass> streams() {
        return streams.values();
    }

    List<EventClass> eventClasses() {
        List<EventClass> classes = new ArrayList<>();
        streams.values().forEach(stream -> classes.addAll(stream.events().values()));
        return classes;
    }

    /** The same for all chunks of one trace. */
    public String identity() {
        return identity;
    }
}
