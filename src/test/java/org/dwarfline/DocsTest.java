package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles and runs the Java in the docs, beside a demo named "app". */
class DocsTest {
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

    static Stream<String> examples() throws IOException {
        List<String> examples = new ArrayList<>();
        try (Stream<Path> pages = Files.list(Path.of("docs"))) {
            for (Path page : Stream.concat(Stream.of(Path.of("README.md")), pages.sorted())
                    .toList()) {
                Pattern.compile("(?s)```java\n(.*?)```")
                        .matcher(Files.readString(page))
                        .results()
                        .forEach(block -> examples.add(block.group(1)));
            }
        }
        return examples.stream();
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
