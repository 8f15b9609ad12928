package org.dwarfline.backtrace;

import org.dwarfline.process.RuntimeAddress;
import org.jspecify.annotations.Nullable;

/**
 * A run-time address whose module's load address the text does not give.
 *
 * @param symbol its function, or empty
 * @param distance from the start of that function, or {@link #UNKNOWN}
 * @param path of its module, if the text names one
 */
record Unplaced(
        RuntimeAddress address,
        String symbol,
        long distance,
        @Nullable String path) {
    static final long UNKNOWN = -1;

    Unplaced(RuntimeAddress address, String symbol, @Nullable String path) {
        this(address, symbol, UNKNOWN, path);
    }
}
