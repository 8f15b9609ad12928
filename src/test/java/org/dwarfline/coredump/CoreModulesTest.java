package org.dwarfline.coredump;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dwarfline.testing.Cores.at;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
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
