package org.dwarfline.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dwarfline.model.DownloadListener;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** One line of standard error that is rewritten as work goes on, if standard error is a terminal. */
final class Progress implements DownloadListener {
    private static final long INTERVAL_NANOS = 100_000_000;

    private final Console console;
    private @Nullable Boolean onTerminal;
    private boolean isShowing;
    private long lastShown;

    Progress(Console console) {
        this.console = console;
    }

    void show(String message, boolean isLast) {
        show(message, isLast, false);
    }

    private synchronized void show(String message, boolean isLast, boolean evenOffTerminal) {
        if (onTerminal == null) {
            onTerminal = isTerminal();
        }
        long now = System.nanoTime();
        if ((onTerminal || evenOffTerminal) && (!isShowing || isLast || now - lastShown >= INTERVAL_NANOS)) {
            console.err().print("\rdwarfline: " + Text.of(message));
            isShowing = true;
            lastShown = now;
        }
    }

    synchronized void end() {
        if (isShowing) {
            console.err().println();
        }
        isShowing = false;
    }

    @Override
    public void progress(String url, long bytes, long total) {
        String amount = (bytes >> 10) + (total < 0 ? "" : " of " + (total >> 10)) + " KiB";
        show(
                "downloading " + url + ": " + amount,
                bytes == total,
                console.environment().containsKey("DEBUGINFOD_PROGRESS"));
    }

    @Override
    public void ended(String url) {
        end();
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
