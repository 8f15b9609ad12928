package org.dwarfline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Expected output comes from GNU addr2line, on gcc's output, where its answers are right. */
class Addr2lineTest {
    private static final String NOT_ADDRESSES = ",\n\nzz\n0\nffffffffffffffff\n";

    static Stream<String> everyCombination() {
        return IntStream.range(0, 64)
                .mapToObj(bits -> IntStream.range(0, 6)
                        .filter(bit -> (bits >> bit & 1) != 0)
                        .mapToObj(bit -> " -" + "aCfips".charAt(bit))
                        .reduce("", String::concat));
    }

    private static void assertSameAsGnu(String input, String flags, Object... further) {
        assertThat(Commands.run(input, "addr2line " + flags, further))
                .isEqualTo(new Tools.Result(0, Tools.feed(input, "addr2line " + flags, further), ""));
    }

    @Test
    void punctuationEndsAnAddressAndTheLaterOfTwoFlagsHolds() {
        Fixture demo = Fixture.demo();
        assertSameAsGnu(
                "0x%1$x,\n%1$x;\n0x%1$x: note\n0x%1$x,0x1\n%1$x\u00a0\n"
                        .formatted(demo.symbol("restart").start()),
                "-f -e",
                demo.path());
        assertSameAsGnu(
                "%x\n"
                        .formatted(demo.symbol("restart").start()
                                - demo.section(".text").span().start()),
                "-j .init -j .text -e",
                demo.path());
    }

    @ParameterizedTest
    @MethodSource("everyCombination")
    void flagsGiveGnusBytes(String flags) {
        Fixture fixture = Fixture.mixed("g++ -g -O1");
        long[] addresses = Stream.of("_start", "_ZN8geometry5otherEi", "_ZN8geometry6sharedEi")
                .flatMapToLong(name -> fixture.symbol(name).addresses())
                .toArray();
        assertSameAsGnu(Fixture.asInput(addresses) + NOT_ADDRESSES, flags + " -e", fixture.path());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-fpie",
                "-se",
                "-b elf64-x86-64 -fe",
                "--functions --inlines --addresses --exe",
                "--func --pretty --base --exe",
                "--demangle=auto -f --target=elf64-x86-64 -e",
                "--demangle=none -f -e",
                "-f --demangle 1 -e",
                "-e other -e"
            })
    void spellingsOfFlags(String flags) {
        Fixture fixture = Fixture.mixed("g++ -g -O1");
        assertSameAsGnu(
                "",
                flags,
                fixture.path(),
                Long.toHexString(fixture.symbol("_ZN8geometry6sharedEi").start()));
    }

    @Test
    void thirtyTwoBitAddressesHaveEightDigits() {
        Fixture fixture = Fixture.compile("gcc -m32 -g -O2 -nostdlib -fno-pic -static -e main testdata/demo/demo.c");
        assertSameAsGnu(Fixture.asInput(fixture.functionAddresses()) + NOT_ADDRESSES, "-afie", fixture.path());
    }

    @Test
    void manyBatchesComeOutInOrder() {
        Fixture fixture = Fixture.demo();
        long[] all = fixture.functionAddresses();
        long[] addresses = new Random(2)
                .ints(100_000, 0, all.length)
                .mapToLong(i -> all[i])
                .toArray();
        assertSameAsGnu(Fixture.asInput(addresses), "-afie", fixture.path());
    }

    @ParameterizedTest
    @ValueSource(strings = {"%x", "%X\r\n", "\uFEFF0x%x\n", " \t0X%016x  \n"})
    void anAddressMayBeTypedInManyWays(String format) {
        Fixture demo = Fixture.demo();
        assertThat(Commands.run(format.formatted(demo.symbol("restart").start()), "addr2line -e", demo.path())
                        .out())
                .isEqualTo("/src/demo.c:2\n");
    }

    @Test
    void aMalformedLineIsUnknownEvenWhereZeroIsCode() {
        String input = ",\n0g\n0x\n10000000000000000\n" + "0".repeat(200_000) + "\n0\n";
        assertThat(Commands.run(
                                input,
                                "addr2line -se",
                                Fixture.ofCase("code-at-zero").path())
                        .out())
                .isEqualTo("??:0\n".repeat(5) + "fw.c:13\n");
    }

    @ParameterizedTest
    @CsvSource({
        "addr2line -e nowhere 1, 1, nowhere: No such file",
        "addr2line -e pom.xml 1, 1, pom.xml: file format not recognized",
        "addr2line --bogus, 1, unknown option '--bogus'",
        "addr2line -e, 1, needs a value",
        "addr2line --demangle=pascal, 1, pascal",
        "llvm-symbolizer --obj=nowhere 1, 1, nowhere: No such file",
        "llvm-symbolizer --output-style=XML, 1, XML",
        "bogus, 2, unknown command"
    })
    void aFailureIsOneLine(String command, int status, String cause) {
        Tools.Result result = Commands.run("", command);
        assertThat(result.status()).isEqualTo(status);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).startsWith("dwarfline: ").contains(cause).hasLineCount(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-j .text", "--section=.init.text"})
    void offsetsInASection(String flags) {
        assertSameAsGnu(
                "0\n3\n100000\n",
                flags + " -afie",
                Fixture.ofCase("relocatable-module").path());
    }
}
