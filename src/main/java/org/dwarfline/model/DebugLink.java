package org.dwarfline.model;

/**
 * How a stripped binary names its debug file, in .gnu_debuglink.
 *
 * @param crc the unsigned CRC-32 of the whole debug file
 */
public record DebugLink(String name, long crc) {}
