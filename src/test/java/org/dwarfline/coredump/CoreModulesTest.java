package org.dwarfline.coredump;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dwarfline.testing.Cores.at;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.dwarfline.Symbolizer;
import org.dwarfline.model.Miss;
import org.dwarfline.testing.Cores;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The core is of a program that is no longer where it ran. */
class CoreModulesTest {
    private final Path whole = Cores.dies("gcc -fomit-frame-pointer");

    @TempDir
    Path folder;

    private Path app() {
        return folder.resolve("app");
    }

    private Path coreOf(Path program, String way) throws IOException {
        Path core = folder.resolve("core");
        Cores.dump(core, "SIGSEGV", Files.copy(program, app()), way);
        Files.deleteIfExists(app());
        return core;
    }

    private Path place(String name) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return file;
    }

    private static void assertResolved(List<CoreThread> threads) {
        assertThat(threads).extracting(CoreThread::earlyEnd).containsOnlyNulls();
        assertThat(threads.getFirst().frames()).noneMatch(StackFrame::isGuess);
        assertThat(Stacks.lines(threads.getFirst())).contains("main " + at("dies.c", "main"));
    }

    @Test
    void listsTheModulesThatEuUnstripDoes() throws IOException {
        Path core = Cores.of(whole, "plain");
        try (Symbolizer symbolizer = Stacks.offline().build();
                CoreDump dump = CoreDump.open(symbolizer, core)) {
            assertThat(dump.modules())
                    .map(module -> "0x%x %s".formatted(module.range().start(), module.buildId()))
                    .containsExactlyInAnyOrderElementsOf(Tools.run("eu-unstrip -n --core", core)
                            .lines()
                            .map(line -> line.replaceFirst("(\\w+)\\+\\w+ (\\w+)@.*", "$1 $2"))
                            .toList());
            assertThat(dump.modules().getFirst().lacks()).isEmpty();
            assertThat(dump.signal().orElseThrow()).hasToString("SIGSEGV (address not mapped) at 0x8");
            assertThat(dump.warnings()).isEmpty();
        }
    }

    @Test
    void findsAProgramInASysrootOrByAnyGivenName() throws IOException {
        Path core = coreOf(whole, "plain");
        Files.copy(whole, place("root" + app()));
        assertResolved(Stacks.of(Stacks.offline().sysroot(folder.resolve("root")), core));
        assertResolved(Stacks.of(Stacks.offline(), core, whole));
    }

    @Test
    void takesTheCodeFromAnExecutableAndTheLinesFromAnIndex() throws IOException {
        Path core = coreOf(whole, "plain");
        String id = new Fixture(whole).buildId();
        Path store = folder.resolve("store");
        try (Symbolizer symbolizer = Stacks.offline().build()) {
            symbolizer.open(whole).storeIndex(store);
        }
        try (Symbolizer symbolizer = Stacks.offline().debugDirectory(store).build();
                CoreDump dump = CoreDump.open(symbolizer, core)) {
            assertThat(dump.modules().getFirst().lacks())
                    .singleElement()
                    .asString()
                    .startsWith("call-frame information");
            assertThat(Stacks.lines(dump.threads().getFirst())).anyMatch(line -> line.startsWith("leaf dies.c"));
        }
        Tools.run("strip -o", store.resolve(".build-id/" + id.substring(0, 2) + "/" + id.substring(2)), whole);
        assertResolved(Stacks.of(Stacks.offline().debugDirectory(store), core));
    }

    /** The server is this test's own, on loopback. */
    @Test
    void fetchesTheExecutableAndTheDebugFileFromDebuginfod() throws IOException {
        Path core = coreOf(whole, "plain");
        Path served = Files.createDirectory(folder.resolve("served"));
        Tools.run("objcopy --only-keep-debug", whole, served.resolve("debuginfo"));
        Tools.run("strip -o", served.resolve("executable"), whole);
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        String prefix = "/buildid/" + new Fixture(whole).buildId() + "/";
        for (String name : List.of("debuginfo", "executable")) {
            server.createContext(prefix + name, exchange -> {
                try (exchange) {
                    exchange.sendResponseHeaders(200, Files.size(served.resolve(name)));
                    Files.copy(served.resolve(name), exchange.getResponseBody());
                }
            });
        }
        server.start();
        try {
            Map<String, String> environment = Map.of(
                    "DEBUGINFOD_URLS",
                    "http://" + InetAddress.getLoopbackAddress().getHostAddress() + ":"
                            + server.getAddress().getPort(),
                    "DEBUGINFOD_CACHE_PATH",
                    folder.resolve("cache").toString());
            assertResolved(Stacks.of(Symbolizer.builder().environment(environment), core));
        } finally {
            server.stop(0);
        }
    }

    @Test
    void readsAnExecutableThatIsCompressedWhole() throws IOException {
        Path core = coreOf(whole, "plain");
        Tools.run("gzip", Files.copy(whole, app()));
        assertResolved(Stacks.of(Stacks.offline(), core, folder.resolve("app.gz")));
    }

    /** The second filter leaves out the modules' first pages, with their build ids. */
    @ParameterizedTest
    @ValueSource(strings = {"0x33", "0x3"})
    void readsTheKernelsOwnCores(String filter) throws IOException {
        Path core = folder.resolve("core");
        Tools.Result dumped = Tools.attempt(
                Map.of("FILTER", filter), "", Tools.words("sh testdata/core/kernel-dump.sh", core, whole, "handler"));
        assumeFalse(dumped.status() == 3, "this machine's kernel writes no core files");
        List<CoreThread> threads = Stacks.of(core);
        assertResolved(threads);
        assertThat(Stacks.addresses(threads)).isEqualTo(Cores.byGdb(whole, core, "/"));

        // The main thread's stack is last, and the others' are before the libraries.
        Tools.run("truncate -s -140K", core);
        assertThat(Stacks.of(core))
                .hasSize(3)
                .filteredOn(thread -> thread.earlyEnd() == null)
                .map(Stacks::lines)
                .hasSize(2)
                .allMatch(lines -> lines.contains("sleeper " + at("dies.c", "sleeper")));
    }

    @Test
    void readsDebugFrameFromASeparateDebugFile() throws IOException {
        Path program = Cores.dies("gcc -fomit-frame-pointer -fno-asynchronous-unwind-tables");
        Path core = coreOf(program, "plain");
        Tools.run("objcopy --only-keep-debug", program, folder.resolve("app.debug"));
        Tools.run("objcopy --strip-all --add-gnu-debuglink", folder.resolve("app.debug"), program, app());
        assertResolved(Stacks.of(core));
    }

    @Test
    void unwindsAFileWithNoSectionHeaders() throws IOException {
        Path core = coreOf(whole, "plain");
        Tools.run("llvm-objcopy --strip-sections", whole, app());
        assertThat(Stacks.addresses(Stacks.of(core)))
                .isEqualTo(Stacks.addresses(Stacks.of(Stacks.offline(), core, whole)));
    }

    @Test
    void unwindsADeletedProgramFromTheCoreItself() throws IOException {
        Path core = coreOf(whole, "deleted");
        List<CoreThread> threads = Stacks.of(core);
        assertThat(threads).extracting(CoreThread::earlyEnd).containsOnlyNulls();
        assertThat(Stacks.addresses(threads)).isEqualTo(Stacks.addresses(Stacks.of(Stacks.offline(), core, whole)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gcc -fomit-frame-pointer", "gcc -Wl,--build-id=none", "aarch64-linux-gnu-gcc"})
    void neverUsesAnotherBuild(String compiler) throws IOException {
        Path core = coreOf(Cores.dies(compiler), "plain");
        Path root = Path.of(compiler.startsWith("aarch64") ? Cores.AARCH64_ROOT : "/");
        Files.copy(Cores.dies(compiler + " -falign-functions=64"), app());
        CoreThread crashed = Stacks.of(Stacks.offline().sysroot(root), core).getFirst();
        assertThat(Stacks.lines(crashed)).noneMatch(line -> line.contains("dies.c"));
        assertThat(crashed.frames().getFirst().answer().miss().reason()).isEqualTo(Miss.Reason.BUILD_ID_DIFFERS);
        assertResolved(Stacks.of(Stacks.offline().sysroot(root), core, Cores.dies(compiler)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gcc -static -Wl,--build-id=none", "aarch64-linux-gnu-gcc -static"})
    void acceptsTheReturnAddressThatACoroutineStartsWith(String compiler) throws IOException {
        CoreThread crashed =
                Stacks.of(Cores.of(Cores.dies(compiler), "coroutine")).getFirst();
        assertThat(Stacks.lines(crashed)).contains("coroutine " + at("dies.c", "coroutine"));
        assertThat(Stacks.lines(crashed).getLast()).matches("__start_?context.*");
    }

    @Test
    void acceptsTheCallsThatGoFakes() throws IOException {
        Tools.run("go build -o", app(), "testdata/core/faults.go");
        Cores.dump(folder.resolve("core"), "SIGABRT", "env", "GOTRACEBACK=crash", app());
        assertThat(Stacks.lines(Stacks.of(folder.resolve("core")).getFirst()))
                .anyMatch(line -> line.startsWith("runtime.raise "));
    }

    @Test
    void refusesAFileOfTheSameLayoutWhoseCallsAreElsewhere() throws IOException {
        Fixture program = new Fixture(Cores.dies("gcc -Wl,--build-id=none"));
        Path core = coreOf(program.path(), "plain");
        byte[] bytes = program.bytes();
        Fixture.Span caller = program.symbol("compare");
        Arrays.fill(bytes, (int) caller.start(), (int) caller.end(), (byte) 0x90);
        Files.write(app(), bytes);
        Miss miss = Stacks.of(core).getFirst().frames().getFirst().answer().miss();
        assertThat(miss.detail()).contains("another build", "no call before");
    }
}
