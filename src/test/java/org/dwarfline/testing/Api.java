package org.dwarfline.testing;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.function.Failable;

/** The public types of every package but internal and cli. */
public final class Api {
    private static final Path SOURCE = Path.of("src/main/java");

    private Api() {}

    public static List<Class<?>> types() throws IOException {
        try (Stream<Path> files = Files.walk(SOURCE)) {
            return files.map(file -> SOURCE.relativize(file).toString())
                    .filter(file -> file.matches("org/dwarfline/(?!internal/|cli/)[\\w/]+\\.java"))
                    .map(file -> file.replace(".java", "").replace('/', '.'))
                    .flatMap(name -> withNested(Failable.get(() -> ClassUtils.getClass(name, false))))
                    .toList();
        }
    }

    public static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static Stream<Class<?>> withNested(Class<?> type) {
        return isVisible(type.getModifiers())
                ? Stream.concat(
                        Stream.of(type), Stream.of(type.getDeclaredClasses()).flatMap(Api::withNested))
                : Stream.empty();
    }
}
