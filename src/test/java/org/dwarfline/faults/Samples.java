package org.dwarfline.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Tools;

/** Sound inputs of every kind, each a folder, for tests and fuzzers to damage. */
final class Samples {
    static final Path FOLDER = Path.of("target/fixtures/samples").toAbsolutePath();

    private Samples() {}

    static List<Path> build() throws IOException {
        Tools.run("rm -rf", FOLDER);
        Tools.run("sh testdata/containers/build.sh", FOLDER);
        Tools.run("sh testdata/names/samples.sh", FOLDER);
        Path program = FOLDER.resolve("dwarf5/binary");
        try (ZipOutputStream jar =
                new ZipOutputStream(Files.newOutputStream(folder("jar").resolve("app.jar")))) {
            jar.putNextEntry(new ZipEntry("linux/libmixed.so"));
            Files.copy(FOLDER.resolve("separate/binary"), jar);
            jar.putNextEntry(new ZipEntry("linux/binary.debug"));
            Files.copy(FOLDER.resolve("separate/binary.debug"), jar);
            jar.putNextEntry(new ZipEntry("linux/libother.so"));
            Files.copy(program, jar);
        }
        Commands.run("", "index -o", folder("index").resolve("binary"), program);
        Tools.run("bash testdata/lttng/record.sh", FOLDER.resolveSibling("sample-trace"), "bare", "gcc");
        for (String variant : List.of("bare", "gcc")) {
            Path recorded = FOLDER.resolveSibling("sample-trace/" + variant + "/trace");
            String copy = "cp \"$0\"/ust/uid/*/*/metadata \"$1\" && cat \"$0\"/ust/uid/*/*/ch_* >\"$1\"/stream";
            Tools.run("sh -c", copy, recorded, folder("ctf1-" + variant));
        }
        Files.writeString(
                folder("ctf2").resolve("metadata"),
                Files.readString(Path.of("testdata/ctf2/fragments.json"))
                        .replace("\n{", "\n\036{")
                        .replaceFirst("^", "\036"));
        Files.write(
                folder("ctf2").resolve("stream"),
                HexFormat.of()
                        .parseHex(Files.readString(Path.of("testdata/ctf2/stream.hex"))
                                .replaceAll("#.*|\\s", "")));
        Files.writeString(
                folder("log").resolve("log"),
                Files.readString(Path.of("src/main/training/frames.log")).replace("./binary", program.toString()));
        Files.writeString(
                folder("records").resolve("records"),
                "{\"module\":\"%s\",\"frames\":[1],\"addresses\":[\"0x1140\",4416]}\n{\"build_id\":\"00ff\",\"address\":1}\n"
                        .formatted(program));
        Files.writeString(
                folder("maps").resolve("maps"), "1000-2000 r-xp 00001000 08:01 7 " + program + "\n3000 10 generated\n");
        return list(FOLDER);
    }

    private static Path folder(String name) throws IOException {
        return Files.createDirectories(FOLDER.resolve(name));
    }

    static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        }
    }

    static List<Path> filesIn(Path sample) throws IOException {
        try (Stream<Path> entries = Files.walk(sample)) {
            return entries.filter(Files::isRegularFile).sorted().toList();
        }
    }
}
