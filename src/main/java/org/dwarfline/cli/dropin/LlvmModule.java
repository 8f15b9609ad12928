package org.dwarfline.cli.dropin;

import java.io.IOException;
import java.util.Locale;
import org.dwarfline.Binary;
import org.dwarfline.cli.Session;
import org.jspecify.annotations.Nullable;

/**
 * A binary as llvm-symbolizer's client names it.
 *
 * @param name FILE, FILE:ARCHITECTURE, or a build id in upper case, as answers show it
 */
record LlvmModule(String name, boolean isBuildId) {
    static LlvmModule of(String name, boolean isBuildId) {
        return new LlvmModule(isBuildId ? name.toUpperCase(Locale.ROOT) : name, isBuildId);
    }

    Binary open(Session session, @Nullable String defaultArchitecture) throws IOException {
        if (isBuildId) {
            return session.openBuildId(name.toLowerCase(Locale.ROOT));
        }
        int colon = name.lastIndexOf(':');
        boolean namesArchitecture = colon > 0 && name.substring(colon + 1).matches("(arm|aarch|x86_|i386)\\w*");
        return namesArchitecture
                ? session.open(name.substring(0, colon), name.substring(colon + 1))
                : session.open(name, defaultArchitecture);
    }

    // A record's own two methods take long to link, and every request hashes its module.

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LlvmModule that && isBuildId == that.isBuildId && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
