package org.dwarfline.model;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * An index file that was written.
 *
 * @param lack what was missing when it was made; null if it is complete
 */
public record SavedIndex(Path path, @Nullable Miss lack) {}
