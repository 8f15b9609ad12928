package org.dwarfline.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dwarfline.profile.PerfPipe.KERNEL;
import static org.dwarfline.profile.PerfPipe.KERNEL_CONTEXT;
import static org.dwarfline.profile.PerfPipe.USER;
import static org.dwarfline.profile.PerfPipe.USER_CONTEXT;
import static org.dwarfline.profile.Recordings.folded;
import static org.dwarfline.profile.Recordings.profile;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.dwarfline.testing.Tools.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Recordings that are written here, so that their stacks are known. */
class WrittenPerfTest {
    private static final long SLID_TEXT = 0xffffffff9a200000L;

    @TempDir
    Path folder;

    /** Two processors' buffers are drained in turn, the second a little later, while processes map, fork and exec. */
    @Test
    void everySampleSeesWhatWasMappedAtItsTime() throws IOException {
        for (int seed = 0; seed < 30; seed++) {
            Random random = new Random(seed);
            PerfPipe pipe = new PerfPipe(seed % 2 == 0 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN, false);
            List<List<Runnable>> buffers = List.of(new ArrayList<>(), new ArrayList<>());
            String[] mapped = {"unknown", "unknown", "unknown"};
            Map<String, Long> expected = new HashMap<>();
            for (int step = 1; step < 400; step++) {
                long time = step;
                int pid = random.nextInt(mapped.length);
                int parent = (pid + 1) % mapped.length;
                buffers.get(random.nextInt(2))
                        .add(
                                switch (random.nextInt(10)) {
                                    case 0, 1 -> {
                                        mapped[pid] = "lib" + time;
                                        yield () -> pipe.mmap(
                                                time, USER, pid, 0x1000, 0x1000, 0, folder.resolve("lib" + time));
                                    }
                                    case 2 -> {
                                        mapped[pid] = mapped[parent];
                                        yield () -> pipe.fork(time, pid, parent);
                                    }
                                    case 3 -> {
                                        mapped[pid] = "unknown";
                                        yield () -> pipe.exec(time, pid);
                                    }
                                    default -> {
                                        expected.merge("[" + mapped[pid] + "]", time, Long::sum);
                                        yield () -> pipe.sample(time, pid, time, USER_CONTEXT, 0x1234);
                                    }
                                });
                if (step % 20 == 0 || step % 20 == 7) {
                    drain(buffers.get(step % 20 == 0 ? 0 : 1));
                }
                if (step % 20 == 7) {
                    pipe.endRound();
                }
            }
            buffers.forEach(WrittenPerfTest::drain);
            Result result = profile("", pipe.writeIn(folder));
            assertThat(folded(result)).as("seed %d", seed).isEqualTo(expected);
            assertThat(result.err()).doesNotContain("out of order");
        }
    }

    private static void drain(List<Runnable> buffer) {
        buffer.forEach(Runnable::run);
        buffer.clear();
    }

    @Test
    void namesAStubForItsTarget() throws IOException {
        Fixture library = Fixture.compile("g++ -O2 -shared -fPIC -nostdlib -x c++ testdata/profile/calls.c");
        long stub = Long.parseLong(
                Tools.run("objdump -dC", library.path())
                        .replaceFirst("(?s).*\\n(\\p{XDigit}+) <second\\(int\\)@plt>:.*", "$1"),
                16);
        Path data = new PerfPipe()
                .mmap(0, USER, 7, 0x100000, 0x100000, 0, library.path())
                .sample(1, 7, 1, USER_CONTEXT, 0x100000 + stub)
                .writeIn(folder);
        assertThat(profile("", data).out()).isEqualTo("second@plt 1\n");
    }

    private static PerfPipe withKernel() {
        return new PerfPipe().mmap(0, KERNEL, -1, SLID_TEXT, 0x100000, SLID_TEXT, "[kernel.kallsyms]_text");
    }

    @Test
    void slidesVmlinux() throws IOException {
        Fixture kernel = Fixture.compile(
                "gcc -g -O2 -fno-pie -no-pie -mcmodel=large -nostdlib -static testdata/profile/spin.c -Wl,-e0,-Ttext=0xffffffff81000000,--defsym=_text=Java_Spin_spin");
        long inStir = kernel.symbol("Java_Spin_spin")
                .addresses()
                .filter(address -> Tools.run("llvm-symbolizer --obj", kernel.path(), "0x" + Long.toHexString(address))
                        .startsWith("stir"))
                .findFirst()
                .orElseThrow();
        Path vmlinux = Files.copy(kernel.path(), folder.resolve("vmlinux-6.1"));
        Path data = withKernel()
                .sample(1, 1, 5, KERNEL_CONTEXT, inStir - 0xffffffff81000000L + SLID_TEXT)
                .writeIn(folder);
        assertThat(profile("-e", vmlinux, data).out()).isEqualTo("Java_Spin_spin;stir_[i] 5\n");
        assertThat(profile("", data).out()).isEqualTo("[kernel.kallsyms] 5\n");
    }

    @Test
    void slidesKallsymsButNotItsModules() throws IOException {
        long module = 0xffffffffc0000000L;
        String list =
                "%x T _text\n%x t __schedule\n%x T schedule\n%x T do_exit\nffffffffc0000000 t nfs_read\t[nfs_v4]\n";
        // The second address of a context returns to the start of do_exit, and so is in the function before it.
        Path data = withKernel()
                .mmap(0, KERNEL, -1, module, 0x1000, 0, "/lib/modules/1/nfs-v4.ko.xz")
                .sample(1, 1, 5, KERNEL_CONTEXT, SLID_TEXT + 0x200, SLID_TEXT + 0x200, module + 9, USER_CONTEXT, 0x10)
                .writeIn(folder);
        for (long text : new long[] {SLID_TEXT, 0xffffffff81000000L}) {
            Path kallsyms = Files.writeString(
                    folder.resolve("kallsyms"), list.formatted(text, text + 0x100, text + 0x100, text + 0x200));
            assertThat(profile("--kallsyms", kallsyms, data).out())
                    .isEqualTo("[unknown];" + (text == SLID_TEXT ? "nfs_read" : "[nfs_v4]") + ";schedule;do_exit 5\n");
        }
        Path hidden = Files.writeString(folder.resolve("kallsyms"), list.formatted(0, 0, 0, 0));
        assertThat(profile("--kallsyms", hidden, data).err()).contains("it has no address for _text");
    }

    @Test
    void reportsLostRecordsAndUnusedBranchStacks() throws IOException {
        Result result = profile(
                "",
                new PerfPipe(ByteOrder.LITTLE_ENDIAN, true)
                        .lost(30)
                        .sample(1, 1, 5, USER_CONTEXT, 1)
                        .lost(12)
                        .writeIn(folder));
        assertThat(result.out()).isEqualTo("[unknown] 5\n");
        assertThat(result.err())
                .contains("42 records were lost", "its branch stacks were not used", "1 sample: 0.0% fully resolved");
    }

    @Test
    void refusesWhatIsNoProfileAndKeepsItsInput() throws IOException {
        Path text = Files.writeString(folder.resolve("notes"), "main;work 12\n");
        assertThat(Commands.run("", "profile", text))
                .isEqualTo(new Result(
                        1,
                        "",
                        "dwarfline: " + text + ": it is not perf.data, pprof, a heap profile or a JFR recording\n"));
        assertThat(Commands.run("", "profile -").err()).isEqualTo("dwarfline: standard input: it is empty\n");
        Path data = withKernel().writeIn(folder);
        assertThat(Commands.run("", "profile -o", data, data).err()).contains("also an input");
        assertThat(data).hasBinaryContent(withKernel().bytes());
    }

    @Test
    void aFlameGraphKeepsMarkupAsTextAndCanBeSearched() throws IOException {
        String name = "</script><img src=x onerror=document.title='broken'><!--'\\";
        Files.writeString(folder.resolve("perf-7.map"), "1000 10 " + name + "\n1010 10 plain\n");
        Path data = new PerfPipe()
                .mmap(0, USER, 7, 0x1000, 0x1000, 0, "//anon")
                .sample(1, 7, 1, USER_CONTEXT, 0x1000)
                .sample(2, 7, 3, USER_CONTEXT, 0x1010)
                .writeIn(folder);
        String page = profile("--format html", Files.move(data, folder.resolve("<i>.data")))
                .out();
        String probe =
                "<script>search('onerror'); document.title = levels[1].map(f => encodeURIComponent(f.title) + '=' + f.width).join(' ');</script>";
        Path file = Files.writeString(folder.resolve("page.html"), page.replace("</body>", probe + "</body>"));
        String shown = Tools.run(
                "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --dump-dom"
                        + (System.getProperty("user.name").equals("root") ? " --no-sandbox" : ""),
                "--user-data-dir=" + folder.resolve("browser"),
                file.toUri());
        assertThat(URLDecoder.decode(StringUtils.substringBetween(shown, "<title>", "</title>"), UTF_8))
                .isEqualTo(name + "=1 plain=3");
        assertThat(shown)
                .contains("id=\"matchval\">25.00%", "&lt;i&gt;.data</h1>")
                .doesNotContain("<img");
    }
}
