package org.dwarfline.internal.format.ctf;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.dwarfline.internal.io.FileSource;

/** One trace or chunk. Its metadata stays in memory only while it is in use, since there may be one for each process. */
final class TraceFolder {
    static final String METADATA = "metadata";

    final String identity;

    private final Path folder;
    private WeakReference<Metadata> metadata;

    TraceFolder(Path folder) throws IOException {
        this.folder = folder;
        Metadata first = Metadata.read(folder.resolve(METADATA));
        identity = first.identity();
        metadata = new WeakReference<>(first);
    }

    /** The folders that have metadata, in or below one. What cannot be listed is reported and passed over. */
    static List<Path> below(Path top, TraceListener listener) throws IOException {
        List<Path> traces = new ArrayList<>();
        Files.walkFileTree(top, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                if (Files.isRegularFile(folder.resolve(METADATA))) {
                    traces.add(folder);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
                if (file.equals(top)) {
                    throw FileSource.failure(file, e);
                }
                if (!(e instanceof FileSystemLoopException)) {
                    listener.damaged(String.valueOf(FileSource.failure(file, e).getMessage()));
                }
                return FileVisitResult.CONTINUE;
            }
        });
        if (traces.isEmpty()) {
            throw new IOException(top + ": no CTF trace: give a folder that has a file named metadata in or below it");
        }
        return traces;
    }

    Metadata metadata() throws IOException {
        Metadata known = metadata.get();
        if (known == null) {
            known = Metadata.read(folder.resolve(METADATA));
            metadata = new WeakReference<>(known);
        }
        return known;
    }

    List<StreamFile> streamFiles() throws IOException {
        List<StreamFile> files = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path path : entries) {
                String name = String.valueOf(path.getFileName());
                if (!name.equals(METADATA) && !name.startsWith(".") && Files.isRegularFile(path)) {
                    files.add(StreamFile.of(this, path, Files.size(path)));
                }
            }
        }
        return files;
    }
}
