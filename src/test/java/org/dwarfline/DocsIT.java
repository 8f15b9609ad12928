package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.dwarfline.testing.Api;
import org.dwarfline.testing.Manual;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the docs' examples, each in a new folder with the files that they name. */
class DocsIT {
    private static final Pattern SESSION = Pattern.compile("(?s)```console\n\\$ (.*?)```");

    /** The code, and the output if the next paragraph is "It prints:". */
    private static final Pattern JAVA =
            Pattern.compile("(?s)```java\n(.*?)```(?:\n\nIt prints:\n\n```text\n(.*?)```)?");

    @TempDir
    static Path files;

    @TempDir
    Path folder;

    @BeforeAll
    static void makeFiles() {
        Tools.run("sh testdata/manual/build.sh", files);
    }

    @BeforeEach
    void copyFiles() {
        Tools.run("cp -RT", files, folder);
    }

    private static List<Named<MatchResult>> blocks(Pattern kind) throws IOException {
        List<Named<MatchResult>> blocks = new ArrayList<>();
        for (Path page : Manual.pages()) {
            kind.matcher(Files.readString(page))
                    .results()
                    .forEach(block -> blocks.add(Named.of(
                            page + ": " + block.group(1).lines().findFirst().orElseThrow(), block)));
        }
        return blocks;
    }

    static List<Named<MatchResult>> sessions() throws IOException {
        return blocks(SESSION);
    }

    static List<Named<MatchResult>> examples() throws IOException {
        return blocks(JAVA);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("sessions")
    void aSessionPrintsWhatIsShown(MatchResult session) {
        Map<String, String> path =
                Map.of("PATH", Path.of("target/dwarfline/bin").toAbsolutePath() + ":" + System.getenv("PATH"));
        for (String step : session.group(1).split("(?m)^\\$ ", -1)) {
            String[] commandAndOutput = step.split("\n", 2);
            Tools.Result result = Tools.attempt(
                    path, "", Tools.words("env -C", folder, "sh", "-c", "exec 2>&1; " + commandAndOutput[0]));
            assertThat(result.status()).as(result.out()).isZero();
            assertThat(result.out()).matches(asPattern(commandAndOutput[1]));
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("examples")
    void anExampleRuns(MatchResult example) throws IOException {
        String code = example.group(1);
        String imports = Api.types().stream()
                .map(type -> "import " + type.getPackageName() + ".*;")
                .distinct()
                .collect(Collectors.joining(" "));
        Path source = Files.writeString(folder.resolve("Example.java"), """
            import java.nio.file.*; import java.util.*; import org.apache.spark.sql.*; %s
            public class Example {
                static Symbolizer symbolizer = Symbolizer.create();
                static Dataset<Row> samples;
                public static void main(String[] args) throws Exception { %s }
            }
            """.formatted(imports, code));
        String classPath = System.getProperty("java.class.path");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-nowarn", "-cp", classPath, source.toString()))
                .as(code)
                .isZero();
        // scripts/slow-tests/spark runs the same call on a cluster.
        if (!code.contains("Spark")) {
            String printed = Tools.run("env -C", folder, "java", "-cp", folder + ":" + classPath, "Example");
            if (example.group(2) != null) {
                assertThat(printed).matches(asPattern(example.group(2)));
            }
        }
    }

    /** In the output that is shown, "..." stands for anything. */
    private static String asPattern(String shown) {
        return Stream.of(shown.split("\\.\\.\\.", -1)).map(Pattern::quote).collect(Collectors.joining("(?s:.*)"));
    }
}
