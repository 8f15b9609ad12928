/** Dies in its native library. */
public class Crash {
    static native int boom(long slots, int count);

    public static void main(String[] args) {
        System.load(args[0]);
        boom(0, 3);
    }
}
