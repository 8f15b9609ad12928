import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeElement;
import java.lang.classfile.FieldModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.instruction.FieldInstruction;

// Changes the command line's copies of two jars, where they defeat Java's AOT cache. Usage: java TuneJars.java LIB

void main(String[] args) throws IOException {
    try (FileSystem lang = FileSystems.newFileSystem(Path.of(args[0], "commons-lang3.jar"));
            FileSystem zstd = FileSystems.newFileSystem(Path.of(args[0], "zstd-jni.jar"))) {
        dropConstants(lang);
        keepOnlyJni(zstd);
    }
}

/**
 * On Java 22 and later, zstd-jni prefers the foreign linker, which generates hundreds of classes in each run. The native
 * libraries go too, since the one that is needed lies unpacked beside the jar.
 */
void keepOnlyJni(FileSystem jar) throws IOException {
    try (Stream<Path> files = Files.walk(jar.getPath("/"))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
            if (file.startsWith("/META-INF/versions") || file.toString().contains("/libzstd-jni")) {
                Files.delete(file);
            }
        }
    }
}

/**
 * The cache cannot hold a lambda whose interface has both a static initializer and default methods. The Failable
 * interfaces have an initializer only for their constant NOP, so each nop() is made to create that value itself.
 */
void dropConstants(FileSystem jar) throws IOException {
    try (DirectoryStream<Path> files =
            Files.newDirectoryStream(jar.getPath("org/apache/commons/lang3/function"), "Failable*.class")) {
        for (Path file : files) {
            ClassModel type = ClassFile.of().parse(file);
            if (type.fields().size() == 1 && type.fields().getFirst().fieldName().equalsString("NOP")) {
                Files.write(file, ClassFile.of().transformClass(type, withoutConstant(type)));
            }
        }
    }
}

ClassTransform withoutConstant(ClassModel type) {
    MethodModel initializer = type.methods().stream()
            .filter(method -> method.methodName().equalsString("<clinit>"))
            .findFirst()
            .orElseThrow();
    List<CodeElement> creation = initializer.code().orElseThrow().elementStream()
            .filter(Instruction.class::isInstance)
            .takeWhile(step -> !isConstant(step))
            .toList();
    return ClassTransform.dropping(member -> member == initializer || member instanceof FieldModel)
            .andThen(ClassTransform.transformingMethodBodies(
                    (code, step) -> (isConstant(step) ? creation : List.of(step)).forEach(code)));
}

boolean isConstant(CodeElement step) {
    return step instanceof FieldInstruction access && access.name().equalsString("NOP");
}
