package org.dwarfline.internal.locate;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.ModuleImage;
import org.dwarfline.internal.object.ObjectFile;
import org.dwarfline.model.Account.Part;
import org.dwarfline.model.DownloadListener;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.jspecify.annotations.Nullable;

/** Gets debug files from debuginfod servers, through the cache that elfutils' own client uses. */
public final class Debuginfod {
    private static final long DEFAULT_MISS_SECONDS = 600;
    private static final long DEFAULT_RETRIES = 2;

    /** What a server has of a build. */
    private enum Artifact {
        DEBUGINFO,
        EXECUTABLE;

        /** In a URL, and in the cache. */
        String fileName() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Each server's URL, and whether its files need a signature. */
    private final Map<String, Boolean> servers = new LinkedHashMap<>();

    private final Map<String, String> environment;
    private final DownloadListener listener;
    private final PacedRequests requests = new PacedRequests();

    /** A word such as {@code ima:enforcing} sets the policy for the servers after it. An unknown policy is skipped. */
    public Debuginfod(List<String> words, Map<String, String> environment, DownloadListener listener) {
        boolean isEnforcing = false;
        for (String word : words) {
            if (word.startsWith("ima:")) {
                isEnforcing = word.equals("ima:enforcing") || (isEnforcing && !word.equals("ima:ignore"));
            } else {
                String url = (word.contains("://") ? "" : "http://") + word + (word.endsWith("/") ? "" : "/");
                servers.putIfAbsent(url, isEnforcing);
            }
        }
        this.environment = environment;
        this.listener = listener;
    }

    /** The words of {@code DEBUGINFOD_URLS}. */
    public static List<String> serversIn(Map<String, String> environment) {
        String urls = environment.getOrDefault("DEBUGINFOD_URLS", "").strip();
        return urls.isEmpty() ? List.of() : List.of(urls.split("\\s+"));
    }

    /** The cached program or library of a build, with the code and call-frame tables that its debug file lacks. */
    public Path executable(String id) throws MissException {
        SearchLog trail = new SearchLog(null);
        Path found = fetch(id, Artifact.EXECUTABLE, Part.SYMBOLS, trail, (file, path) -> {
            Links.requireBuildId(file, id);
            return path;
        });
        if (found == null) {
            throw new MissException(
                    Miss.Reason.NO_BINARY,
                    trail.miss("no server gave the binary").detail());
        }
        return found;
    }

    /** What the debug file of a build gives; null if it cannot be had. */
    <T> @Nullable T fetch(String id, Part part, SearchLog trail, SearchLog.Use<T> use) {
        return fetch(id, Artifact.DEBUGINFO, part, trail, use);
    }

    /** {@code id} is hexadecimal, so it cannot lead outside the cache. */
    private <T> @Nullable T fetch(String id, Artifact artifact, Part part, SearchLog trail, SearchLog.Use<T> use) {
        Path cached = cache().resolve(id).resolve(artifact.fileName());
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
        boolean isUnknownToAll = !servers.isEmpty();
        for (Map.Entry<String, Boolean> server : servers.entrySet()) {
            Download download =
                    new Download(server.getKey() + "buildid/" + id + "/" + artifact.fileName(), environment, listener);
            try {
                if (server.getValue()) {
                    throw new IOException(
                            "it was not asked: ima:enforcing wants its files' signatures checked, which dwarfline cannot do");
                }
                requests.make(download.shownUrl(), () -> store(download, id, artifact, cached, trail));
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

    /** Only a whole file with the right build id ever has the cached name, and a failure leaves not even its folder. */
    private void store(Download download, String id, Artifact artifact, Path cached, SearchLog trail)
            throws IOException {
        Path partial;
        try {
            partial = Files.createTempFile(Files.createDirectories(cache()), "download.", null);
        } catch (IOException e) {
            throw new IOException("cannot write in the cache " + cache() + "; set DEBUGINFOD_CACHE_PATH", e);
        }
        try {
            download.to(partial, Download.setting(environment, "DEBUGINFOD_RETRY_LIMIT", DEFAULT_RETRIES));
            trail.open(partial, (file, path) -> {
                Links.requireBuildId(file, id);
                requireContents(file, artifact);
                return path;
            });
            Files.createDirectories(cached.resolveSibling(""));
            Files.move(partial, cached, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private static void requireContents(ObjectFile file, Artifact artifact) throws IOException {
        if (artifact == Artifact.EXECUTABLE) {
            if (!ModuleImage.hasCode(file)) {
                throw new IOException("it has no code");
            }
        } else if (!file.has(DebugSection.INFO) && !file.has(DebugSection.LINE) && !file.has(DebugSection.STR)) {
            throw new IOException("it has no DWARF");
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
            Files.createDirectories(cached.resolveSibling(""));
            // Not by writing, which would empty a file that another process has just stored.
            if (!cached.toFile().createNewFile() && Files.size(cached) == 0) {
                Files.setLastModifiedTime(cached, FileTime.from(Instant.now()));
            }
        } catch (IOException e) {
            // The servers will just be asked again.
        }
    }
}
