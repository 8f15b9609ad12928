package org.dwarfline.internal.text;

/** Paths as text, which may come from another machine and need not be valid on this one. */
public final class FileNames {
    private FileNames() {}

    /** What follows the last slash. */
    public static String baseName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
