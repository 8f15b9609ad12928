package org.dwarfline.model;

import java.util.OptionalLong;

/**
 * A part of a binary that the loader maps.
 *
 * @param addresses link-time addresses, with any zeros that follow the file's bytes
 * @param fileOffset where its bytes are in the binary; empty if only a debug file is at hand, and that has lost it
 * @param fileSize how many bytes it has there; 0 if the offset is empty
 */
public record LoadSegment(AddressRange addresses, OptionalLong fileOffset, long fileSize, boolean isExecutable) {}
