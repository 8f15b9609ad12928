package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dwarfline.testing.Api;
import org.junit.jupiter.api.Test;

/** Holds the API to a snapshot, so that a change to it is deliberate and shows in review. */
class ApiTest {
    private static final Path SNAPSHOT = Path.of("testdata/api.txt");
    private static final String UPDATE = "dwarfline.api.update";

    /** Those that a caller depends on. */
    private static final int MODIFIERS = Modifier.PROTECTED | Modifier.STATIC | Modifier.ABSTRACT;

    @Test
    void matchesTheSnapshot() throws IOException {
        List<String> signatures =
                Api.types().stream().flatMap(ApiTest::signatures).sorted().toList();
        if (Boolean.getBoolean(UPDATE)) {
            Files.write(SNAPSHOT, signatures);
        }
        List<String> recorded = Files.readAllLines(SNAPSHOT);
        assertThat(Stream.concat(lacking(recorded, signatures, "removed: "), lacking(signatures, recorded, "added: ")))
                .as("changes to the API; if they are meant, run this test with -D%s=true", UPDATE)
                .isEmpty();
    }

    private static Stream<String> lacking(List<String> lines, List<String> others, String label) {
        return lines.stream().filter(line -> !others.contains(line)).map(line -> label + line);
    }

    /** Each line starts with its type, so that sorting keeps a type's lines together and changes merge. */
    static Stream<String> signatures(Class<?> type) {
        Stream<String> members = Stream.<Member[]>of(
                        type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
                .flatMap(Stream::of)
                .filter(member -> Api.isVisible(member.getModifiers()) && !member.isSynthetic())
                .map(member -> "#" + describe(member) + " " + Modifier.toString(member.getModifiers() & MODIFIERS));
        return Stream.concat(Stream.of(" " + declaration(type)), members)
                .map(line -> type.getCanonicalName() + withoutPackages(line).stripTrailing());
    }

    private static String declaration(Class<?> type) {
        return type.toGenericString()
                + (type.getSuperclass() == null ? "" : " extends " + type.getAnnotatedSuperclass())
                + list(" implements ", type.getAnnotatedInterfaces());
    }

    private static String describe(Member member) {
        return switch (member) {
            case Field field -> field.getName() + ": " + field.getAnnotatedType();
            case Method method -> call(method.getName(), method, ": " + method.getAnnotatedReturnType());
            default -> call("new", (Executable) member, "");
        };
    }

    private static String call(String name, Executable callee, String result) {
        return name + "(" + list("", callee.getAnnotatedParameterTypes()) + (callee.isVarArgs() ? "...)" : ")") + result
                + list(" throws ", callee.getAnnotatedExceptionTypes());
    }

    private static String list(String lead, AnnotatedType[] types) {
        return types.length == 0
                ? ""
                : Stream.of(types).map(String::valueOf).collect(Collectors.joining(", ", lead, ""));
    }

    private static String withoutPackages(String text) {
        return text.replaceAll("\\b([a-z]\\w*\\.)+(?=[A-Z])", "")
                .replace("@Nullable()", "@Nullable")
                .replace('$', '.');
    }
}
