package org.dwarfline.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.cli.Commands;
import org.dwarfline.dwarf.CompileUnit;
import org.dwarfline.dwarf.Die;
import org.dwarfline.dwarf.Dwarf;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SymbolMatch;
import org.dwarfline.process.AddressSpace;
import org.dwarfline.process.RuntimeAddress;
import org.dwarfline.testing.Tools;

/** Does all that a user can with a sample. It returns for an answer, a miss or an IOException, and throws for all else. */
final class Exercise {
    private static final int MAX_ADDRESSES = 600;

    private Exercise() {}

    /** Returns whether the sample could be opened. */
    static boolean run(Path sample, boolean pureJava) {
        Symbolizer.Builder builder = Symbolizer.builder().debuginfod(List.of()).warnings(warning -> {});
        try (Symbolizer symbolizer = (pureJava ? builder.pureJava() : builder).build()) {
            if (Files.exists(sample.resolve("binary"))) {
                query(symbolizer.open(sample.resolve("binary")));
                if (!pureJava) {
                    walk(sample.resolve("binary"));
                }
            } else if (Files.exists(sample.resolve("maps"))) {
                AddressSpace space =
                        AddressSpace.ofMaps(symbolizer, new String(Files.readAllBytes(sample.resolve("maps")), UTF_8));
                space.mapGeneratedCode(0, sample.resolve("maps"));
                space.resolve(RuntimeAddress.returningTo(0x1141));
            } else if (Files.exists(sample.resolve("log"))) {
                command("symbolize -e", Samples.FOLDER.resolve("dwarf5/binary"), sample.resolve("log"));
            } else if (Files.exists(sample.resolve("records"))) {
                command("batch", sample.resolve("records"));
            } else {
                command(pureJava ? "trace --format jsonl" : "trace", sample);
            }
            return true;
        } catch (IOException e) {
            assertThat(e.getMessage()).isNotBlank();
            return false;
        }
    }

    /** The command line turns only an IOException, and running out of memory, into a status. */
    private static void command(String words, Object... files) {
        Tools.Result result = Commands.run("", words, files);
        assertThat(result.err()).doesNotContain("out of memory").doesNotContainPattern("[\\x00-\\x09\\x0b-\\x1f]");
    }

    private static void query(Binary binary) throws IOException {
        List<Resolution> answers = new ArrayList<>();
        for (String name : List.of("main", "_ZN8geometry5otherEi")) {
            for (SymbolMatch symbol :
                    binary.symbolsNamed(name).stream().limit(2).toList()) {
                for (int offset = -100; offset < MAX_ADDRESSES / 2; offset += 3) {
                    answers.add(binary.resolve(symbol.start().plus(offset)));
                    binary.locate(symbol.start().value() + offset);
                }
            }
        }
        answers.addAll(binary.resolve(LongStream.range(0, MAX_ADDRESSES)
                .map(i -> binary.loadedRange().start() + 16 * i)
                .toArray()));
        assertThat(answers).allMatch(answer -> !answer.frames().isEmpty() || answer.miss() != null);
        assertThat(answers.stream()
                        .flatMap(answer -> answer.frames().stream())
                        .distinct()
                        .toList()
                        .toString())
                .doesNotContainPattern("\\p{Cc}");
        binary.variableAt(binary.loadedRange().end() - 4);
        binary.account();
        binary.addressOfFileOffset(0x1000);
        if (!binary.isIndexed()) {
            binary.addressesOf("shapes.h", 5);
            binary.functionsNamed("twice");
            binary.saveIndex(Path.of(binary + ".dwarfline"));
            Files.delete(Path.of(binary + ".dwarfline"));
        }
    }

    private static void walk(Path file) {
        try (Dwarf dwarf = Dwarf.open(file)) {
            for (CompileUnit unit : dwarf.units()) {
                for (Die die : unit.root().descendants()) {
                    assertThat(die + " " + die.attributes() + die.ranges() + die.name() + die.callFile())
                            .isNotEmpty();
                }
                unit.lines();
            }
            dwarf.entriesNamed("main");
        } catch (IOException | UncheckedIOException e) {
            assertThat(e.getMessage()).isNotBlank();
        }
    }
}
