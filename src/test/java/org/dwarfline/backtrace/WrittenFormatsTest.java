package org.dwarfline.backtrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dwarfline.testing.Marks.at;
import static org.dwarfline.testing.Marks.framesIn;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Formats whose producers cannot run here, written as their sources print them, with addresses from llvm-objdump. */
class WrittenFormatsTest {
    private static final String FLAGS = "gcc -g -O2 -fcf-protection=none ";
    private static final String RELAY = "relay " + at("trace.c", "relay");
    private static final String STORE = "store " + at("trace.c", "fault");

    private final Fixture program = Fixture.compile(FLAGS + "testdata/crash/trace.c");
    private final Fixture.Span relay = program.symbol("relay");
    private final Fixture.Span store = program.symbol("store");
    private final long afterCall = Long.parseLong(
            Tools.run("llvm-objdump --disassemble-symbols=relay", program.path())
                    .replaceFirst("(?s).*?<store>\n *(\\w+):.*", "$1"),
            16);

    private List<String> frames(String text, Object... flags) {
        return framesIn(Commands.run(text, "symbolize", flags).out());
    }

    @Test
    void tombstones(@TempDir Path root) throws IOException {
        Files.copy(
                program.path(),
                Files.createDirectories(root.resolve("system/lib64")).resolve("libapp.so"));
        String id = program.buildId();
        String text = """
                F DEBUG   :       #00 pc %016x  /system/lib64/libapp.so (store+0) (BuildId: %s)
                F DEBUG   :       #01 pc %08x  /system/lib64/libapp.so (relay+%d)
                F DEBUG   :       #02 pc 0000000000001000  <anonymous:7f0000>
                """.formatted(store.start(), id, afterCall - 1, afterCall - 1 - relay.start());
        assertThat(frames(text, "--sysroot", root)).containsExactly(STORE, RELAY);
        assertThat(frames(text, "--debug-dir", root)).containsExactly(STORE, RELAY);
        String packed = text.replace("/system/lib64/libapp.so", "/data/app/a b/base.apk!libapp.so (offset 0x4000)");
        assertThat(frames(packed, "-e", root.resolve("system/lib64/libapp.so"))).containsExactly(STORE, RELAY);
        assertThat(frames(text.replace("(relay+", "(relay+1"), "--sysroot", root))
                .doesNotContain(RELAY);
        assertThat(frames(text.replace("(relay+", "(gone+"), "--sysroot", root)).containsExactly(STORE);
    }

    @Test
    void aListWithCommasIsReadAndNeedsItsFile() {
        String list = "0x%x,\n".formatted(store.start());
        assertThat(frames(list, "-e", program.path())).containsExactly(STORE);
        assertThat(Commands.run(list, "symbolize").err()).contains("give its file with -e");
    }

    @Test
    void demangledNamesAreCheckedToo() {
        Fixture shapes = Fixture.compile("g++ -g -O1 testdata/crash/misuse.cc");
        String frame =
                "C  [binary+0x%x]  %%s+0x2\n".formatted(shapes.symbol("restock").start() + 2);
        assertThat(frames(frame.formatted("shop::restock(void*)"), "-e", shapes.path()))
                .hasSize(1);
        assertThat(frames(frame.formatted("shop::price(int const*)"), "-e", shapes.path()))
                .isEmpty();
        assertThat(frames(frame.formatted("shop::restock(void*)").replace("+0x2\n", "+0x9"), "-e", shapes.path()))
                .isEmpty();
    }

    @Test
    void aCommandIsLookedForInTheSysrootAndAStrippedFileGivesWay(@TempDir Path root) throws IOException {
        Path full = Files.copy(
                program.path(), Files.createDirectories(root.resolve("usr/bin")).resolve("env"));
        String frame = "env(+0x%x) [0x1]".formatted(afterCall);
        assertThat(frames(frame, "--sysroot", root)).containsExactly(RELAY);
        Tools.run("strip -o", root.resolve("env"), full);
        assertThat(frames(frame, "-e", root.resolve("env"), "-e", full)).containsExactly(RELAY);
    }

    @Test
    void markupMarksSayWhatAnAddressIs() {
        String text = """
                {{{reset}}}{{{module:7:%s:elf:}}}
                {{{mmap:0x7f0000001000:0x1000:load:7:rx:0x1000}}}
                {{{bt:1:0x7f000000%x:pc}}}
                {{{bt:0:0x7f000000%x:ra}}}
                {{{bt:2:0x7f000000%3$x}}}
                at {{{pc:0x7f000000%2$x}}}
                {{{reset}}}
                {{{bt:1:0x7f000000%2$x:pc}}}
                """.formatted(program.path(), store.start(), afterCall);
        assertThat(frames(text)).containsExactly(STORE, RELAY, RELAY, STORE);
    }

    @Test
    void kernelOopses(@TempDir Path folder) throws IOException {
        Path module = Files.createDirectories(folder.resolve("drivers")).resolve("my-driver.ko");
        Tools.run(FLAGS + "-c testdata/crash/trace.c -o", module);
        Path kernel = Files.copy(program.path(), folder.resolve("vmlinux"));
        long offset = afterCall - relay.start();
        String text = """
                [   12.5] RIP: 0010:store+0x0/0x%x [my_driver]
                [   12.5]  ? relay+0x%x/0x%x [my_driver]
                john-pc: [<c12ba080>] relay+0x%2$x/0x%3$x
                [   12.5] pc : relay+0x%2$x/0x%3$x
                [   12.5]  relay+0x%2$x/0x%3$x
                """.formatted(relay.start() - store.start(), offset, relay.size());
        String next = Tools.run("llvm-symbolizer -s -p --output-style=GNU -e", kernel, afterCall)
                .strip()
                .replace(" at ", " ");
        assertThat(next).isNotEqualTo(RELAY);
        assertThat(frames(text, "-e", kernel)).containsExactly(STORE, RELAY, RELAY, next, next);

        Tools.Result otherBuild =
                Commands.run("relay+0x5/0x400\nrelay+0x5/0x6\nnone+0x1/0x10 [gone]\n", "symbolize -e", kernel);
        assertThat(framesIn(otherBuild.out())).isEmpty();
        assertThat(otherBuild.err())
                .contains("vmlinux: 2 frames", "another build", "gone: 1 frame")
                .hasLineCount(2);
    }

    @Test
    void bareAddresses() {
        String text =
                "0x%x\n%1$016X\r\n#3 0x%1$x\nJan  4 12:00:01 host app: 0x%1$x\nmask = 0x%1$x\nthe size is 0x%1$x\n"
                        .formatted(store.start());
        assertThat(frames(text, "-e", program.path())).containsExactly(STORE, STORE, STORE, STORE);
        assertThat(frames(text)).isEmpty();
        assertThat(frames("0x%x".formatted(afterCall), "--return-addresses", "-e", program.path()))
                .containsExactly(RELAY);
    }

    @Test
    void jsonHasTheSharedShape() {
        Fixture demo = Fixture.demo();
        String address = "0x%x".formatted(demo.symbol("restart").start());
        assertThat(Commands.run("text\n" + address + "\n0x1\n", "symbolize --format jsonl -e", demo.path())
                        .out()
                        .lines())
                .satisfiesExactly(
                        found -> assertThat(found)
                                .startsWith("{\"input_line\":2,\"text\":\"" + address + "\",\"format\":\"bare\"")
                                .contains(
                                        "\"frames\":[{\"function\":\"store\",\"linkage_name\":\"store\",\"file\":\"/src/demo.c\",\"line\":2,")
                                .endsWith("\"inlined\":false}]}"),
                        missed -> assertThat(missed).endsWith("\"frames\":[],\"miss\":\"outside_code\"}"));
    }

    @Test
    void contextShowsTheSource() throws IOException {
        List<String> source = Files.readAllLines(Path.of("testdata/crash/trace.c"));
        int line = Integer.parseInt(STORE.substring(STORE.indexOf(':') + 1));
        assertThat(Commands.run("0x%x\n".formatted(store.start()), "symbolize --context 1 -e", program.path())
                        .out()
                        .lines()
                        .skip(1))
                .containsExactly(
                        "     %5d | %s".formatted(line - 1, source.get(line - 2)),
                        "    >%5d | %s".formatted(line, source.get(line - 1)),
                        "     %5d | %s".formatted(line + 1, source.get(line)));
    }

    @Test
    void badArgumentsAreNamed() {
        assertThat(Commands.run("", "symbolize --format xml").status()).isEqualTo(2);
        assertThat(Commands.run("", "symbolize --context few").err()).contains("'few'");
        assertThat(Commands.run("kept\n", "symbolize no-such-log -"))
                .isEqualTo(new Tools.Result(1, "kept\n", "dwarfline: no-such-log: No such file or directory\n"));
    }
}
