package org.dwarfline.internal.index;

import org.dwarfline.model.Miss;
import org.jspecify.annotations.Nullable;

/**
 * What a saved row says besides its frames.
 *
 * @param isLineRow false if the row's location is only a symbol's file, which {@code locate} does not give
 */
record Note(@Nullable Miss miss, boolean isLineRow) {}
