package org.dwarfline.backtrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dwarfline.backtrace.Stacks.FAULT;
import static org.dwarfline.backtrace.Stacks.PRINTED;
import static org.dwarfline.backtrace.Stacks.frames;
import static org.dwarfline.backtrace.Stacks.output;
import static org.dwarfline.backtrace.Stacks.printer;
import static org.dwarfline.backtrace.Stacks.stripped;
import static org.dwarfline.backtrace.Stacks.tracer;
import static org.dwarfline.testing.Marks.at;
import static org.dwarfline.testing.Marks.framesIn;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.dwarfline.cli.Commands;
import org.dwarfline.testing.CondaTools;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The input comes from the real libraries and tools, run on programs that have no symbols. */
class PrintersTest {
    @TempDir
    Path folder;

    private String gdb(Path program, String... commands) {
        List<Object> arguments = new ArrayList<>();
        for (String command : commands) {
            arguments.addAll(List.of("-ex", command));
        }
        arguments.add(program);
        return output("gdb -nx -batch", arguments.toArray());
    }

    @ParameterizedTest
    @ValueSource(strings = {"-pie", "-no-pie", "-O0"})
    void gdbAndEuStack(String flags) {
        Path program = tracer(flags).path();
        Path bare = stripped(program, folder);
        Path core = folder.resolve("core");
        assertThat(frames(gdb(bare, "run", "bt", "gcore " + core), "-e", program))
                .containsSequence(FAULT);
        for (String options : List.of("", " -m", " -a -m", " -b", " -b -m")) {
            assertThat(frames(output("eu-stack" + options + " --core", core, "-e", bare), "-e", program))
                    .as(options)
                    .startsWith(FAULT.toArray(String[]::new))
                    .doesNotHaveDuplicates();
        }
        assertThat(frames(gdb(bare, "run", "break _exit", "continue", "bt"), "-e", program))
                .containsSequence(FAULT);
    }

    @Test
    void aStackThatProvesNoLoadAddressNeedsToBeTold() throws IOException {
        Path program = tracer("-pie").path();
        Path maps = folder.resolve("maps");
        String copy =
                "python open('" + maps + "', 'w').write(open('/proc/%d/maps' % gdb.selected_inferior().pid).read())";
        String stack = gdb(stripped(program, folder), "run", "bt 3", copy);
        Tools.Result unknown = Commands.run(stack, "symbolize -e", program);
        assertThat(unknown.out()).isEqualTo(stack);
        assertThat(unknown.err())
                .contains("3 frames", "load address is unknown", "--maps")
                .hasLineCount(1);

        String first = Files.readString(maps).replaceFirst("(?s)-.*", "");
        assertThat(frames(stack, "-e", program, "--load-address", first)).isEqualTo(FAULT);
        assertThat(frames(stack, "-e", program, "--maps", maps)).isEqualTo(FAULT);
        String bpftrace = stack.lines()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.replaceFirst(".*0x0*(\\w+) .*", "    0x$1\n"))
                .collect(Collectors.joining("", "@[\n", "]: 1\n"));
        assertThat(frames(bpftrace, "-e", program, "--maps", maps)).isEqualTo(FAULT);
        assertThat(Commands.run(stack, "symbolize --load-address 0x1234 -e", program)
                        .err())
                .contains("the start of a page");
    }

    @Test
    void aRunningProcessPlacesBareAddresses() throws IOException {
        Path libc = Path.of(Tools.run("gcc -print-file-name=libc.so.6").strip());
        long start = Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.endsWith("/libc.so.6"))
                .mapToLong(line -> Long.parseLong(line.substring(0, line.indexOf('-')), 16))
                .findFirst()
                .orElseThrow();
        long abort = Long.parseLong(Tools.run("llvm-nm -D", libc).replaceFirst("(?s).*\n(\\w+) T abort@.*", "$1"), 16);
        assertThat(frames(
                        "0x%x".formatted(start + abort),
                        "--pid",
                        ProcessHandle.current().pid()))
                .singleElement()
                .asString()
                .contains("abort abort.c:");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-pie", "-no-pie"})
    void valgrind(String flags) {
        Path program = tracer(flags).path();
        assertThat(frames(output("valgrind -q --read-inline-info=no", stripped(program, folder)), "-e", program))
                .containsSequence(FAULT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-pie", "-no-pie"})
    @Tag("conda")
    void glog(String flags) {
        Path glog = CondaTools.folder("glog");
        Path program = printer(
                        "%s -DGLOG -DGLOG_USE_GLOG_EXPORT -I%s/include -L%2$s/lib -lglog -Wl,-rpath,%2$s/lib,--allow-shlib-undefined"
                                .formatted(flags, glog))
                .path();
        assertThat(frames(output("env", stripped(program, folder)), "-e", program))
                .startsWith(PRINTED.getFirst())
                .containsSequence(PRINTED);
        // With symbols it names no module.
        assertThat(frames(output("env", program), "-e", program)).containsSequence(PRINTED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-pie", "-no-pie"})
    @Tag("conda")
    void boost(String flags) {
        Path program = printer(flags + " -DBOOST -I" + CondaTools.folder("boost/include"))
                .path();
        assertThat(frames(output("env", stripped(program, folder)), "-e", program))
                .containsSequence(PRINTED);
    }

    @Test
    @Tag("conda")
    void stdStacktrace() {
        Path program = Fixture.compile(
                        CondaTools.folder("gcc/bin/x86_64-conda-linux-gnu-g++")
                                + " -std=c++23 -g -O1 -pie -fPIE -DSTANDARD testdata/crash/printers.cc -lstdc++exp -static-libstdc++")
                .path();
        assertThat(frames(output("env", stripped(program, folder)), "-e", program))
                .containsSequence(PRINTED);
    }

    @Test
    void rust() {
        Path program = Fixture.compile("rustc -g testdata/crash/panic.rs").path();
        assertThat(frames(output("env RUST_BACKTRACE=full", stripped(program, folder)), "-e", program).stream()
                        .map(frame -> frame.substring(frame.lastIndexOf(' ') + 1)))
                .containsSequence(at("panic.rs", "panic"), at("panic.rs", "main"));
    }

    @Test
    @Tag("conda")
    void pythonsFaulthandler() {
        Path library = tracer("-shared -fPIC").path();
        String report = output(
                "env",
                CondaTools.folder("python/bin/python"),
                "-X",
                "faulthandler",
                "-c",
                "import ctypes; ctypes.CDLL('" + library + "').relay(None)");
        assertThat(frames(report)).containsSequence(FAULT.subList(0, 2));
    }

    @ParameterizedTest
    @CsvSource({
        "'postgres: 15/main: user db 127.0.0.1(5432) SELECT', postgres",
        "'postgres: checkpointer ', postgres",
        "'/opt/bin/redis-server *:6379', redis-server",
        "'shop: worker process', shop"
    })
    void processTitles(String title, String name) throws IOException {
        Path program = Files.copy(tracer("-pie").path(), folder.resolve(name));
        String stack = output("bash -c", "exec -a \"$1\" \"$0\"", program, title);
        assertThat(stack).contains(title + "(+0x");
        assertThat(frames(stack.replaceAll("(?m)^(?=.)", "12:00:01 LOG: "), "-e", program))
                .containsSequence(FAULT);
    }

    @Test
    void framesThatTheProgramHasDemangled() {
        Path program = printer("-rdynamic").path();
        String stack = Tools.feed(output("env", program), "c++filt");
        assertThat(stack).contains("(leaf(int*)+0x");
        assertThat(frames(stack)).containsSequence(PRINTED);
        String ceph = stack.replace(program.toString(), " 1: ")
                .replace("main+", "main()+")
                .replace(")[", ") [");
        assertThat(frames(ceph, "-e", program)).containsSequence(PRINTED);
        assertThat(Commands.run("libio/genops.c:363(func)[0x7f0000001234]\n", "symbolize")
                        .err())
                .contains("no frames");
    }

    @Test
    void aJvmsSlotsAndItsMemoryTracking() throws IOException {
        Tools.run("sh testdata/crash/build.sh", folder);
        String report =
                Commands.run("", "symbolize", folder.resolve("hs_err.log")).out();
        assertThat(framesIn(report.replaceAll("(?m)^(?!stack at sp).*\n", "")))
                .contains("Java_Crash_boom " + at("crash.c", "boom"));

        // The JVM prints each frame's symbol, which its library must agree with.
        String tracked = output(
                "java -XX:NativeMemoryTracking=detail -XX:+UnlockDiagnosticVMOptions -XX:+PrintNMTStatistics -version");
        Path libjvm = Path.of(System.getProperty("java.home"), "lib/server/libjvm.so");
        assertThat(Commands.run(tracked, "symbolize --format jsonl -e", libjvm)
                        .out()
                        .lines()
                        .filter(line -> line.contains("]Threads::create_vm(")))
                .isNotEmpty()
                .allMatch(line -> line.contains("\"function\":\"Threads::create_vm("));
    }
}
