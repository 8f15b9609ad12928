package org.dwarfline.internal.locate;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.model.Account.Part;
import org.dwarfline.model.DownloadListener;
import org.jspecify.annotations.Nullable;

/** Gets debug files from debuginfod servers, through the cache that elfutils' own client uses. */
public final class Debuginfod {
    private static final long DEFAULT_MISS_SECONDS = 600;
    private static final long DEFAULT_RETRIES = 2;

    private final List<String> servers;
    private final Map<String, String> environment;
    private final DownloadListener listener;

    public Debuginfod(List<String> servers, Map<String, String> environment, DownloadListener listener) {
        this.servers = servers;
        this.environment = environment;
        this.listener = listener;
    }

    /** The servers of {@code DEBUGINFOD_URLS}. */
    public static List<String> serversIn(Map<String, String> environment) {
        String urls = environment.getOrDefault("DEBUGINFOD_URLS", "").strip();
        return urls.isEmpty() ? List.of() : List.of(urls.split("\\s+"));
    }

    /** {@code id} is hexadecimal, so it cannot lead outside the cache. */
    <T> @Nullable T fetch(String id, Part part, SearchLog trail, SearchLog.Use<T> use) {
        Path cached = cache().resolve(id).resolve("debuginfo");
        if (isRecentMiss(cached)) {
            trail.refuse(
                    part,
                    cached.toString(),
                    new IOException("it notes that no server had this file a short while ago"));
            return null;
        }
        T found = cached.toFile().length() == 0 ? null : trail.first(part, () -> List.of(cached), use);
        if (found != null) {
            return found;
        }
        boolean isUnknownToAll = true;
        for (String server : servers) {
            Download download = new Download(server, id, environment, listener);
            try {
                store(download, id, cached, trail);
                trail.accept(part, download.shownUrl());
                return trail.first(part, () -> List.of(cached), use);
            } catch (IOException e) {
                trail.refuse(part, download.shownUrl(), e);
                isUnknownToAll &= e instanceof Download.NotOnServer;
            }
        }
        if (isUnknownToAll) {
            noteMiss(cached);
        }
        return null;
    }

    /** Only a whole file with the right build id ever has the cached name. */
    private void store(Download download, String id, Path cached, SearchLog trail) throws IOException {
        Path partial;
        try {
            partial = Files.createTempFile(Files.createDirectories(cached.resolveSibling("")), "debuginfo.", null);
        } catch (IOException e) {
            throw new IOException("cannot write in the cache " + cache() + "; set DEBUGINFOD_CACHE_PATH", e);
        }
        try {
            download.to(partial, Download.setting(environment, "DEBUGINFOD_RETRY_LIMIT", DEFAULT_RETRIES));
            trail.open(partial, (file, path) -> {
                Links.requireBuildId(file, id);
                if (!file.has(DebugSection.INFO) && !file.has(DebugSection.LINE) && !file.has(DebugSection.STR)) {
                    throw new IOException("it has no DWARF");
                }
                return path;
            });
            Files.move(partial, cached, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private Path cache() {
        String chosen = environment.getOrDefault("DEBUGINFOD_CACHE_PATH", "");
        String caches = environment.getOrDefault("XDG_CACHE_HOME", "");
        Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
        Path old = home.resolve(".debuginfod_client_cache");
        if (!chosen.isEmpty()) {
            return Path.of(chosen);
        }
        return Files.isDirectory(old)
                ? old
                : (caches.isEmpty() ? home.resolve(".cache") : Path.of(caches)).resolve("debuginfod_client");
    }

    /** An empty file stands for a file that no server had. */
    private boolean isRecentMiss(Path cached) {
        try {
            return Files.size(cached) == 0
                    && Files.getLastModifiedTime(cached)
                            .toInstant()
                            .plusSeconds(missSeconds())
                            .isAfter(Instant.now());
        } catch (IOException e) {
            return false;
        }
    }

    private long missSeconds() throws IOException {
        try {
            return Integer.parseInt(
                    Files.readString(cache().resolve("cache_miss_s")).strip());
        } catch (NoSuchFileException | NumberFormatException e) {
            return DEFAULT_MISS_SECONDS;
        }
    }

    private static void noteMiss(Path cached) {
        try {
            // Not by writing, which would empty a file that another process has just stored.
            if (!cached.toFile().createNewFile() && Files.size(cached) == 0) {
                Files.setLastModifiedTime(cached, FileTime.from(Instant.now()));
            }
        } catch (IOException e) {
            // The servers will just be asked again.
        }
    }
}
