package org.dwarfline;

import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.function.FailableSupplier;
import org.dwarfline.internal.io.FileIdentity;
import org.jspecify.annotations.Nullable;

/** The binaries that are open on the latest version of one file. Its lock lets other files open meanwhile. */
final class OpenFile {

    private @Nullable FileIdentity version;

    /** By the sysroot that was searched for debug files. Soft, so that the outlines of a great many files give way. */
    private final Map<@Nullable Path, SoftReference<Binary>> bySysroot = new HashMap<>();

    /** One that has debug information serves every sysroot, as for the many processes of one container. */
    synchronized Binary binary(
            FileIdentity current, @Nullable Path sysroot, FailableSupplier<Binary, IOException> reader)
            throws IOException {
        if (!current.equals(version)) {
            bySysroot.clear();
            version = current;
        }
        for (var known = bySysroot.entrySet().iterator(); known.hasNext(); ) {
            var entry = known.next();
            Binary binary = entry.getValue().get();
            if (binary == null || binary.isClosed()) {
                known.remove();
            } else if (binary.hasDebugInformation() || Objects.equals(entry.getKey(), sysroot)) {
                return binary;
            }
        }
        Binary binary = reader.get();
        bySysroot.put(sysroot, new SoftReference<>(binary));
        return binary;
    }
}
