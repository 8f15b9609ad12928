package org.dwarfline.process;

/** A position in a file, as {@code mmap} takes it. It is not a link-time address, though the two are often equal. */
public record FileOffset(long value) {}
