package org.dwarfline.internal.object;

import org.dwarfline.internal.collect.Unsigned;

/** A part of the file that the loader maps. */
public record Segment(long offset, long fileSize, long address, long memorySize, boolean executable) {
    /** Memory past the file size is zero fill, and the file's next bytes belong to some other segment. */
    public boolean holdsOffset(long fileOffset) {
        return Unsigned.less(fileOffset - offset, fileSize);
    }
}
