package org.dwarfline.model;

/**
 * What a symbolizer's binaries take, on the heap and off it. Sizes are estimates, in bytes.
 *
 * @param peak the most that they have taken at once
 * @param loads how many times a binary was read, for the first time or again
 * @param evictions how many times one was dropped to make room
 */
public record MemoryUse(long current, long peak, long loads, long evictions) {}
