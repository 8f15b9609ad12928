package org.dwarfline.internal.table;

import org.dwarfline.internal.locate.SplitFiles;

/**
 * What a split unit needs from the part of it that stays in the binary.
 *
 * @param rangesBase before version 5, where its lists start in .debug_ranges
 * @param lowPc what its range lists count from
 */
record Skeleton(SplitFiles.Link link, long rangesBase, long lowPc) {}
