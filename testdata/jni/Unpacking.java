import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.zip.ZipFile;

/** Loads a JAR's library from a temporary copy, deletes the copy, and crashes in it. */
class Unpacking {
    static native int read(long pointer);

    public static void main(String[] arguments) throws Exception {
        Path jar = Path.of(arguments[0]);
        Path copy = Files.createTempFile(jar.getParent(), "libcrash", ".so");
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            Files.copy(zip.getInputStream(zip.getEntry("linux/libcrash.so")), copy, StandardCopyOption.REPLACE_EXISTING);
        }
        System.load(copy.toString());
        Files.delete(copy);
        read(8);
    }
}
