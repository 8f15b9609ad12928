/** Spends its time in JNI code. Usage: Spin LIBRARY ROUNDS */
public class Spin {
    static native void spin(long rounds);

    public static void main(String[] args) {
        System.load(args[0]);
        spin(Long.parseLong(args[1]));
    }
}
