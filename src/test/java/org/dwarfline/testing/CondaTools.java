package org.dwarfline.testing;

import java.nio.file.Path;

/** The programs that scripts/test installs from conda-forge, in versions that Debian lacks. */
public final class CondaTools {
    private static final Path FOLDER = Path.of("target/tools").toAbsolutePath();

    private CondaTools() {}

    /** A path within the folder that holds them all, from the project's root. */
    public static Path folder(String path) {
        return Path.of("").toAbsolutePath().relativize(FOLDER).resolve(path);
    }

    public static String llvm22(String tool) {
        return FOLDER.resolve("llvm22/bin/" + tool).toString();
    }

    public static String go(String version) {
        return FOLDER.resolve("go" + version + "/go/bin/go").toString();
    }
}
