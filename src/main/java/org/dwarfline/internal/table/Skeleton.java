package org.dwarfline.internal.table;

import org.dwarfline.internal.locate.SplitFiles;

/**
 * What a split unit needs from the part of it that stays in the binary.
 *
 * @param rangesBase where its lists start in .debug_ranges, or from version 5 on the table of the skeleton's lists
 * @param lowPc what its range lists count from
 */
record Skeleton(SplitFiles.Link link, long rangesBase, long lowPc) {}
