package org.dwarfline.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.cli.Commands;
import org.dwarfline.dwarf.Attribute;
import org.dwarfline.dwarf.CompileUnit;
import org.dwarfline.dwarf.Die;
import org.dwarfline.dwarf.DwAt;
import org.dwarfline.dwarf.Dwarf;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SymbolMatch;
import org.dwarfline.process.AddressSpace;
import org.dwarfline.process.RuntimeAddress;
import org.dwarfline.process.RuntimeResolution;
import org.dwarfline.testing.Tools;

/** Does all that a user can with a sample. It returns for an answer, a miss or an IOException, and throws for all else. */
final class Exercise {
    private static final int MAX_ADDRESSES = 600;

    private Exercise() {}

    /** Returns whether the sample gave results, and not only a refusal. */
    static boolean run(Path sample, boolean pureJava) {
        Symbolizer.Builder builder = Symbolizer.builder().debuginfod(List.of()).warnings(warning -> {});
        try (Symbolizer symbolizer = (pureJava ? builder.pureJava() : builder).build()) {
            if (Files.exists(sample.resolve("binary"))) {
                Binary binary = symbolizer.open(sample.resolve("binary"));
                if (binary.isIndexed()) {
                    queryIndex(binary);
                    return true;
                }
                query(binary);
                return pureJava || !binary.hasDebugInformation() || walk(sample.resolve("binary"));
            } else if (Files.exists(sample.resolve("app.jar"))) {

                query(symbolizer.find(BinaryId.of("libmixed.so", null), List.of(sample.resolve("app.jar"))));
                return true;
            } else if (Files.exists(sample.resolve("maps"))) {
                AddressSpace space =
                        AddressSpace.ofMaps(symbolizer, new String(Files.readAllBytes(sample.resolve("maps")), UTF_8));
                space.mapGeneratedCode(0, sample.resolve("maps"));
                RuntimeResolution result = space.resolve(RuntimeAddress.returningTo(0x1141));
                assertThat(result).matches(each -> !each.frames().isEmpty() || each.miss() != null);
                return true;
            } else if (Files.exists(sample.resolve("log"))) {
                return command("symbolize -e", Samples.FOLDER.resolve("dwarf5/binary"), sample.resolve("log"));
            } else if (Files.exists(sample.resolve("records"))) {
                return command("batch", sample.resolve("records"));
            }
            return command(pureJava ? "trace --format jsonl" : "trace", sample);
        } catch (IOException | UncheckedIOException e) {
            assertThat(e.getMessage()).isNotBlank();
            return false;
        }
    }

    /** The command line turns only an IOException, and running out of memory, into a status. */
    private static boolean command(String words, Object... files) {
        Tools.Result result = Commands.run("", words, files);
        assertThat(result.err()).doesNotContain("out of memory").doesNotContainPattern("[\\x00-\\x09\\x0b-\\x1f]");
        if (result.status() != 0) {
            assertThat(result.status()).as(result.err()).isOne();
            assertThat(result.err()).startsWith("dwarfline: ");
        }
        return !result.out().isEmpty();
    }

    /** In a damaged part of an index an address gets a miss, and any other query throws. */
    private static void queryIndex(Binary index) throws IOException {
        long start = index.loadedRange().start();
        List<Resolution> answers = index.resolve(
                LongStream.range(0, MAX_ADDRESSES).map(i -> start + 16 * i).toArray());
        assertThat(answers).allMatch(answer -> !answer.frames().isEmpty() || answer.miss() != null);
        try {
            query(index);
        } catch (UncheckedIOException e) {
            assertThat(e.getMessage()).isNotBlank();
        }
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
            Files.delete(binary.saveIndex(Path.of(binary.toString().replaceFirst("!.*", "") + ".dwarfline"))
                    .path());
        }
    }

    /** Returns whether it met an entry before any damage. */
    private static boolean walk(Path file) throws IOException {
        boolean metEntry = false;
        try (Dwarf dwarf = Dwarf.open(file)) {
            for (CompileUnit unit : dwarf.units()) {
                Die root = unit.root();
                read(root);
                metEntry = true;
                int depth = root.depth();
                for (Die die : root.descendants()) {
                    assertThat(die.offset()).isGreaterThan(root.offset());
                    assertThat(die.depth()).isBetween(root.depth() + 1, depth + 1);
                    assertThat(die.unit().offset()).isEqualTo(unit.offset());
                    read(die);
                    depth = die.depth();
                }
                unit.lines();
            }
            dwarf.entriesNamed("main");
        } catch (UncheckedIOException e) {
            assertThat(e.getMessage()).isNotBlank();
        }
        return metEntry;
    }

    /** However damaged an entry is, the ways to read it must agree. */
    private static void read(Die die) {
        Optional<Attribute> name = die.attributes().stream()
                .filter(attribute -> attribute.name() == DwAt.NAME)
                .findFirst();
        Optional<String> inherited = die.name();
        if (name.isPresent() && name.get().kind() == Attribute.Kind.STRING) {
            assertThat(inherited).contains(name.get().asString());
        }
        if (die.callFile().isPresent()) {
            assertThat(die.attribute(DwAt.CALL_FILE)).isPresent();
        }
        die.ranges();
    }
}
