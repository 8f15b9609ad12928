package org.dwarfline.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dwarfline.model.DownloadListener;
import org.dwarfline.model.Text;

/** Shows downloads on standard error, if that is a terminal or DEBUGINFOD_PROGRESS is set. */
final class DownloadProgress implements DownloadListener {
    private static final long INTERVAL_NANOS = 100_000_000;

    private final Console console;
    private boolean started;
    private boolean wanted;
    private long lastShown;

    DownloadProgress(Console console) {
        this.console = console;
    }

    @Override
    public void progress(String url, long bytes, long total) {
        long now = System.nanoTime();
        if (!started) {
            wanted = console.environment().containsKey("DEBUGINFOD_PROGRESS") || isTerminal();
        }
        if (wanted && (!started || bytes == total || now - lastShown >= INTERVAL_NANOS)) {
            console.err()
                    .print("\rdwarfline: downloading " + Text.of(url) + ": " + (bytes >> 10)
                            + (total < 0 ? "" : " of " + (total >> 10)) + " KiB");
            lastShown = now;
        }
        started = true;
    }

    @Override
    public void ended(String url) {
        if (started && wanted) {
            console.err().println();
        }
        started = false;
    }

    /** {@code System.console} looks only at standard input and output, which a symbolizer usually has redirected. */
    private static boolean isTerminal() {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException e) {
            return false;
        }
    }
}
