package org.dwarfline.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.dwarfline.model.Resolution;

/** Builds of one program, alike in size and addresses, that each name their function and their build id after a letter. */
public final class TwinBuilds {
    private TwinBuilds() {}

    public static Fixture of(char letter, String flags) {
        return Fixture.compile("gcc -g -O1 -DNAME=build_%c -Wl,--build-id=0x%s %s testdata/twins/twin.c"
                .formatted(letter, buildId(letter), flags));
    }

    public static Fixture of(char letter) {
        return of(letter, "");
    }

    public static String buildId(char letter) {
        return ("a" + letter).repeat(8);
    }

    public static long address() {
        return of('a').symbol("build_a").start();
    }

    /** Writes over a file in place, and gives it the time stamp that reproducible builds have. */
    public static Path unpack(Fixture build, Path file) throws IOException {
        Files.write(file, build.bytes());
        return Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    }

    /** The function's name, or else the miss's reason. */
    public static String nameIn(Resolution result) {
        return result.miss() == null
                ? result.outermost().function()
                : result.miss().reason().code();
    }
}
