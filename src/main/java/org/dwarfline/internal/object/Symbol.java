package org.dwarfline.internal.object;

import java.util.List;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/**
 * Code that the symbol table names.
 *
 * @param names every name at this address, the preferred one first
 * @param size as the table states it; 0 for a label
 * @param isData whether it is a table or constant that lies among the code
 * @param file the source file of a local symbol, usually without its directory
 */
public record Symbol(
        List<Text> names,
        long start,
        long size,
        boolean isData,
        @Nullable Text file) {
    public Text name() {
        return names.get(0);
    }
}
