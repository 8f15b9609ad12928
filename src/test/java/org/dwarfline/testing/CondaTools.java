package org.dwarfline.testing;

import java.nio.file.Path;

/** The programs that scripts/test installs from conda-forge, in versions that Debian lacks. */
public final class CondaTools {
    private static final Path FOLDER = Path.of("target/tools").toAbsolutePath();

    private CondaTools() {}

    public static String llvm22(String tool) {
        return FOLDER.resolve("llvm22/bin/" + tool).toString();
    }

    public static String go(String version) {
        return FOLDER.resolve("go" + version + "/go/bin/go").toString();
    }
}
