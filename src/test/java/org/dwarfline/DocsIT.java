package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the examples in the docs beside a demo named "app", and holds the API to what the docs name. */
class DocsIT {
    private static final String CLASS = """
            import java.nio.file.*; import java.util.*; import org.apache.spark.sql.*; import org.dwarfline.*;
            import org.dwarfline.backtrace.*; import org.dwarfline.dwarf.*; import org.dwarfline.model.*;
            import org.dwarfline.process.*; import org.dwarfline.spark.*; import org.dwarfline.trace.*;
            public class Example {
                static Symbolizer symbolizer = Symbolizer.create();
                static Dataset<Row> samples;
                public static void main(String[] args) throws Exception { %s }
            }
            """;

    private static String docs() throws IOException {
        StringBuilder text = new StringBuilder(Files.readString(Path.of("README.md")));
        try (Stream<Path> pages = Files.list(Path.of("docs"))) {
            for (Path page : pages.sorted().toList()) {
                text.append(Files.readString(page));
            }
        }
        return text.toString();
    }

    private static Stream<String> blocks(String language) throws IOException {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(docs())
                .results()
                .map(block -> block.group(1));
    }

    static Stream<String> examples() throws IOException {
        return blocks("java");
    }

    static Stream<String> sessions() throws IOException {
        return blocks("console");
    }

    /** In what a command is shown to print, "..." stands for anything. */
    @ParameterizedTest(name = "session {index}")
    @MethodSource("sessions")
    void prints(String session, @TempDir Path folder) throws IOException {
        Files.copy(Fixture.demo().path(), folder.resolve("app"));
        Tools.run("strip -o", folder.resolve("stripped-app"), Fixture.demo().path());
        Tools.run("sh testdata/demo/trace.sh", folder.resolve("app"), folder.resolve("my-session"));
        Map<String, String> path =
                Map.of("PATH", Path.of("target/dwarfline/bin").toAbsolutePath() + ":" + System.getenv("PATH"));
        for (String step : session.substring(2).split("(?m)^\\$ ", -1)) {
            String[] commandAndOutput = step.split("\n", 2);
            Tools.Result result =
                    Tools.attempt(path, "", Tools.words("env -C", folder, "sh", "-c", commandAndOutput[0] + " 2>&1"));
            assertThat(result.status()).as(result.out()).isZero();
            assertThat(result.out())
                    .matches(Stream.of(commandAndOutput[1].split("\\.\\.\\.", -1))
                            .map(Pattern::quote)
                            .collect(Collectors.joining("(?s:.*)")));
        }
    }

    /** Records and enums are plain values, so their own names are enough. */
    @Test
    void theDocsNameAllThatIsPublic() throws IOException {
        Set<String> named = Pattern.compile("`+([^`]*)`+")
                .matcher(docs())
                .results()
                .flatMap(code -> Stream.of(code.group(1).split("\\W+", -1)))
                .collect(Collectors.toSet());
        List<String> exposed = new ArrayList<>();
        for (JavaClass type : new ClassFileImporter().importPath("target/classes")) {
            if (type.getPackageName().matches("org.dwarfline(.(model|dwarf|process|backtrace|trace|spark))?")
                    && type.getModifiers().contains(JavaModifier.PUBLIC)) {
                exposed.add(type.getSimpleName());
                type.getMethods().stream()
                        .filter(method -> method.getModifiers().contains(JavaModifier.PUBLIC)
                                && !type.isRecord()
                                && !type.isEnum())
                        .forEach(method -> exposed.add(method.getName()));
            }
        }
        exposed.removeAll(List.of("equals", "hashCode", "toString", "close", "iterator"));
        assertThat(exposed).contains("resolve").isSubsetOf(named);
    }

    @ParameterizedTest(name = "example {index}")
    @MethodSource("examples")
    void works(String example, @TempDir Path folder) throws IOException {
        Files.copy(Fixture.demo().path(), folder.resolve("app"));
        Path source = Files.writeString(folder.resolve("Example.java"), CLASS.formatted(example));
        String classPath = System.getProperty("java.class.path");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-nowarn", "-cp", classPath, source.toString()))
                .as(example)
                .isZero();
        // scripts/slow-tests/spark runs the same call on a cluster.
        if (!example.contains("Spark")) {
            Tools.run("env -C", folder, "java", "-cp", folder + ":" + classPath, "Example");
        }
    }
}
