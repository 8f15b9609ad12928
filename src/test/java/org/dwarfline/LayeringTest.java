package org.dwarfline;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.Test;

/** Holds the table in docs/architecture.md. */
class LayeringTest {
    private static final List<String> TOP_DOWN = readTable();
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .importPackages("org.dwarfline")
            .that(DescribedPredicate.describe("are in the source", LayeringTest::isInSource));

    private static boolean isInSource(JavaClass type) {
        return Files.exists(Path.of(
                "src/main/java",
                StringUtils.substringBefore(type.getName(), '$').replace('.', '/') + ".java"));
    }

    /** The packages in the first column. */
    private static List<String> readTable() {
        String page = Failable.get(() -> Files.readString(Path.of("docs/architecture.md")));
        return Pattern.compile("(?m)^\\| \\**(?:`([a-z.]+)`|\\(root\\))")
                .matcher(page)
                .results()
                .map(row -> "org.dwarfline" + (row.group(1) == null ? "" : "." + row.group(1)))
                .toList();
    }

    /** The drop-ins are commands, which are listed in cli and built on it. */
    private static int layerOf(JavaClass type) {
        return TOP_DOWN.indexOf(type.getPackageName().replace(".cli.dropin", ".cli"));
    }

    @Test
    void importsPointDown() {
        for (JavaClass type : SOURCE) {
            assertThat(layerOf(type)).as("the row of %s", type.getPackageName()).isNotNegative();
            assertThat(type.getDirectDependenciesFromSelf())
                    .filteredOn(use -> layerOf(use.getTargetClass()) >= 0)
                    .allMatch(use -> layerOf(use.getTargetClass()) >= layerOf(type));
        }
        assertThat(SOURCE.stream().map(JavaClass::getPackageName)).containsAll(TOP_DOWN);
    }

    @Test
    void librariesStayInTheirPackages() {
        requireOnly("com.sun.jna..", "..shim");
        requireOnly("org.apache.commons.cli..", "..cli");
        requireOnly("tools.jackson..", "..cli..", "..json", "..ctf..", "..batch");
        requireOnly("org.apache.spark..", "..spark");
    }

    private static void requireOnly(String library, String... users) {
        noClasses()
                .that()
                .resideOutsideOfPackages(users)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(SOURCE);
    }
}
