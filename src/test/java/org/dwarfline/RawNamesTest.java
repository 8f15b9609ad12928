package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Chains;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.SameAnswers;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Folders and files whose names are not UTF-8. */
class RawNamesTest {
    @TempDir
    Path folder;

    /** Runs a script in a new folder with a Latin-1 name, and returns the file named app in it. */
    private Path appInLatin1Folder(Fixture whole, String script) throws IOException {
        Tools.run(
                "sh -c",
                "e=$(printf '\\351') && mkdir \"$0/caf$e\" && cd \"$0/caf$e\" && " + script,
                folder,
                whole.path());
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.findFirst().orElseThrow().resolve("app");
        }
    }

    @Test
    void aSplitUnitIsFoundWhereTheBinarySays() throws IOException {
        Fixture fixture = Fixture.ofCase("dwo-latin1-folder");
        try (Symbolizer symbolizer = Symbolizer.create()) {
            assertThat(Chains.in(symbolizer.open(fixture.path()), fixture.symbol("work")))
                    .startsWith("leaf main.c:4 < work main.c:8");
        }
    }

    @Test
    void aDebugFileIsFoundBesideItsBinary() throws IOException {
        Fixture whole = Fixture.mixed("g++ -g -O2");
        Path app = appInLatin1Folder(
                whole, "cp \"$1\" app.debug && objcopy --strip-all --add-gnu-debuglink=app.debug app.debug app");
        SameAnswers.as(whole, app, Symbolizer.builder());
    }

    @Test
    void aPathThatLostItsBytesAsTextStillLeadsToItsFileUnlessTwoFit() throws IOException {
        Fixture whole = Fixture.mixed("g++ -g -O2");
        String app = appInLatin1Folder(whole, "cp \"$1\" app").toString();
        String address = Long.toHexString(whole.symbol("main").start());
        assertThat(Commands.run("", "addr2line -e", app, address).out()).contains("shapes.cc:");
        Tools.run("sh -c", "mkdir \"$0/caf$(printf '\\350')\"", folder);
        assertThat(Commands.run("", "addr2line -e", app, address).err()).contains("No such file");
    }

    @Test
    void aLogAnArchiveAndAnOutputMayBeInSuchAFolder() throws IOException {
        Fixture whole = Fixture.mixed("g++ -g -O2 -shared -fPIC -Wl,--build-id=0xabcdef02");
        Path app = appInLatin1Folder(
                whole,
                "cp \"$1\" app && cp app ../libx.so && (cd .. && jar cf a.jar libx.so && rm libx.so) && mv ../a.jar .");
        long main = whole.symbol("main").start();
        String address = Long.toHexString(main);
        Path log = Files.writeString(
                app.resolveSibling("log"), "#00 pc %016x  /gone/libx.so (BuildId: abcdef02)\n".formatted(main));
        Path jar = app.resolveSibling("a.jar");
        assertThat(Commands.run("", "symbolize -e", jar, log).out()).contains("shapes.cc:");
        assertThat(Commands.run("", "addr2line -e", jar + "!libx.so", address).out())
                .contains("shapes.cc:");
        assertThat(Commands.run("", "symbolize", log + "s").err()).contains(log + "s: No such file");

        Path index = app.resolveSibling("index");
        Commands.run("", "index -o", index, app);
        assertThat(index).isNotEmptyFile();
        assertThat(Commands.run("", "addr2line -e", index, address).out()).contains("shapes.cc:");
    }

    @Test
    void aDwzFileIsFoundAtItsRecordedPath() throws IOException {
        Fixture whole = Fixture.mixed("g++ -g -O2");
        Path app = appInLatin1Folder(
                whole, "cp \"$1\" app && cp app twin && dwz -m shared$e -M \"$PWD/shared$e\" app twin");
        SameAnswers.as(whole, app, Symbolizer.builder());
    }
}
