package org.dwarfline.model;

/**
 * A symbol that was asked for by name.
 *
 * @param size as its table states it; 0 for a label
 */
public record SymbolMatch(Address start, long size) {}
