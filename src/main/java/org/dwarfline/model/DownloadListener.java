package org.dwarfline.model;

/** Hears how a debuginfod download is going, on the thread that opens the binary. */
public interface DownloadListener {
    /** {@code total} is -1 if the server did not state it. */
    void progress(String url, long bytes, long total);

    /** Called once after the last progress, whether or not the download succeeded. */
    default void ended(String url) {}
}
