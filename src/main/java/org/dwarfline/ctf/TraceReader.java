package org.dwarfline.ctf;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.stream.Stream;
import org.dwarfline.bytes.FileSource;
import org.jspecify.annotations.Nullable;

/** The events of all traces below some folders, merged by time. It keeps no file open. For one thread at a time. */
public final class TraceReader {
    private static final String METADATA = "metadata";

    /** A stream, and its next event. */
    private record Head(Event event, DataStream stream) implements Comparable<Head> {
        @Override
        public int compareTo(Head other) {
            int byTime = Long.compare(event.time(), other.event.time());
            return byTime != 0 ? byTime : Integer.compare(stream.rank, other.stream.rank);
        }
    }

    private final PriorityQueue<Head> waiting = new PriorityQueue<>();
    /** The earliest, kept out of the queue because it mostly stays the earliest. */
    private @Nullable Head first;

    /** @throws IOException if a folder cannot be listed, or has no trace below it */
    public TraceReader(List<Path> folders, TraceListener listener) throws IOException {
        List<StreamFile> files = new ArrayList<>();
        for (Path folder : folders) {
            for (Path trace : tracesBelow(folder)) {
                try {
                    addFiles(trace, files);
                } catch (IOException e) {
                    listener.damaged(String.valueOf(e.getMessage()));
                }
            }
        }
        files.sort(StreamFile.ORDER);
        for (int i = 0; i < files.size(); ) {
            DataStream stream = new DataStream(i, listener);
            do {
                stream.add(files.get(i++));
            } while (i < files.size() && files.get(i).continues(files.get(i - 1)));
            Event event = stream.next();
            if (event != null) {
                waiting.add(new Head(event, stream));
            }
        }
        first = waiting.poll();
    }

    private static List<Path> tracesBelow(Path folder) throws IOException {
        List<Path> traces;
        try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            traces = paths.filter(path -> Files.isRegularFile(path.resolve(METADATA)))
                    .toList();
        } catch (UncheckedIOException e) {
            IOException cause = Objects.requireNonNull(e.getCause());
            throw FileSource.failure(
                    cause instanceof FileSystemException named ? String.valueOf(named.getFile()) : folder, cause);
        } catch (IOException e) {
            throw FileSource.failure(folder, e);
        }
        if (traces.isEmpty()) {
            throw new IOException(
                    folder + ": no CTF trace: give a folder that has a file named metadata in or below it");
        }
        return traces;
    }

    private static void addFiles(Path trace, List<StreamFile> files) throws IOException {
        Metadata metadata = Metadata.read(trace.resolve(METADATA));
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(trace)) {
            for (Path path : entries) {
                String name = String.valueOf(path.getFileName());
                if (!name.equals(METADATA) && !name.startsWith(".") && Files.isRegularFile(path)) {
                    files.add(StreamFile.of(metadata, path, Files.size(path)));
                }
            }
        }
    }

    /** Null at the end. */
    public @Nullable Event next() {
        Head taken = first;
        if (taken == null) {
            return null;
        }
        Event following = taken.stream().next();
        Head rival = waiting.peek();
        first = following == null ? null : new Head(following, taken.stream());
        if (rival != null && (first == null || rival.compareTo(first) < 0)) {
            if (first != null) {
                waiting.add(first);
            }
            first = waiting.poll();
        }
        return taken.event();
    }
}
