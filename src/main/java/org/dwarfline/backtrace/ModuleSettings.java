package org.dwarfline.backtrace;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.AddressSpace;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said of the modules in a text.
 *
 * @param byName those of the files that were given for a module outright
 * @param loadAddress of the first file
 * @param bareKind what bare addresses point at
 */
record ModuleSettings(
        List<Path> files,
        Map<String, Path> byName,
        @Nullable AddressSpace space,
        @Nullable Long loadAddress,
        AddressKind bareKind) {
    boolean placesAddresses() {
        return space != null || loadAddress != null;
    }
}
