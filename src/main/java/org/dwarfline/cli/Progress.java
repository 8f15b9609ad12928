package org.dwarfline.cli;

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
            onTerminal = console.isTerminal(2);
        }
        long now = System.nanoTime();
        if ((onTerminal || evenOffTerminal) && (!isShowing || isLast || now - lastShown >= INTERVAL_NANOS)) {
            console.err().print("\rdwarfline: " + Text.of(message));
            isShowing = true;
            lastShown = now;
        }
    }

    /** Reports a message on a line of its own. */
    void interrupt(String message) {
        end();
        console.report(message);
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
}
