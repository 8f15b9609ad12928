package org.dwarfline;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the table in docs/architecture.md. */
class LayeringTest {
    private static final List<String> TOP_DOWN = Stream.of(
                    ".cli",
                    ".spark",
                    ".batch",
                    ".trace",
                    ".backtrace",
                    ".process",
                    ".json",
                    "",
                    ".index",
                    ".table",
                    ".dwarf",
                    ".locate",
                    ".line",
                    ".ctf",
                    ".shim",
                    ".object",
                    ".bytes",
                    ".model",
                    ".support")
            .map(suffix -> "org.dwarfline" + suffix)
            .toList();
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes"))
            .importPackages("org.dwarfline");

    @Test
    void importsPointDown() {
        assertThat(SOURCE.stream().map(JavaClass::getPackageName)).hasSameElementsAs(TOP_DOWN);
        for (int layer = 1; layer < TOP_DOWN.size(); layer++) {
            noClasses()
                    .that()
                    .resideInAPackage(TOP_DOWN.get(layer))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(TOP_DOWN.subList(0, layer).toArray(String[]::new))
                    .check(SOURCE);
        }
    }

    @Test
    void librariesStayInTheirPackages() {
        requireOnly("com.sun.jna..", "..shim");
        requireOnly("org.apache.commons..", "..cli");
        requireOnly("com.fasterxml..", "..cli", "..json", "..ctf", "..batch");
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
