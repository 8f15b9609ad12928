package org.dwarfline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.internal.concurrent.Retry;
import org.dwarfline.model.Resolution;
import org.dwarfline.testing.Tools;
import org.dwarfline.testing.TwinBuilds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs what scripts/build left in target/dwarfline, in processes that have few descriptors. */
class DescriptorsIT {
    private static final String COMMAND = "target/dwarfline/bin/dwarfline";
    private static final int LIMIT = 96;

    private final long address = TwinBuilds.address();

    @TempDir
    Path folder;

    private static Tools.Result limited(String input, String command, Object... further) {
        List<String> words = new ArrayList<>(List.of("sh", "-c", "ulimit -n " + LIMIT + " && exec \"$@\"", "sh"));
        words.addAll(Tools.words(command, further));
        return Tools.attempt(Map.of(), input, words);
    }

    private static String idOf(int copy) {
        return TwinBuilds.buildId('a').substring(0, 8) + HexFormat.of().toHexDigits(copy);
    }

    private static String raw(String hex) {
        return new String(HexFormat.of().parseHex(hex), ISO_8859_1);
    }

    /** Copies of one program, each with a build id of its own. */
    private Path copies(int count) throws IOException {
        Path modules = Files.createDirectories(folder.resolve("modules"));
        String program = new String(TwinBuilds.of('a').bytes(), ISO_8859_1);
        for (int i = 0; i < count; i++) {
            Files.writeString(
                    modules.resolve("m" + i), program.replace(raw(TwinBuilds.buildId('a')), raw(idOf(i))), ISO_8859_1);
        }
        return modules;
    }

    private String record(String key, Object value) {
        return "{\"%s\":\"%s\",\"address\":%d}\n".formatted(key, value, address);
    }

    private static void assertAllResolve(CharSequence input, String command, Object... further) {
        Tools.Result result = limited(input.toString(), command, further);
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out().lines())
                .zipSatisfy(
                        input.toString().lines().toList(),
                        (answer, record) -> assertThat(answer)
                                .startsWith(record.replace('}', ','))
                                .contains("\"build_a\"", "twin.c"));
    }

    /** They are more than the budget keeps, and than a job answers in one wave. */
    @Test
    void aJobHasFarMoreModulesThanDescriptors() throws IOException {
        int count = 2200;
        Path modules = copies(count);
        StringBuilder input = new StringBuilder();
        for (int i = 0; i < 2 * count; i++) {
            input.append(record("module", modules.resolve("m" + i % count)));
        }
        assertAllResolve(input, COMMAND + " batch");
    }

    @Test
    void aJobHasMoreStoredIndexesThanDescriptors() throws IOException {
        int count = 2 * LIMIT;
        Path store = folder.resolve("store");
        assertThat(limited("", COMMAND + " index --store", store, copies(count)).err())
                .contains(count + " stored,");
        StringBuilder input = new StringBuilder();
        for (int i = 0; i < count; i++) {
            input.append(record("build_id", idOf(i)));
        }
        assertAllResolve(input, COMMAND + " batch --debug-dir", store);
    }

    @Test
    void aMomentWithoutDescriptorsIsNotRememberedEvenIfTheNativeLibraryWasStillToBeLoaded() throws Exception {
        Path app = folder.resolve("app");
        Tools.run("objcopy --only-keep-debug", TwinBuilds.of('a').path(), app + ".debug");
        Tools.run(
                "objcopy -S --add-gnu-debuglink",
                app + ".debug",
                TwinBuilds.of('a').path(),
                app);
        Path tests = Path.of(Starved.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Tools.Result result = limited(
                "",
                "java -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED -cp",
                "target/dwarfline/lib/*:" + tests,
                Starved.class.getName(),
                app,
                address);
        assertThat(result.out().lines()).as(result.err()).startsWith("refused").endsWith("build_a");
        assertThat(result.out().lines()).isSubsetOf("refused", "no_debug_file", "build_a");
    }

    /** Looks an address up with no descriptor to spare, then with one, and so on. */
    static final class Starved {
        private Starved() {}

        public static void main(String[] arguments) throws IOException {
            List<FileInputStream> taken = new ArrayList<>();
            try (Symbolizer symbolizer = Symbolizer.create()) {
                // The JDK itself loads a library for its first channel.
                Files.readAllBytes(Path.of(arguments[0]));
                takeAll(taken);
                while (!taken.isEmpty()) {
                    System.out.println(lookUp(symbolizer, arguments));
                    taken.removeLast().close();
                }
                Parallel.pause(Duration.ofNanos(Retry.INTERVAL_NANOS));
                System.out.println(lookUp(symbolizer, arguments));
            }
        }

        private static String lookUp(Symbolizer symbolizer, String[] arguments) {
            try {
                Resolution result = symbolizer.open(Path.of(arguments[0])).resolve(Long.parseLong(arguments[1]));
                return result.miss() == null
                        ? result.outermost().function()
                        : result.miss().reason().code();
            } catch (IOException e) {
                return e.getMessage().contains("Too many open files") ? "refused" : e.toString();
            }
        }

        private static void takeAll(List<FileInputStream> taken) {
            try {
                while (true) {
                    taken.add(new FileInputStream("/dev/null"));
                }
            } catch (FileNotFoundException _) {
                // None is left.
            }
        }
    }
}
