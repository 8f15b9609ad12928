package org.dwarfline.process;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.io.VdsoImage;
import org.dwarfline.internal.object.Formats;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Miss;
import org.jspecify.annotations.Nullable;

/** Reads a process's modules through its folder in /proc. */
final class LiveProcess {
    /** A process's start is known only to the second, and is counted from a boot time that is rounded too. */
    private static final long START_SLACK_SECONDS = 2;

    private final Symbolizer symbolizer;
    private final Path folder;
    private final Path root;

    private LiveProcess(Symbolizer symbolizer, Path folder) {
        this.symbolizer = symbolizer;
        this.folder = folder;
        root = folder.resolve("root");
    }

    /**
     * What the process has mapped now. Later ones take the place of earlier ones.
     *
     * @param files those of the last call, which are used again and brought up to date
     */
    static List<Mapping> mappings(Symbolizer symbolizer, long pid, Map<MapsEntry, Mapping> files) throws IOException {
        LiveProcess process = new LiveProcess(symbolizer, Path.of("/proc/" + pid));
        List<MapsEntry> entries = process.entries();
        // A main thread that has ended shows no memory, though the other threads go on.
        String[] threads =
                entries.isEmpty() ? process.folder.resolve("task").toFile().list() : null;
        for (int i = 0; threads != null && i < threads.length && entries.isEmpty(); i++) {
            process = new LiveProcess(symbolizer, Path.of("/proc/" + threads[i]));
            entries = process.entries();
        }
        if (entries.isEmpty()) {
            throw new IOException("process " + pid + " has no memory: it has ended, or is the kernel's");
        }
        return process.mappings(entries, pid, files);
    }

    private List<Mapping> mappings(List<MapsEntry> entries, long pid, Map<MapsEntry, Mapping> files)
            throws IOException {
        files.keySet().retainAll(new HashSet<>(entries));
        List<Mapping> mappings = new ArrayList<>();
        for (MapsEntry entry : entries) {
            if (!entry.path().isEmpty()) {
                mappings.add(files.computeIfAbsent(
                        entry, _ -> Mapping.ofFileOffset(module(entry), entry.range(), entry.offset())));
            }
        }
        for (Mapping function : generatedCode(pid)) {
            // The file may list code that is gone, where a library is now.
            long start = function.range().start();
            if (entries.stream()
                    .noneMatch(entry -> hasImage(entry) && entry.range().contains(start))) {
                mappings.add(function);
            }
        }
        return mappings;
    }

    /** A compiler that keeps code from being writable maps it from a nameless file. */
    private static boolean hasImage(MapsEntry entry) {
        return entry.isFile()
                && !entry.path().startsWith("/memfd:")
                && !entry.path().startsWith("/dev/");
    }

    private String read(String name) throws IOException {
        try {
            return new String(Files.readAllBytes(folder.resolve(name)), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw FileSource.failure(folder.resolve(name), e);
        }
    }

    private List<MapsEntry> entries() throws IOException {
        return MapsEntry.parseAll(read("maps")).stream()
                .filter(MapsEntry::isExecutable)
                .toList();
    }

    private NativeModule module(MapsEntry entry) {
        try {
            if (entry.path().equals(MapsEntry.VDSO)) {
                return NativeModule.of(symbolizer.open(MapsEntry.VDSO, VdsoImage.read(folder, entry.range())));
            }
            return entry.isFile() ? fileModule(entry) : entry.module(symbolizer);
        } catch (IOException | InvalidPathException e) {
            return NativeModule.missing(entry.path(), new Miss(Miss.Reason.NO_BINARY, String.valueOf(e.getMessage())));
        }
    }

    private NativeModule fileModule(MapsEntry entry) throws IOException {
        Path inside = Path.of(root + entry.path());
        Path mapped = folder.resolve(
                "map_files/%x-%x".formatted(entry.range().start(), entry.range().end()));
        Path exe = folder.resolve("exe");
        // Only a privileged process may follow map_files.
        Path file = Files.isReadable(mapped)
                ? mapped
                : hasInode(exe, entry) && Files.readSymbolicLink(exe).toString().startsWith(entry.path())
                        ? exe
                        : entry.isDeleted() ? null : inside;
        if (file == null) {
            return entry.module(symbolizer);
        }
        String buildId = buildIdOf(file);
        if (isSameFile(file, inside)) {
            // Through this machine's own root, a file stays in reach when the process has gone.
            Path fileSystem = isSameFile(file, Path.of(entry.path())) ? Path.of("/") : root;
            return NativeModule.of(symbolizer, new BinaryId(entry.path(), buildId, null, fileSystem));
        }
        // The file goes with the process, so it is read now.
        Binary binary = symbolizer.openInRoot(file, root);
        return NativeModule.of(entry.path(), () -> binary);
    }

    private static @Nullable String buildIdOf(Path file) throws IOException {
        try (FileSource source = new FileSource(file)) {
            return Formats.open(source, null).buildId();
        } catch (IOException e) {
            throw FileSource.failure(file, e);
        }
    }

    private static boolean hasInode(Path file, MapsEntry entry) {
        try {
            return Files.getAttribute(file, "unix:ino").equals(entry.inode());
        } catch (IOException e) {
            return false;
        }
    }

    private static boolean isSameFile(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException e) {
            return false;
        }
    }

    /** From the perf map of the number that the process knows itself by, unless an earlier process left it. */
    private List<Mapping> generatedCode(long pid) throws IOException {
        Matcher ownPid = Pattern.compile("(?m)^NStgid:.*\\b(\\d+)$").matcher(read("status"));
        Path file = root.resolve("tmp/perf-" + (ownPid.find() ? ownPid.group(1) : pid) + ".map");
        Instant start = ProcessHandle.of(pid)
                .flatMap(process -> process.info().startInstant())
                .orElse(Instant.EPOCH);
        try {
            boolean isStale =
                    Files.getLastModifiedTime(file).toInstant().isBefore(start.minusSeconds(START_SLACK_SECONDS));
            return isStale ? List.of() : PerfMap.read(file);
        } catch (IOException e) {
            // Most processes have none, and the modules are worth having without it.
            return List.of();
        }
    }
}
